"""Tells which calls change code, and so make earlier checks stale."""

from __future__ import annotations

from beast_ledger.models.checks.programs import INERT, INTERPRETERS, names
from beast_ledger.models.checks.wrappers import program_name, unwrap
from beast_ledger.models.clipping import CLIP_MARK, EDIT_CHARS
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.shell import Command
    from beast_ledger.models.turn import Call

_NOT_CODE = names(
    """md mdx mdc markdown rst adoc org txt log out err output pid bak patch diff csv jsonl png jpg jpeg gif
    svg ico pdf env example sample gitignore gitattributes editorconfig license licence notice authors
    changelog readme codeowners commit_editmsg zshrc bashrc zprofile bash_profile gitconfig"""
)
_NEVER_WRITE = INERT - names("cat echo printf sed tee patch")
_BUILD_TEXT_FILES = ("cmakelists", "requirements", "constraints")
_NOTES_FOLDERS = names(
    """/.claude/plans/ /.claude/projects/ /.claude/settings /.git/ /.vscode/ /.idea/ /.cursor/ /.taskmaster/
    /.planning/ /.beads/ /.serena/ /.kiro/ /.specify/ /.changeset/"""
)
_DOCS_FOLDERS = ("/docs/", "/doc/", "/.claude/")
_DOCS_DATA = (".html", ".json", ".yaml", ".yml")
_BARE_CODE_NAMES = ("file", "rc")  # Makefile, .babelrc.
_SCRATCH_FOLDERS = ("/tmp/", "/private/", "/var/folders/", "/var/tmp/", "$")
_COMMENT_OPENINGS = ("# ", "//", "/*", "* ", "*/", "-- ", "<!--", "{/*", '@doc "', '@moduledoc "')
_VERSION_OPENINGS = ('version = "', '"version":', "version: ", "@version ", "versionCode", "versionName")
_MCP_EDIT_WORDS = ("edit_", "write_file", "replace_", "insert_", "create_text_file", "create_new_file")
_WRITES_FILE = lazy(r"""write_text\(|writeFile|File\.write|open\([^()\n]{1,200},\s?["'][wa]["']""")
_QUOTED_FILE = lazy(r"""["']([\w./~-]{1,200}+)["']""")


def edited_file(call: Call) -> str:
    """The code file that an edit tool changed, or ""."""
    path = call.path or call.argument("relative_path") or call.argument("pathInProject")
    is_edit = call.kind == "edit" or (
        call.kind == "mcp" and any(word in call.tool for word in _MCP_EDIT_WORDS)
    )
    has_changed = is_edit and call.outcome == "ok" and not _is_cosmetic(call)
    return path if has_changed and is_code(path, call.cwd) else ""


def written_files(command: Command) -> list[str]:
    """The files that a shell command rewrites. Output sent to a file is no edit."""
    if not command.words or (command.words[0] in _NEVER_WRITE and command.words[1:2] != ["apply"]):
        return []
    words = next(iter(unwrap(command.words)), [""])
    program, rest = program_name(words[0]), words[1:]
    if program in ("cat", "echo", "printf"):
        # A file with no suffix is most often a note, a message or a process id.
        return [file for file in command.writes if _looks_like_source(file)]
    if program in ("sed", "gsed", "perl") and any(
        word.startswith(("-i", "-pi", "-0pi", "--in-")) for word in rest
    ):
        return rest[-1:]
    if program == "tee" and command.heredoc:
        return rest[-1:]
    if program in ("set-content", "add-content"):
        return [word for word in rest if not word.startswith("-")][:1]
    if program == "patch" or (program == "git" and rest[:1] == ["apply"] and "--check" not in rest):
        return ["./the patched files"]
    if program in INTERPRETERS and _WRITES_FILE().search(script := command.heredoc or " ".join(rest)):
        return [name for name in _QUOTED_FILE().findall(script) if "." in name.strip(".")][:1]
    return []


def _looks_like_source(path: str) -> bool:
    return (
        "." in path.rpartition("/")[2][1:]
        or path.endswith(_BARE_CODE_NAMES)
        or "bin/" in path
        or "hooks/" in path
    )


def is_code(path: str, cwd: str) -> bool:
    path = path.replace("\\", "/").lower()
    name = path.rpartition("/")[2]
    if not name or any(folder in f"/{path}" for folder in _NOTES_FOLDERS):
        return False
    if name.endswith(_DOCS_DATA) and any(
        folder in path.removeprefix(cwd.lower()) for folder in _DOCS_FOLDERS
    ):
        return False
    if path.startswith(_SCRATCH_FOLDERS) and not (cwd and path.startswith(cwd.lower())):
        return False
    return name.rpartition(".")[2] not in _NOT_CODE or name.startswith(_BUILD_TEXT_FILES)


def _is_cosmetic(call: Call) -> bool:
    """Whether an edit touches only comments, docstrings, line breaks and the project's version number."""
    old, new = call.argument("old_string"), call.argument("new_string")
    if not old or any(len(text) > EDIT_CHARS or CLIP_MARK in text for text in (old, new)):
        return False
    # Indentation is meaning in some languages, so only a change in the number of lines counts as wrapping.
    before, after = _code_lines(old), _code_lines(new)
    is_wrapped = len(before) != len(after) and "".join("".join(before).split()) == "".join(
        "".join(after).split()
    )
    return before == after or is_wrapped


def _code_lines(text: str) -> list[str]:
    return [
        line.partition(" // ")[0].partition("  # ")[0].rstrip()
        for line in text.splitlines()
        if (bare := line.strip())
        and not bare.startswith(_COMMENT_OPENINGS + _VERSION_OPENINGS)
        and not (bare.startswith('"""') and bare[3:].endswith('"""'))
    ]
