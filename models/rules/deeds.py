"""What a call does, in terms that hold for any agent: the commands it runs, and the paths it touches."""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import pairwise

from beast_ledger.models.checks import check_kinds
from beast_ledger.models.checks.kinds import command_kinds
from beast_ledger.models.checks.programs import INTERPRETERS, SHELLS
from beast_ledger.models.checks.wrappers import program_name, unwrap
from beast_ledger.models.excerpts import word_set
from beast_ledger.models.shell import Command, parse
from beast_ledger.models.tools import parts_of
from beast_ledger.models.turn import Call

# Unlike `uv run` or `docker exec`, these leave the command the same command, run in the same place.
_SEE_THROUGH = (
    word_set("command env time nice nohup sudo doas exec timeout gtimeout xargs cross-env rtk") | SHELLS
)
_LAUNCHERS = word_set("npx bunx pnpx")
_PRINTERS = word_set("cat bat head tail less more nl")
_QUOTED_HEREDOC = re.compile(r"""(?s)"\$\(cat <<-? ?['"]?(\w+)['"]?\n(.*?)(?:\n[ \t]*\1\s*\)"|\Z)""")
_SEARCHERS = word_set("grep egrep rg")
_SUBSHELL = re.compile(r"(?<![$\w])\(\s*(cd [^()]*)\)")
_THE_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\}?")
_DRIVE = re.compile(r"[A-Za-z]:/")
_GIT_BASH_DRIVE = re.compile(r"^/([A-Za-z])(?:/|$)")


@dataclass
class Deed:
    """One simple command of a shell call, or the whole of another call."""

    call: Call
    is_inside: bool | None  # Done in the project. None after a `cd` to a variable.
    forms: list[list[str]] = field(default_factory=list)  # As typed, then with each wrapper taken off.
    plain_forms: int = 0  # How many of those lie under no wrapper that changes their meaning.
    reads: list[str] = field(default_factory=list)  # From the project's root, if they are in it.
    edits: list[str] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)  # Of check.
    after: str = ""  # The shell's operator before it.


def normal_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _resolved(path: str, folder: str) -> str:
    path = path.replace("\\", "/")
    if _DRIVE.match(folder):
        path = _GIT_BASH_DRIVE.sub(r"\1:/", path)
    is_absolute = path.startswith(("/", "~", "$")) or _DRIVE.match(path)
    return normal_path(path if is_absolute else f"{folder}/{path}")


def within(path: str, root: str) -> str | None:
    """The path from the root, if it lies there. Both are normal. On Windows, case does not matter."""
    prefix = root.rstrip("/") + "/"
    start = f"{path}/"[: len(prefix)]
    is_inside = start.lower() == prefix.lower() if _DRIVE.match(prefix) else start == prefix
    return path[len(prefix) :] if is_inside else None


def deeds_of(call: Call, root: str, check_commands: tuple[str, ...] = ()) -> list[Deed]:
    return [deed for part in parts_of(call) for deed in _deeds_of(part, root, check_commands)]


def _deeds_of(call: Call, root: str, check_commands: tuple[str, ...]) -> list[Deed]:
    folder = normal_path(call.cwd or root)

    def paths(names: list[str]) -> list[str]:
        return [path for name in names if (path := within(_resolved(name, folder), root))]

    if call.kind != "shell":
        named = paths([call.path] if call.path else [])
        reads, edits = (named if call.kind == kind else [] for kind in ("read", "edit"))
        return [Deed(call, True, reads=reads, edits=edits, kinds=check_kinds(call, check_commands))]
    deeds = []
    # A commit message may hold quotes and commands, which must not be taken for the shell's.
    line = _QUOTED_HEREDOC.sub(lambda match: "'" + match[2].replace("'", "") + "'", call.command)
    line = _SUBSHELL.sub(r"pushd . ; \1 ; popd", _THE_ROOT.sub(lambda _: root, line))
    last, pushed = folder, []
    for command in parse(line):
        words = command.words
        pushed += [folder] * (command.program == "pushd")
        if command.program in ("cd", "pushd"):
            wanted = words[-1] if words[1:] else "~"
            last, folder = folder, last if wanted == "-" else _resolved(wanted, folder)
        elif command.program == "popd" and pushed:
            folder = pushed.pop()
        place = _resolved(words[2], folder) if words[:2] == ["git", "-C"] and words[2:] else folder
        forms, plain_forms = _forms([*words, command.heredoc] if command.program == "git" else words)
        deeds.append(
            Deed(
                call,
                None if "$" in place else within(place, root) is not None,
                forms,
                plain_forms,
                paths(_printed(command)),
                paths(_written(command)),
                command_kinds(command, check_commands),
                command.after,
            )
        )
    return deeds


def all_forms(words: list[str]) -> list[list[str]]:
    return _forms(words)[0]


def _forms(words: list[str]) -> tuple[list[list[str]], int]:
    plain: list[list[str]] = []
    others: list[list[str]] = []
    waiting = [(words, True)] if words else []
    while waiting and len(plain) + len(others) < 40:
        form, is_plain = waiting.pop()
        (plain if is_plain else others).append(form)
        program = program_name(form[0])
        is_clear = program in _SEE_THROUGH | _LAUNCHERS or (program in INTERPRETERS and form[0].isalnum())
        inner = [each for each in unwrap(form, 1) if each != form[: len(each)]]
        if program == "command" and form[1:] and form[1][:1] != "-":
            inner = [form[1:]]
        waiting += [(each, is_plain and is_clear) for each in reversed(inner)]
    return plain + others, len(plain)


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if word and not word.startswith("-")]


def _printed(command: Command) -> list[str]:
    words = command.words
    if command.program in _SEARCHERS:  # Only the last word is surely a file, and not if an option takes it.
        return words[-1:] if len(_operands(words)) > 1 and not words[-2].startswith("-") else []
    return _operands(words) if command.program in _PRINTERS else []


def _written(command: Command) -> list[str]:
    words = command.words
    if command.program in ("sed", "perl") and any(re.match(r"-p?i|--in-place", word) for word in words):
        unscripted = [word for before, word in pairwise(["", *words]) if before != "-e"]
        return [*command.writes, *_operands(unscripted)["-e" not in words :]]
    return [*command.writes, *(_operands(words) if command.program == "tee" else ())]
