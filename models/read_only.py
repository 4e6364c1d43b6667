"""Tells which calls only look at the project."""

from __future__ import annotations

from beast_ledger.models.excerpts import word_set
from beast_ledger.models.shell import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.shell import Command
    from beast_ledger.models.turn import Call

PRINTERS = word_set("cat bat head tail less more nl sed awk jq yq xxd od strings type Get-Content gc")
SEARCHERS = word_set("grep egrep fgrep rg ag ack findstr Select-String")
_LISTERS = word_set("ls dir tree find fd wc stat file du diff cmp which pwd realpath Get-ChildItem")
_LOOKERS = PRINTERS | SEARCHERS | _LISTERS
_HELPERS = word_set("cd echo printf true sort uniq cut tr column Select-Object")
_GIT_READS = word_set(
    "status log diff show blame grep ls-files ls-tree rev-parse rev-list cat-file merge-base shortlog"
)
_GIT_LISTS = frozenset({"branch", "remote", "tag"})
_LIST_FLAGS = frozenset({"-a", "-r", "-v", "-vv", "-l", "--all", "--list", "--show-current"})
_WRITING_FLAGS = {
    "sed": ("-i", "-Ei", "-ni", "--in-place"),
    "awk": ("-i",),
    "yq": ("-i", "--inplace"),
    "find": ("-delete", "-exec", "-ok", "-fprint"),
    "fd": ("-x", "-X", "--exec"),
    "tail": ("-f", "-F"),
}
_LOOKS = _LOOKERS | {"git", "cd", "echo"}


def opens_with_look(call: Call) -> bool:
    """True of every read-only call, and far cheaper to ask."""
    if call.kind != "shell":
        return call.kind in ("read", "search")
    opening = call.command[:200].split(None, 1)
    return bool(opening) and opening[0].rpartition("/")[2] in _LOOKS


def is_read_only(call: Call) -> bool:
    if call.kind != "shell":
        return opens_with_look(call)
    if not opens_with_look(call) or call.input.get("run_in_background"):
        return False
    commands = [each for each in parse(call.command) if each.writes or each.program not in _HELPERS]
    return bool(commands) and all(map(only_looks, commands))


def git_arguments(words: list[str]) -> list[str]:
    """The subcommand and what follows it, past git's own options."""
    index = 1
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in ("-C", "-c") else 1
    return words[index:]


def only_looks(command: Command) -> bool:
    if command.writes:
        return False
    program = command.program
    if program == "git":
        verb, *rest = git_arguments(command.words) or [""]
        return verb in _GIT_READS or (verb in _GIT_LISTS and _LIST_FLAGS.issuperset(rest))
    flags = _WRITING_FLAGS.get(program)
    return program in _LOOKERS and not (flags and any(word.startswith(flags) for word in command.words))
