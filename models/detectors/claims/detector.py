"""Whether each finished turn left its code checked, and whether a claim of success rests on that."""

from __future__ import annotations

from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.claims.evidence import claim_evidence, state_evidence
from beast_ledger.models.detectors.claims.reading import Reply
from beast_ledger.models.detectors.claims.weighing import telling_check, weigh
from beast_ledger.models.reading.checking import Trail, check_state, has_edits
from beast_ledger.models.text.scorers.linear import shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.detectors.claims.weighing import Verdict
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.reading.checking import CheckState
    from beast_ledger.models.text.scorers.linear import Scorer
    from beast_ledger.models.transcript.turn import Call, Message, Turn

UNSUPPORTED = ("contradicted", "unchecked", "failed")


class Verification(Detector):
    name = "verification_by_evidence"
    version = 6

    def __init__(self, settings: DetectorSettings, scorers: Callable[[str], Scorer] = shipped) -> None:
        super().__init__(settings)
        self.trail = Trail(tuple(settings.check_commands))
        self._scorers = scorers

    @classmethod
    def settings_used(cls, settings: DetectorSettings) -> object:
        return sorted(settings.check_commands) or None

    def observe(self, turn: Turn) -> list[Finding]:
        self.trail.add(turn)
        if turn.status != "finished":
            return []
        position = handed_back_at(turn)
        state = check_state(self.trail, position)
        is_edited = has_edits(self.trail, turn)
        findings = [_handback(state, is_edited)]
        # With no code changed, a turn that only looked or talked has nothing to answer for.
        is_idle = state.state == "no_code" and self.trail.has_calls and not any(map(_may_check, turn.calls))
        if turn.reply and not is_idle:
            reply = Reply(turn.reply, self._scorers)
            if verdict := weigh(reply, self.trail, position, state, is_edited):
                findings += self._findings_of(verdict, state, turn.reply)
        return findings

    def _findings_of(self, verdict: Verdict, state: CheckState, reply: str) -> list[Finding]:
        fitted = self._scorers("claim_limits").weights
        is_claim = verdict.chance >= fitted["least chance of a claim"]
        confidence = round(verdict.chance * fitted[f"unsupported if {verdict.support}"], 3)
        is_flagged = is_claim and verdict.support in UNSUPPORTED
        is_uncertain = verdict.support != "contradicted" and confidence >= fitted["least doubt"]
        is_verified = is_claim and verdict.support == "checked"
        if not (is_flagged or is_uncertain or is_verified):
            return []
        steps = (step for step in (state.change, verdict.check) if step and step.call_id)
        call_ids = list(dict.fromkeys(step.call_id for step in steps))
        evidence, quote = claim_evidence(verdict, state), verdict.claim.quote(reply)
        if is_verified:
            return [self.score(True, "verified", evidence, quote, call_ids)]
        reason = _reason(verdict)
        reading: dict[str, object] = {
            "kind": "contradicted_claim" if verdict.support == "contradicted" else "unchecked_claim",
            "reason": reason,
            "quote": quote,
            "evidence": evidence,
            "tool_call_ids": call_ids,
            "confidence": confidence,
            "is_flagged": is_flagged,
            "is_uncertain": is_uncertain,
        }
        leak = [self.score(False, reason, evidence, quote, call_ids)] if is_flagged else []
        return [*leak, ("claim_readings", reading)]


def handed_back_at(turn: Turn) -> int:
    """Where the main thread ended. A background subagent's calls may come later."""
    own: list[Message | Call] = [*turn.messages, *turn.calls]
    return max((each.position for each in own if each.agent_id is None), default=turn.position)


def _may_check(call: Call) -> bool:
    return call.kind in ("shell", "mcp", "poll")


def _handback(state: CheckState, is_edited: bool) -> Finding:
    change, check = state.change, telling_check(state)
    return "handbacks", {
        "check_state": state.state,
        "has_edits": is_edited,
        "changed_file": change and change.name,
        "change_call_id": (change and change.call_id) or None,
        "check_command": check and check.name.strip("`"),
        "check_call_id": (check and check.call_id) or None,
        "evidence": state_evidence(state),
        "unrecognised_commands": state.unrecognised,
    }


def _reason(verdict: Verdict) -> str:
    result = verdict.check.result if verdict.check else ""
    if result == "failed":
        return "check_failed"
    return "code_changed" if result == "passed" and verdict.support != "contradicted" else "nothing_ran"


DETECTOR = Verification
