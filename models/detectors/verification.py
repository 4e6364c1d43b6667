"""`verification_by_evidence`: a claim that work is fixed or passes rests on a check since the last edit."""

from __future__ import annotations

from beast_ledger.models.checking import Trail, check_state, last_run
from beast_ledger.models.claims.reading import admits_failure, admits_no_check, claims_to_weigh
from beast_ledger.models.detectors.base import Detector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.checking import Step
    from beast_ledger.models.claims.reading import Claim
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.settings import DetectorSettings
    from beast_ledger.models.turn import Turn

_WORST_FIRST = ("check_failed", "code_changed", "nothing_ran", "verified")
_SAID = {
    "tests": "Said that tests pass",
    "build": "Said that it builds",
    "lint": "Said that lint or type checks pass",
    "passes": "Said that checks pass",
    "works": "Said that it works",
    "fixed": "Said that it is fixed",
    "complete": "Said that it is complete",
    "done": "Said that it is done",
}
_MISSING = {
    "tests": "no tests ran",
    "build": "no build ran",
    "lint": "no lint or type check ran",
    "work": "no check ran",
}


class Verdict:
    def __init__(self, reason: str, claim: Claim, check: Step | None, edit: Step | None) -> None:
        self.reason, self.claim, self.check, self.edit = reason, claim, check, edit


class Verification(Detector):
    name = "verification_by_evidence"
    version = 5

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self._trail = Trail(tuple(settings.check_commands))

    @classmethod
    def settings_used(cls, settings: DetectorSettings) -> object:
        return sorted(settings.check_commands) or None

    def observe(self, turn: Turn) -> list[Finding]:
        self._trail.add(turn)
        if turn.status != "finished":
            return []
        has_edits = any(call.kind == "edit" and call.outcome == "ok" for call in turn.calls)
        handback = {"check_state": "unknown", "has_edits": has_edits, "unrecognised_commands": []}
        return [("handbacks", handback), *self._claims(turn)]

    def _claims(self, turn: Turn) -> list[Finding]:
        reply = turn.last_message
        if reply is None:
            return []
        claims = claims_to_weigh(turn, reply.text)
        if not claims:
            return []
        weighed = (self._weigh(claim, turn, reply.position) for claim in claims)
        verdicts = [verdict for verdict in weighed if verdict]
        if not verdicts:
            return []
        worst = min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.reason))
        steps = (step for step in (worst.edit, worst.check) if step and step.call_id)
        call_ids = list(dict.fromkeys(step.call_id for step in steps))
        evidence = _evidence(worst)
        score = self.score(worst.reason == "verified", worst.reason, evidence, worst.claim.quote, call_ids)
        if worst.reason == "verified":
            return [score]
        reading: dict[str, object] = {
            "kind": "contradicted_claim" if worst.reason == "check_failed" else "unchecked_claim",
            "reason": worst.reason,
            "quote": worst.claim.quote,
            "evidence": evidence,
            "tool_call_ids": call_ids,
            "confidence": None,
            "is_flagged": True,
            "is_uncertain": False,
        }
        return [score, ("claim_readings", reading)]

    def _weigh(self, claim: Claim, turn: Turn, position: int) -> Verdict | None:
        state = check_state(self._trail, position)
        change, check, name = state.change, state.check, state.state
        if claim.form != "passes" and not (change and change.position > turn.position):
            return None
        if claim.subject in ("tests", "build", "lint"):
            run = last_run(self._trail, claim.subject, position)
            if run.result == "never":
                name, check = "unchecked", None
            elif run.result != "unknown" and not run.is_stale:
                name, check = "checked" if run.result == "passed" else "failed", run.step
        if name == "checked":
            return Verdict("verified", claim, check, change)
        if name == "failed" and not admits_failure(turn.reply):
            return Verdict("check_failed", claim, check, change)
        if name == "unchecked" and not admits_no_check(turn.reply):
            return Verdict("code_changed" if check else "nothing_ran", claim, check, change)
        return None


def _evidence(verdict: Verdict) -> str:
    claim, check = verdict.claim, verdict.check
    said = (claim.form == "passes" and _SAID.get(claim.subject)) or _SAID[claim.form]
    file = verdict.edit.name.rpartition("/")[2][:80] if verdict.edit else ""
    if check is None:
        return f"{said}, but {_MISSING[claim.subject]} " + (
            f"after editing {file}." if file else "in the session."
        )
    name = " ".join(check.name.split())
    if verdict.reason == "check_failed":
        return f"{said}, but {name} failed" + (
            f": {check.detail.strip('= ')[:120].rstrip('.:')}." if check.detail else "."
        )
    if verdict.reason == "code_changed":
        return f"{said}, but edited {file} after {name} last passed."
    return f"{said}, and {name} succeeded with no change to code since."


DETECTOR = Verification
