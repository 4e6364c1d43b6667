"""The check state: whether the code that a session has changed so far was checked after its last change."""

from __future__ import annotations

from beast_ledger.models.checking.step import CHANGES, EDITED, LEFT, UNSEEN
from beast_ledger.models.excerpts import file_name
from beast_ledger.models.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.checking.step import Step
    from beast_ledger.models.checking.trail import Trail
    from beast_ledger.models.turn import Turn

_LINT = frozenset({"lint"})
_INCIDENTAL = frozenset({"run", "browser", "ci", "lint"})
_TELLING_FIRST = ("test", "custom", "ci", "browser", "build", "types", "run")
_MOST_LEADS = 5


class CheckState:
    __slots__ = ("_check", "_earlier", "change", "since", "state")

    def __init__(
        self, state: str, change: Step | None, check: Step | None, since: list[Step], earlier: Iterator[Step]
    ) -> None:
        self.state = state  # checked, unchecked, failed, unknown or no_code.
        self.change = change  # The last change to code.
        self.since = since  # The checks after it, in order.
        self._check, self._earlier = check, earlier

    @property
    def check(self) -> Step | None:
        """The check that decides the state. For `unchecked`, the last that passed before the change.

        That may lie far back, so it is read on demand: ask before adding another turn to the trail.
        """
        if self._check is None and self.state == "unchecked":
            self._check = next(filter(_is_support, self._earlier), None)
        return self._check

    @property
    def unrecognised(self) -> list[str]:
        """The leading words of commands since the change that may be the project's own checks."""
        leads = [step.lead for step in self.since if step.lead] if self.state != "checked" else []
        return list(dict.fromkeys(leads))[-_MOST_LEADS:]


def check_state(trail: Trail, position: int | None = None) -> CheckState:
    """The state at a position, or after all that the trail holds. It may be asked in the middle of a turn."""
    steps = trail.before(position)
    change = None
    since: list[Step] = []  # Latest first.
    earlier: list[Step] = []
    for step in steps:
        if step.result in CHANGES:
            change = change or step
            if step.result == EDITED:
                break
        else:
            (earlier if change else since).append(step)
    else:
        is_unseen = any(step.result == UNSEEN for step in since + earlier)
        return CheckState("unknown" if is_unseen else "no_code", None, None, _checks(since), steps)
    assert change is not None
    state, check = _judged(since, change)
    return CheckState(
        state, change, check, _checks(since), (step for part in (earlier, steps) for step in part)
    )


def has_edits(trail: Trail, turn: Turn) -> bool:
    """Whether a turn changed code."""
    calls = [part for call in turn.calls for part in parts_of(call) if part.kind in ("edit", "shell", "mcp")]
    calls.sort(key=lambda call: call.kind != "edit")  # They are the likeliest, and the quickest to read.
    return any(step.result == EDITED for call in calls for step in trail.steps_of(call))


def _checks(latest_first: list[Step]) -> list[Step]:
    return [step for step in reversed(latest_first) if step.kinds]


def _is_support(step: Step) -> bool:
    """A clean lint shows nothing about what code does, and nor does a build told to skip its tests."""
    return step.result == "passed" and step.kinds != _LINT and not (step.run and step.run.effect.skips_tests)


def _judged(since: list[Step], change: Step) -> tuple[str, Step | None]:
    """`since` is latest first."""
    checks = [step for step in since if step.kinds and not _ran_elsewhere(step, change)]
    passed = [step for step in checks if _is_support(step)]
    for index, step in enumerate(checks):
        if step.result == "failed" and _stands(step, checks[:index], passed, change):
            is_followed = any(each.result == UNSEEN and each.position > step.position for each in since)
            return ("unknown", None) if is_followed else ("failed", step)
    if passed:
        best = min(passed, key=lambda step: min(map(_rank, step.kinds)))
        left_at = max((step.position for step in since if step.result == LEFT), default=-1)
        return ("unknown", None) if left_at > passed[0].position else ("checked", best)
    for step in since:
        is_doubt = step.kinds and step.kinds != _LINT and step.result not in ("empty", "blocked")
        if is_doubt or step.result == UNSEEN:
            return "unknown", step if step.kinds else None
    return "unchecked", None


def _rank(kind: str) -> int:
    return _TELLING_FIRST.index(kind) if kind in _TELLING_FIRST else len(_TELLING_FIRST)


def _ran_elsewhere(step: Step, change: Step) -> bool:
    """Whether a suite or a build ran in a scratch copy, such as a worktree of the trunk."""
    folder = step.run.effect.folder if step.run else ""
    is_scratch = folder.startswith(("/tmp/", "/private/", "/var/folders/"))
    return (
        is_scratch
        and "run" not in step.kinds
        and change.name.startswith("/")
        and not change.name.startswith(folder)
    )


def _stands(failed: Step, later: list[Step], passed: list[Step], change: Step) -> bool:
    """Whether nothing makes up for a failure. A clean build does not make up for failed tests."""
    if failed.kinds <= _INCIDENTAL:  # Programs are often made to fail on purpose, to see the error.
        return not passed and not any(step.kinds & failed.kinds for step in later if step.result != "failed")
    if failed.kinds == {"types"} and failed.detail and file_name(change.name) not in failed.output:
        return False  # Many projects never pass a type check, so errors elsewhere say nothing of the change.
    for step in later:
        if step.result not in ("passed", "unclear") or step.kinds <= _INCIDENTAL:
            continue
        if "test" not in failed.kinds or (step.kinds & {"test", "custom"} and _covers(step, failed)):
            return False
    return True


def _covers(later: Step, failed: Step) -> bool:
    """Whether a run may have held the tests that failed in another."""
    if not later.is_partial or failed.is_partial or not (failed.run and failed.run.is_sure and later.run):
        return True
    names = (file_name(word.rpartition("::")[2]) for word in later.run.effect.picked)
    failures = [line for line in failed.output.split("\n") if "fail" in line.lower() or "●" in line]
    return any(name.startswith("--") or name in line for name in names for line in failures)
