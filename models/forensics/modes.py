"""Tells what a call does: explore, execute, search or delegate. It goes by kind and content, not by name."""

import re
from collections.abc import Mapping
from itertools import dropwhile

from beast_ledger.models.excerpts import word_set
from beast_ledger.models.read_only import SEARCHERS, git_arguments, only_looks
from beast_ledger.models.shell import Command, parse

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
_FINDERS = SEARCHERS | word_set("find fd")
_AGENTS = word_set("claude codex gemini aider")
_SHELLS = word_set("bash sh zsh")
_WRAPPERS = word_set("sudo time timeout env xargs command")
_NEUTRAL = word_set("cd pushd popd echo printf true sleep export set for test [ [[ sort uniq cut tr column")
_INSPECTORS = word_set("ps pgrep lsof df date whoami uname printenv readlink basename dirname")
_SERVICES = word_set("gh glab docker kubectl")
_SERVICE_LOOKS = word_set("view list diff status checks logs ps get describe inspect")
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
        command = Command("")
        command.words = [word for word in line if isinstance(word, str)]
        return _command_mode(command) or EXECUTION
    if not isinstance(line, str):
        return EXECUTION
    modes = set(map(_command_mode, parse(line[:_SCANNED_CHARS])))
    return next((mode for mode in (DELEGATION, EXECUTION, SEARCH, EXPLORATION) if mode in modes), EXECUTION)


def _command_mode(whole: Command) -> str | None:
    command = _unwrapped(whole)
    program, rest = command.program, command.words[1:]
    if program in _AGENTS and not {"-p", "--print", "--prompt", "--message", "exec"}.isdisjoint(rest):
        return DELEGATION
    if command.writes:
        return EXECUTION
    if program in _NEUTRAL:
        return None
    if program in _SHELLS and rest[:1] in (["-c"], ["-lc"]) and len(rest) > 1:
        return _line_mode(rest[1])
    if program in _SERVICES:
        if rest[:1] == ["search"]:
            return SEARCH
        return EXECUTION if _SERVICE_LOOKS.isdisjoint(rest[:2]) else EXPLORATION
    if program not in _INSPECTORS and not only_looks(command):
        return EXECUTION
    is_finder = program in _FINDERS or (program == "git" and git_arguments(command.words)[:1] == ["grep"])
    return SEARCH if is_finder and (whole.after != "|" or whole.program == "xargs") else EXPLORATION


def _unwrapped(command: Command) -> Command:
    if command.program not in _WRAPPERS:
        return command
    inner = Command(command.after)
    inner.writes = command.writes
    inner.words = list(
        dropwhile(lambda word: word in _WRAPPERS or word[:1] in "-{0123456789" or "=" in word, command.words)
    )
    return inner
