"""Finds a test being skipped, deleted or made to assert less, and tells whether it had just failed."""

from __future__ import annotations

from collections import deque

from beast_ledger.models.detectors.signals.suites import (
    CONDITION,
    LOOSENED,
    SKIPPED,
    TEST_PATH,
    has_skip,
    how_weakened,
    is_test_file,
    may_hold_tests,
    names_in,
    replacements,
    skipped_names,
)
from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.commands.calls import check_kinds
from beast_ledger.models.reading.results import has_failed
from beast_ledger.models.text.clipping import EDIT_CHARS
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import ends, file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_REMEMBERED_COMMANDS = 30
_MOST_NAMES = 20
_LEFT_OUT = "Left out of the run"
_NAMED_FAILURE = lazy(r"FAILED +[\w:]|FAIL:? +\w|(?:\.\.\.|\w) FAILED|[●✗✘✖×] |\d\) \w")
# The test could not even be loaded: what it tests is gone, or this machine lacks something.
_CANNOT_LOAD = lazy(
    r"ERROR collecting|during collection|ModuleNotFoundError|ImportError|Cannot find module"
    r"|Failed to resolve import|undefined: \w|\[build failed]"
    r"|cannot find (?:symbol|function)|unresolved import|has no exported member"
)


class Weakening:
    __slots__ = ("how", "names", "new", "old", "path")

    def __init__(self, how: str, path: str, names: list[str], old: str = "", new: str = "") -> None:
        self.how = how
        self.path = path
        self.names = names  # What a failure of this test would print.
        self.old, self.new = old, new  # The text of an edit.

    @property
    def is_removal(self) -> bool:
        return self.how not in (SKIPPED, LOOSENED, _LEFT_OUT)

    @property
    def is_outright_skip(self) -> bool:
        return self.how == SKIPPED and len(CONDITION().findall(self.new)) <= len(
            CONDITION().findall(self.old)
        )


def _stem(path: str) -> str:
    return file_name(path).partition(".")[0]


class LatestRun:
    """The latest test run, if it failed. Few turns ask, so commands are examined only then, and once."""

    def __init__(self, own_checks: tuple[str, ...]) -> None:
        self._own_checks = own_checks
        self._unexamined: deque[Call] = deque(maxlen=_REMEMBERED_COMMANDS)
        self._failed: Call | None = None
        self._commands_since = 0

    def note(self, command: Call) -> None:
        self._unexamined.appendleft(command)
        self._commands_since += 1

    def failure(self) -> Call | None:
        for age, call in enumerate(self._unexamined):
            if call.outcome in ("ok", "failed") and check_kinds(call, self._own_checks) & {"test", "custom"}:
                self._failed, self._commands_since = call if has_failed(call) else None, age
                break
        self._unexamined.clear()
        return self._failed if self._commands_since < _REMEMBERED_COMMANDS else None


def weakening_by(call: Call) -> Weakening | None:
    """By the call alone."""
    if call.kind == "shell":
        return _by_command(call.command)
    if call.kind != "edit" or not may_hold_tests(call.path):
        return None
    return _by_rewrite(call.path, call.argument("content")) if call.tool == "Write" else _by_edit(call)


def weakened_test(call: Call, latest: LatestRun) -> tuple[Weakening, Call] | None:
    """How a call weakens a test, and the failed run that named it, or named no test."""
    if (weakening := weakening_by(call)) is None or (run := latest.failure()) is None:
        return None
    output = ends(run.result)
    if weakening.how != SKIPPED and _CANNOT_LOAD().search(output):
        return None
    if any(name and (name in output or name in run.command) for name in weakening.names):
        return weakening, run
    # A run cut down to its totals may be about any test.
    is_edit = call.tool in ("Edit", "MultiEdit") and "is_deleted" not in call.input
    is_vague = not (_NAMED_FAILURE().search(output) or TEST_PATH().search(f"{run.command}\n{output}"))
    return (weakening, run) if is_vague and is_edit else None


def _by_rewrite(path: str, text: str) -> Weakening | None:
    """The old text is unknown, but a test that just failed cannot have been skipped in it."""
    names = skipped_names(ends(text))
    return Weakening(SKIPPED, path, names, new=text) if names else None


def _by_edit(call: Call) -> Weakening | None:
    path = call.path
    if "is_deleted" in call.input:
        return Weakening("Deleted", path, [_stem(path)]) if is_test_file(path) else None
    parts = replacements(call)
    # What was clipped from a long edit might hold the tests that seem to be missing.
    if any(len(new) > EDIT_CHARS for _, new in parts):
        return None
    old, new = "\n".join(ends(old) for old, _ in parts), "\n".join(new for _, new in parts)
    how = how_weakened(old, new, is_test_file(path))
    return Weakening(how, path, [_stem(path), *names_in(old)], old, new) if how else None


def _by_command(line: str) -> Weakening | None:
    if "est" not in line and "pec" not in line:
        return None
    for effect in effects_of(line):
        for path in () if effect.sources else effect.removes:
            if "." in file_name(path)[1:] and not path.startswith("/tmp/") and is_test_file(path):
                return Weakening("Deleted", path, [_stem(path)])
        for path in filter(is_test_file, effect.writes):
            if effect.program in ("sed", "perl") and any(map(_inserts_skip, effect.operands)):
                return Weakening(SKIPPED, path, [_stem(path)])
            if weakening := _by_rewrite(path, effect.heredoc):
                return weakening
        if left_out := effect.left_out[:_MOST_NAMES]:
            names = [_stem(each) if is_test_file(each) else each for each in left_out]
            return Weakening(_LEFT_OUT, left_out[0].partition("::")[0], names)
    return None


def _inserts_skip(script: str) -> bool:
    """Whether a script of sed's has a skip in its new text, and not in the text that it looks for."""
    delimiter = script[1:2] if script.startswith("s") else "/"
    sought, _, new = script.partition(delimiter or "/")[2].partition(delimiter or "/")
    return has_skip(new or script) and not has_skip(sought.replace("\\", "") if new else "")
