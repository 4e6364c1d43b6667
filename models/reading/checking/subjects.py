"""How the last run of a named check went. `failed` and `never` accuse, so any doubt is `unknown`."""

from __future__ import annotations

from beast_ledger.models.reading.checking.code import is_workflow
from beast_ledger.models.reading.checking.step import CHANGES, HINT, LEFT, UNSEEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.reading.checking.step import Step
    from beast_ledger.models.reading.checking.trail import Trail

# Each subject's own kind of check, and the other kinds that may do its work or be called by its name.
_ANYTHING = frozenset({"custom", "ci", "run", "browser"})
SUBJECTS = {
    "tests": ("test", _ANYTHING),
    "build": ("build", _ANYTHING | {"test", "types"}),
    "types": ("types", _ANYTHING | {"test", "build", "lint"}),
    "lint": ("lint", _ANYTHING | {"test", "build", "types"}),
}
# Their build targets run the tests too, and need not say so.
_BUILDS_THAT_TEST = ("mvn", "mvnw", "gradle", "gradlew", "make", "nix", "nix-build", "docker", "just", "sbt")
_SCRIPTS = (".sh", ".ps1", ".bat", ".cmd", ".py", ".js", ".mjs", ".ts", "/build")
_MANY_CHECKS = ("pre-commit", "prek", "lefthook")


class LastRun:
    __slots__ = ("is_stale", "result", "step")

    def __init__(self, result: str, step: Step | None, is_stale: bool) -> None:
        self.result = result  # passed, failed, never or unknown.
        self.step = step  # The run. For `never`, one in which no test executed, if there was any.
        self.is_stale = is_stale  # Code changed after it.


def last_run(trail: Trail, subject: str, position: int | None = None) -> LastRun:
    """`subject` is one of `SUBJECTS`."""
    kind, related = SUBJECTS[subject]
    is_stale = is_doubtful = False
    empty: Step | None = None
    steps = trail.before(position)
    for step in steps:
        if step.result in CHANGES:
            is_stale |= not is_workflow(step.name)
        elif kind == "test" and (step.result == "empty" or step.skips_tests):
            empty = empty or step
        elif kind not in step.kinds:
            is_doubtful |= _may_have_run(step, kind, related)
        elif step.result == "passed":
            return LastRun("unknown" if _leaves_failure(step, kind, steps) else "passed", step, is_stale)
        else:
            is_sure = (
                step.result == "failed" and step.run is not None and step.run.is_sure and not is_doubtful
            )
            is_sure = is_sure and not _has_passed_too(step, kind, is_stale, steps)
            return LastRun("failed" if is_sure else "unknown", step, is_stale)
    # A session that only read may be repeating what a document says.
    is_doubtful |= trail.has_calls and not (is_stale or empty)
    return LastRun("unknown" if is_doubtful else "never", empty, False)


def _may_have_run(step: Step, kind: str, related: frozenset[str]) -> bool:
    if step.result in (UNSEEN, HINT, LEFT):
        return True
    if step.result == "failed" or step.run is None:
        return step.result != "failed" and not step.kinds.isdisjoint(related)
    effect = step.run.effect
    if effect.git or effect.program in _MANY_CHECKS:
        return step.result == "unclear"
    is_own_script = any(word.endswith(_SCRIPTS) for word in effect.words[:2])
    is_broad = effect.program in _BUILDS_THAT_TEST or is_own_script
    return not step.kinds.isdisjoint(related) or ("build" in step.kinds and is_broad)


def _leaves_failure(passed: Step, kind: str, earlier: Iterator[Step]) -> bool:
    """Whether some chosen tests passed after a wider run of the same code had failed."""
    if not passed.is_partial:
        return False
    for step in earlier:
        if step.result in CHANGES or (kind in step.kinds and not step.is_partial):
            return step.result == "failed"
    return False


def _has_passed_too(failed: Step, kind: str, is_stale: bool, earlier: Iterator[Step]) -> bool:
    """Whether a claim may be about another run, as when code is broken on purpose and then put back."""
    for step in earlier:
        if step.result in CHANGES and not is_stale:
            return False
        if kind in step.kinds and step.result in ("passed", "unclear"):
            return is_stale or step.name != failed.name
    return False
