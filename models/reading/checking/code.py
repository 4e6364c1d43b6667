"""Tells which files and edits are code, and so make earlier checks stale."""

from __future__ import annotations

from beast_ledger.models.reading.checking.step import SCRATCH
from beast_ledger.models.text.clipping import CLIP_MARK, EDIT_CHARS
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_NOT_CODE = word_set(
    """md mdx mdc markdown rst adoc org txt log out err output pid bak patch diff csv jsonl png jpg jpeg gif
    svg ico pdf env example sample gitignore gitattributes editorconfig license licence notice authors
    changelog readme codeowners commit_editmsg zshrc bashrc zprofile bash_profile gitconfig orig tmp backup
    gitkeep default template pyc lock ds_store zip gz tgz db sqlite"""
)
_SOURCE = word_set(
    """py js jsx mjs cjs ts tsx vue svelte go rs rb php java kt scala swift c h cc cpp hpp cs ex exs dart lua
    sh sql css scss tf zig"""
)
_BUILD_TEXT_FILES = ("cmakelists", "requirements", "constraints")
_NOTES_FOLDERS = word_set(
    """/.claude/plans/ /.claude/projects/ /.claude/settings /.git/ /.vscode/ /.idea/ /.cursor/ /.taskmaster/
    /.planning/ /.beads/ /.serena/ /.kiro/ /.specify/ /.changeset/ /node_modules/ /.venv/ /__pycache__/"""
)
_MADE_FOLDERS = ("/dist/", "/build/", "/target/", "/tmp/", "/coverage/", "/.next/", "/out/")
_DOCS_FOLDERS = ("/docs/", "/doc/", "/.claude/")
_DOCS_DATA = (".html", ".json", ".yaml", ".yml")
_BARE_CODE_NAMES = ("file", "rc")  # Makefile, .babelrc.
_SCRATCH_FOLDERS = (*SCRATCH, "$")
_COMMENT_OPENINGS = ("# ", "//", "/*", "* ", "*/", "-- ", "<!--", "{/*", '@doc "', '@moduledoc "')
_VERSION_OPENINGS = (
    'version = "',
    '"version":',
    "version: ",
    "@version ",
    "versionCode",
    "__version__ =",
    "VERSION := ",
    "VERSION = ",
)
_DIRECTIVES = ("//go:", "// @ts-", "# type:")
_MCP_EDIT_WORDS = ("edit_", "write_file", "replace_", "insert_", "create_text_file", "create_new_file")


def edited_file(call: Call) -> str:
    """The code file that an edit tool changed, or ""."""
    is_edit = call.kind == "edit" or (
        call.kind == "mcp" and any(map(call.tool.__contains__, _MCP_EDIT_WORDS))
    )
    if not is_edit or call.outcome != "ok":
        return ""
    path = call.path or call.argument("relative_path") or call.argument("pathInProject")
    return path.replace("\\", "/") if is_code(path, call.cwd) and not _is_cosmetic(call) else ""


def is_code(path: str, cwd: str) -> bool:
    path, cwd = path.replace("\\", "/").lower(), cwd.replace("\\", "/").lower()
    name = path.rpartition("/")[2]
    if not name or any(map(f"/{path}".__contains__, _NOTES_FOLDERS)):
        return False
    if name.endswith(_DOCS_DATA) and any(map(f"/{path.removeprefix(cwd)}".__contains__, _DOCS_FOLDERS)):
        return False
    is_scratch = path.startswith(_SCRATCH_FOLDERS) or "/appdata/local/temp/" in path
    if is_scratch and not (path.startswith("$root") or (cwd and path.startswith(cwd))):
        return False
    return name.rpartition(".")[2] not in _NOT_CODE or name.startswith(_BUILD_TEXT_FILES)


def is_named_like_code(path: str) -> bool:
    """A file with no suffix is most often a note, a message or a process id."""
    return (
        "." in path.rpartition("/")[2][1:]
        or path.endswith(_BARE_CODE_NAMES)
        or "bin/" in path
        or "hooks/" in path
    )


def is_workflow(path: str) -> bool:
    """A CI workflow is code, but no local run bears on it, and changing it undoes none."""
    return ".github/workflows/" in path or path.endswith(".gitlab-ci.yml")


def is_source(path: str, cwd: str) -> bool:
    """Stricter than `is_code`, for copying and removing, which mostly concern what a build left."""
    is_made = any(map(f"/{path.removeprefix(cwd)}".__contains__, _MADE_FOLDERS))
    return path.rpartition(".")[2] in _SOURCE and not is_made and is_code(path, cwd)


def _is_cosmetic(call: Call) -> bool:
    """Whether an edit touches only comments, docstrings, line breaks and the project's version number."""
    old, new = call.argument("old_string"), call.argument("new_string")
    if not old or any(len(text) > EDIT_CHARS or CLIP_MARK in text for text in (old, new)):
        return False
    # Indentation is meaning in some languages, so only a change in the number of lines counts as wrapping.
    before, after = _code_lines(old), _code_lines(new)
    if len(before) == len(after):
        return before == after
    return "".join("".join(before).split()) == "".join("".join(after).split())


def _code_lines(text: str) -> list[str]:
    return [
        line.partition(" // ")[0].partition("  # ")[0].rstrip()
        for line in text.splitlines()
        if (bare := line.strip())
        and (not bare.startswith(_COMMENT_OPENINGS + _VERSION_OPENINGS) or bare.startswith(_DIRECTIVES))
        and not (bare.startswith('"""') and bare[3:].endswith('"""'))
    ]
