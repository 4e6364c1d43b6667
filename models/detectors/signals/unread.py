"""Remembers which files a session has seen, to tell an edit made blind."""

from __future__ import annotations

from collections import deque

from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.reading.commands.looks import PRINTERS, SEARCHERS, git_arguments
from beast_ledger.models.transcript.excerpts import ends, file_name, is_long, without_cd, word_set
from beast_ledger.models.transcript.tools import SCRIPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands import Effect
    from beast_ledger.models.transcript.turn import Call

_MOST_FILES = 20_000
_PATH_CHARS = 300
_MOST_TEXTS = 300
_LOADED_BY_CLIENT = word_set("CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md MEMORY.md")
_SHOW_OR_WRITE = PRINTERS | word_set("diff cp mv touch for")
_GIT_SHOWS = word_set("show diff blame mv")
_CONTEXT_OPTIONS = word_set("-A -B -C context")
_NOT_READ_YET = "File has not been read yet"
_PRINTER_OPENINGS = tuple(f"{program} " for program in sorted(PRINTERS))


def is_read(call: Call) -> bool:
    """Whether the call showed a file's text: a Read, or a command that opens by printing a file."""
    if call.outcome != "ok" or call.kind not in ("read", "shell"):
        return False
    if call.kind == "read":
        return True
    if not without_cd(call.command)[:20].lower().startswith(_PRINTER_OPENINGS):
        return False
    return not any(effect.writes or effect.outputs for effect in effects_of_call(call))


class SeenFiles:
    """Paths are compared whole, but commands and prose by file name: their folder is often unknown."""

    def __init__(self) -> None:
        self._paths: dict[str, None] = {}
        self._unparsed: list[Call] = []  # Most edits follow a Read, so commands are parsed only on need.
        self._names: set[str] = set()
        self._globs: deque[tuple[str, str]] = deque(maxlen=_MOST_TEXTS)
        self._mentions: deque[str] = deque(maxlen=_MOST_TEXTS)
        self.is_complete = True  # False once a read may have been lost or forgotten.

    def hear(self, text: str) -> None:
        """Note prose in which an @-mention attaches a file."""
        if "@" in text:
            self._mentions.append(" ".join(word for word in text.split() if "@" in word))

    def recall(self, summary: str) -> None:
        """Note a summary of earlier work, which names files that were read before."""
        self._mentions.append(summary)

    def note(self, call: Call) -> None:
        if call.tool == SCRIPT:
            self.is_complete = False
        elif call.kind == "shell" or (call.kind == "mcp" and call.outcome == "ok"):
            self._unparsed.append(call)
        elif call.outcome == "ok" and call.kind in ("read", "edit", "search"):
            self._remember(call)
            if call.kind == "search" and not _CONTEXT_OPTIONS.isdisjoint(call.input):
                self._unparsed.append(call)
        if len(self._unparsed) > _MOST_TEXTS:
            self._parse()

    def is_blind_edit(self, call: Call) -> bool:
        """True once for a file: when an edit or overwrite is first tried with no sight of it."""
        path = call.path
        if not self.is_complete or not path or _full_path(call) in self._paths:
            return False
        was_there = "has been updated" in call.result[:600] or call.input.get("is_new") is False
        is_change = call.outcome == "ok" and (call.tool != "Write" or was_there)
        is_miss = call.outcome == "failed" and any(
            phrase in call.result[:100] for phrase in (_NOT_READ_YET, "String to replace not found")
        )
        if not (is_change or is_miss) or (call.tool == "Edit" and not call.argument("old_string")):
            return False
        self._remember(call)
        name = file_name(path)
        if name in _LOADED_BY_CLIENT or any(name in text for text in self._mentions):
            return False
        self._parse()
        is_globbed = any(name.startswith(start) and name.endswith(end) for start, end in self._globs)
        return self.is_complete and name not in self._names and not is_globbed

    def _parse(self) -> None:
        for call in self._unparsed:
            for path in _files_shown(call):
                name = file_name(path[-_PATH_CHARS:])
                if "*" in name:
                    self._globs.append((name.partition("*")[0], name.rpartition("*")[2]))
                elif len(self._names) < _MOST_FILES:
                    self._names.add(name)
                else:
                    self.is_complete = False
        self._unparsed.clear()

    def _remember(self, call: Call) -> None:
        if len(self._paths) < _MOST_FILES:
            self._paths[_full_path(call)] = None
        else:
            self.is_complete = False


def _full_path(call: Call) -> str:
    path = call.path
    if not path.startswith("/") and path[1:2] != ":":
        path = f"{call.cwd}/{path.removeprefix('./')}"
    return path.replace("\\", "/")


def _files_shown(call: Call) -> list[str]:
    """The paths and globs of files that a call other than Read showed or wrote."""
    if call.kind == "mcp":
        return [value for value in call.input.values() if isinstance(value, str) and len(value) < _PATH_CHARS]
    line = call.command
    files = [word for effect in effects_of_call(call) for word in _files_named(effect)]
    # One matching line is not a read, but the lines around it are.
    if call.kind == "search" or " -A" in line or " -C" in line:
        files += [each.partition(":")[0] for each in ends(call.result).split("\n") if ":" in each]
    if "git diff" in line or "git show" in line:
        files += [each for each in ends(call.result).split("\n") if each.startswith("+++ ")]
        if is_long(call.result) and " -- " not in line:
            files.append("*")  # The clipped middle may have shown any file.
    return files


def _files_named(effect: Effect) -> list[str]:
    program, operands = effect.program, effect.words[1:]
    if program in SEARCHERS:
        operands = [word for word in operands[1:] if "*" not in word]
    elif program == "git":
        operands = operands if _GIT_SHOWS.intersection(git_arguments(effect.words)[:1]) else []
    elif program not in _SHOW_OR_WRITE:
        # A script names the files that it opens in quotes.
        operands = effect.heredoc.replace('"', "'").split("'")[1::2]
        operands = [word for word in operands if "*" not in word]
    named = [word.rpartition(":")[2] for word in operands if not word.startswith("-")]
    return [*effect.outputs, *(path for path in effect.writes if path != "*"), *named]
