"""What a call does, in terms that hold for any agent: the commands it runs, and the paths it touches."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from beast_ledger.models.reading.commands import Effect, effects_of_call
from beast_ledger.models.reading.commands.calls import check_kinds
from beast_ledger.models.reading.commands.line import ROOT
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, SHELLS, program_name
from beast_ledger.models.transcript.excerpts import word_set
from beast_ledger.models.transcript.tools import parts_of
from beast_ledger.models.transcript.turn import Call

# Unlike `uv run` or `docker exec`, these leave the command the same command, run in the same place.
_SEE_THROUGH = (
    word_set("command env time nice nohup sudo doas exec timeout gtimeout xargs cross-env rtk eval find")
    | SHELLS
)
_LAUNCHERS = word_set("npx bunx pnpx")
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
    kinds: frozenset[str] = frozenset()  # Of check.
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
    start = normal_path(call.cwd or root)

    def paths(names: Iterable[str], folder: str) -> list[str]:
        named = (_resolved(name.replace(ROOT, root), folder) for name in names if name != "*")
        return [path for name in dict.fromkeys(named) if (path := within(name, root))]

    if call.kind != "shell":
        named = paths([call.path] if call.path else [], start)
        reads, edits = (named if call.kind == kind else [] for kind in ("read", "edit"))
        return [Deed(call, True, reads=reads, edits=edits, kinds=check_kinds(call, check_commands))]
    deeds = []
    for effect in effects_of_call(call, check_commands):
        folder = _resolved(effect.folder.replace(ROOT, root), start)
        # To restore a file is to undo an edit.
        written = [*effect.outputs, *(() if effect.git else effect.writes)]
        deeds.append(
            Deed(
                call,
                None if "$" in folder else within(folder, root) is not None,
                *_forms(effect),
                paths(effect.reads, folder),
                paths(written, folder),
                effect.kinds,
                effect.after,
            )
        )
    return deeds


def _forms(effect: Effect) -> tuple[list[list[str]], int]:
    forms = [form for form in effect.forms if form]
    if effect.program == "git" and effect.heredoc:  # It holds the commit message.
        forms[-1] = [*forms[-1], effect.heredoc]
    changing = (number for number, form in enumerate(forms, 1) if not _is_see_through(form[0]))
    return forms, next(changing, len(forms))


def _is_see_through(word: str) -> bool:
    program = program_name(word)
    return program in _SEE_THROUGH or program in _LAUNCHERS or (program in INTERPRETERS and word.isalnum())
