"""Tells what a call does: explore, execute, search or delegate. It goes by kind and content, not by name."""

import re
import shlex
from collections.abc import Mapping

from beast_ledger.models.reading.commands import Effect, effects_of
from beast_ledger.models.reading.commands.looks import git_arguments
from beast_ledger.models.transcript.excerpts import word_set

MODES = EXPLORATION, EXECUTION, SEARCH, DELEGATION = ("exploration", "execution", "search", "delegation")

_KIND_MODES = {
    "read": EXPLORATION,
    "poll": EXPLORATION,
    "plan": EXPLORATION,
    "edit": EXECUTION,
    "delegate": DELEGATION,
    "ask": DELEGATION,
}
_VERB_MODES = {
    verb: mode
    for mode, verbs in {
        SEARCH: "search grep glob find query lookup resolve",
        EXPLORATION: "get list ls read view show fetch describe inspect snapshot screenshot status context",
        DELEGATION: "delegate ask spawn agent subagent consult",
        EXECUTION: "create update delete remove write edit set add run execute send post replace kill stop",
    }.items()
    for verb in verbs.split()
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_AGENTS = word_set("claude codex gemini aider")
_SCANNED_CHARS = 4_000


def mode_of(kind: str, tool: str, arguments: Mapping[str, object]) -> str:
    """A call that cannot be placed counts as execution, since it may have changed something."""
    if kind in _KIND_MODES:
        return _KIND_MODES[kind]
    command = arguments.get("command") or arguments.get("cmd")
    if kind == "shell":
        return _line_mode(command)
    if kind in ("search", "web"):
        is_sought = "url" not in arguments and bool(arguments.keys() - {"path", "dir_path", "ignore"})
        return SEARCH if is_sought else EXPLORATION
    if command:
        return _line_mode(command)
    for word in _WORD.findall(tool.rpartition("__")[2][:100]):
        if word.lower() in _VERB_MODES:
            return _VERB_MODES[word.lower()]
    if "query" in arguments or "pattern" in arguments:
        return SEARCH
    return DELEGATION if "prompt" in arguments else EXECUTION


def _line_mode(line: object) -> str:
    """The strongest thing that a command line does. A `grep` that only filters a pipe is no search."""
    if isinstance(line, list):  # The words of one command, as some agents send them.
        line = shlex.join(word for word in line if isinstance(word, str))
    if not isinstance(line, str):
        return EXECUTION
    modes = set(map(_command_mode, effects_of(line[:_SCANNED_CHARS])))
    return next((mode for mode in (DELEGATION, EXECUTION, SEARCH, EXPLORATION) if mode in modes), EXECUTION)


def _command_mode(effect: Effect) -> str | None:
    program, rest = effect.program, effect.words[1:]
    if program in _AGENTS and not {"-p", "--print", "--prompt", "--message", "exec"}.isdisjoint(rest):
        return DELEGATION
    if effect.look in ("", "helper"):
        return None if effect.look else EXECUTION
    is_filter = effect.after == "|" and effect.forms[0][0] != "xargs"
    verb = git_arguments(effect.words)[:1] if effect.look in ("git", "service") else []
    is_search = effect.look == "search" or verb in (["grep"], ["search"])
    return SEARCH if is_search and not is_filter else EXPLORATION
