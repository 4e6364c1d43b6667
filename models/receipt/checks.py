"""The last run of each kind of check, and the failures that are the work's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from beast_ledger.models.reading.checking import Step, Trail, check_state
from beast_ledger.models.reading.checking.step import CHANGES
from beast_ledger.models.receipt.model import LastCheck
from beast_ledger.models.transcript.turn import Turn

KINDS = {"tests": ("test", "custom"), "build": ("build",), "types": ("types",), "lint": ("lint",)}
_FAILURE = re.compile(r"(?m)^.{0,200}?(?:\bFAIL(?:ED)?\b|[●✗✘✖×] |\berror\b).{0,200}")
_VARYING = re.compile(r"(?<![\w\[])[\d.]+ ?m?s?\b| - .*")


@dataclass
class Checks:
    state: str  # As in `handbacks`, but for the branch.
    steps: list[Step]  # Latest first.
    change: Step | None  # The last one to code.
    deciding: Step | None

    @classmethod
    def of(cls, turns: Sequence[Turn], check_commands: tuple[str, ...]) -> "Checks":
        trail = Trail(check_commands)
        for turn in turns:
            trail.add(turn)
        state = check_state(trail)
        return cls(state.state, list(trail.before()), state.change, state.check)

    def last(self, kind: str) -> Step | None:
        """A test run that failed to compile was also a build, until the tests are run again."""
        asked_later: set[str] = set()
        for step in self.steps:
            asked = step.run.effect.kinds if step.run else frozenset()
            is_by_the_way = asked.isdisjoint(KINDS[kind])
            if step.run and step.kinds & set(KINDS[kind]) and not (is_by_the_way and asked & asked_later):
                return step
            asked_later |= asked
        return None

    def changes_after(self, run: Step) -> list[Step]:
        return [step for step in self.steps[: self.steps.index(run)] if step.result in CHANGES]

    def has_passed_since(self, position: int) -> bool:
        return self.state == "checked" and any(
            step.result == "passed" and step.position > position and step.kinds - {"lint"}
            for step in self.steps
        )

    def excuse(self, failed: Step) -> str | None:
        """Why a failure is not the work's, if it is not."""
        same = [step for step in self.steps if step.kinds & failed.kinds and step is not failed]
        edits = [step.position for step in self.steps if step.result in CHANGES]
        for other in same:
            low, high = sorted((other.position, failed.position))
            if (
                other.result == "passed"
                and other.name == failed.name
                and not any(low <= at <= high for at in edits)
            ):
                return "it both passed and failed on the same code, so it may be flaky"
            is_before_the_work = other.result == "failed" and other.position < min(edits, default=0)
            if is_before_the_work and _fails_alike(other, failed):
                return "it failed in the same way before the work began"
        return None


def _fails_alike(before: Step, now: Step) -> bool:
    old, new = ({_VARYING.sub("", line) for line in _FAILURE.findall(step.output)} for step in (before, now))
    counts = [step.run.counts[1] if step.run and step.run.counts else 0 for step in (before, now)]
    return counts[1] <= counts[0] and (new <= old if new else counts[1] > 0)


def last_check(kind: str, step: Step, changed_after: list[str]) -> LastCheck:
    passed, failed, skipped = (step.run and step.run.counts) or (None, None, None)
    command = (
        " ".join(step.run.effect.forms[0])
        if step.run and step.kinds & step.run.effect.kinds
        else step.name.strip("`")
    )
    return LastCheck(
        kind,
        command[:300],
        step.result,
        passed,
        failed,
        skipped,
        step.is_partial,
        changed_after,
        tool_call_id=step.call_id or None,
    )
