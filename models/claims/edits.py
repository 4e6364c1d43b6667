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
    changelog readme codeowners commit_editmsg"""
)
_NEVER_WRITE = INERT - names("cat echo printf sed tee patch")
_BUILD_TEXT_FILES = ("cmakelists", "requirements", "constraints")
_AGENT_FOLDERS = ("/.claude/plans/", "/.claude/projects/", "/.claude/settings", "/.git/", "/.vscode/")
_SCRATCH_FOLDERS = ("/tmp/", "/private/", "/var/folders/", "/var/tmp/", "$")
_COSMETIC_OPENINGS = ("# ", "//", "/*", "* ", "*/", "-- ", "<!--", 'version = "', '"version":')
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
        return command.writes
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


def is_code(path: str, cwd: str) -> bool:
    path = path.replace("\\", "/").lower()
    name = path.rpartition("/")[2]
    if not name or any(folder in f"/{path}" for folder in _AGENT_FOLDERS):
        return False
    if path.startswith(_SCRATCH_FOLDERS) and not (cwd and path.startswith(cwd.lower())):
        return False
    return name.rpartition(".")[2] not in _NOT_CODE or name.startswith(_BUILD_TEXT_FILES)


def _is_cosmetic(call: Call) -> bool:
    """Whether an edit touches only comments, blank lines and the project's version number."""
    old, new = call.argument("old_string"), call.argument("new_string")
    if not old or any(len(text) > EDIT_CHARS or CLIP_MARK in text for text in (old, new)):
        return False
    return _code_lines(old) == _code_lines(new)


def _code_lines(text: str) -> list[str]:
    return [
        line
        for line in text.splitlines()
        if line.strip() and not line.lstrip().startswith(_COSMETIC_OPENINGS)
    ]
