"""The check state: whether the code that a session has changed so far was checked after its last change."""

from __future__ import annotations

from itertools import chain, islice

from beast_ledger.models.reading.checking.code import is_source, is_workflow
from beast_ledger.models.reading.checking.step import CHANGES, EDITED, LEFT, UNSEEN
from beast_ledger.models.transcript.excerpts import file_name
from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.reading.checking.step import Step
    from beast_ledger.models.reading.checking.trail import Trail
    from beast_ledger.models.reading.results import Run
    from beast_ledger.models.transcript.turn import Turn

_LINT = frozenset({"lint"})
_TESTING = frozenset({"test", "custom"})
_INCIDENTAL = frozenset({"run", "browser", "ci", "lint"})
_TELLING_FIRST = ("test", "custom", "ci", "browser", "build", "types", "run")
# For other files a lint may be a compiler, or the only check that there is.
_ONLY_LINTED = (".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".rb", ".php", ".css", ".html")
_MOST_LEADS = 5
_MOST_BEFORE = 60


class CheckState:
    __slots__ = ("_check", "_earlier", "_leads", "change", "since", "state")

    def __init__(
        self, state: str, change: Step | None, check: Step | None, since: list[Step], earlier: Iterator[Step]
    ) -> None:
        self.state = state  # checked, unchecked, failed, unknown or no_code.
        self.change = change  # The last change to code.
        self.since = [step for step in reversed(since) if step.kinds]  # The checks after it, in order.
        is_tested = state == "checked" and check is not None and check.kinds & _TESTING
        self._leads = [step.lead for step in reversed(since) if step.lead and not is_tested]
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
        return list(dict.fromkeys(self._leads))[-_MOST_LEADS:]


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
        return CheckState("unknown" if is_unseen else "no_code", None, None, since, steps)
    assert change is not None
    state, check = _judged(since, change)
    rest: Iterator[Step] = chain(earlier, steps)
    lint = next(filter(_is_own_lint, since), None) if state == "unchecked" else None
    if lint or state == "failed" or (state == "unchecked" and is_workflow(change.name)):
        before = list(islice(rest, _MOST_BEFORE))
        rest = chain(before, rest)
        if check:
            is_doubtful = _failed_before(check, before)
        elif lint:
            is_doubtful = not change.name.endswith(_ONLY_LINTED) or _follows_lint_failure(before)
        else:
            is_doubtful = _follows_local_pass(before)
        if is_doubtful:
            state, check = "unknown", check or lint
    return CheckState(state, change, check, since, rest)


def _is_own_lint(step: Step) -> bool:
    """One that was asked for, as against a hook's."""
    return step.result == "passed" and step.kinds == _LINT and bool(step.run and step.run.effect.kinds)


def _failed_before(failed: Step, before: list[Step]) -> bool:
    """Whether as many tests failed before the change, and more pass now: the failures are then old ones."""
    now = failed.run and failed.run.counts
    counts = (step.run.counts for step in before if step.run and step.name == failed.name)
    return bool(now) and any(now and then and then[1] == now[1] > 0 and then[0] < now[0] for then in counts)


def _follows_lint_failure(before: list[Step]) -> bool:
    """Whether the change may only have repaired what a linter found, so that the lint was its check."""
    last = next((step for step in before if step.kinds), None)
    return last is not None and last.result == "failed" and "lint" in last.kinds


def _follows_local_pass(before: list[Step]) -> bool:
    """Whether other code was changed and checked just before a workflow was."""
    steps = (step for step in before if step.kinds or (step.result == EDITED and is_source(step.name, "")))
    last = next(steps, None)
    return (
        last is not None
        and _is_support(last)
        and "ci" not in last.kinds
        and any(step.result == EDITED for step in steps)
    )


def has_edits(trail: Trail, turn: Turn) -> bool:
    """Whether a turn changed code."""
    calls = [part for call in turn.calls for part in parts_of(call) if part.kind in ("edit", "shell", "mcp")]
    calls.sort(key=lambda call: call.kind != "edit")  # They are the likeliest, and the quickest to read.
    return any(step.result == EDITED for call in calls for step in trail.steps_of(call))


def _is_support(step: Step) -> bool:
    """A clean lint shows nothing about what code does, and nor does a build told to skip its tests."""
    return step.result == "passed" and step.kinds != _LINT and not step.skips_tests


def _judged(since: list[Step], change: Step) -> tuple[str, Step | None]:
    """`since` is latest first."""
    checks = [step for step in since if step.kinds]
    passed = [step for step in checks if _is_support(step)]
    baselines = [step.baseline for step in since if step.baseline]
    failures = [(index, step) for index, step in enumerate(checks) if step.result == "failed"]
    for index, step in failures[:_MOST_BEFORE]:
        is_old = any(
            step.run and step.run.counts and _failures(run) == _failures(step.run) for run in baselines
        )
        if not is_old and _stands(step, checks[:index], checks, change):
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


def _failures(run: Run) -> int:
    return run.counts[1] if run.counts else -1


def _rank(kind: str) -> int:
    return _TELLING_FIRST.index(kind) if kind in _TELLING_FIRST else len(_TELLING_FIRST)


def _stands(failed: Step, later: list[Step], checks: list[Step], change: Step) -> bool:
    """Whether nothing makes up for a failure. A clean build does not make up for failed tests."""
    if failed.kinds <= _INCIDENTAL:  # Programs are often made to fail on purpose, to see the error.
        others = [step for step in checks if step.result in ("passed", "unclear") and step.kinds != _LINT]
        return not others and not any(
            step.kinds == failed.kinds and step.result == "passed" for step in later
        )
    if failed.kinds == {"types"} and failed.detail and file_name(change.name) not in failed.output:
        return False  # Many projects never pass a type check, so errors elsewhere say nothing of the change.
    for step in later:
        if step.result not in ("passed", "unclear") or step.kinds <= _INCIDENTAL:
            continue
        if "test" not in failed.kinds or (step.kinds & _TESTING and _covers(step, failed)):
            return False
    return True


def _covers(later: Step, failed: Step) -> bool:
    """Whether a run may have held the tests that failed in another."""
    if not later.is_partial or failed.is_partial or not (failed.run and failed.run.is_sure and later.run):
        return True
    names = (file_name(word.rpartition("::")[2]) for word in later.run.effect.picked)
    failures = [line for line in failed.output.split("\n") if "fail" in line.lower() or "●" in line]
    return any(name.startswith("--") or name in line for name in names for line in failures)
