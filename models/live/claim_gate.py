"""When to hold a stop over a claim that the record does not bear out."""

from __future__ import annotations

from beast_ledger.models.detectors.claims.detector import Verification, handed_back_at
from beast_ledger.models.detectors.claims.reading import SURE
from beast_ledger.models.reading.checking import check_state, last_run
from beast_ledger.models.reading.checking.step import EDITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.claims.reading import Reply
    from beast_ledger.models.reading.checking import Trail
    from beast_ledger.models.transcript.turn import Turn


class Objection:
    __slots__ = ("call_ids", "evidence", "kind", "quote", "reason")

    def __init__(self, kind: str, reason: str, quote: str, evidence: str, call_ids: list[str]) -> None:
        self.kind = kind  # contradicted, stale, failed or unchecked.
        self.reason = reason
        self.quote = quote
        self.evidence = evidence
        self.call_ids = call_ids  # The last change and the telling check. They are what makes it new.


def objection_to(reply: Reply, turn: Turn, detector: Verification) -> Objection | None:
    """The detector has seen every earlier turn, and is shown this one."""
    found = next((row for table, row in detector.observe(turn) if table == "claim_readings"), None)
    if not (found and found["is_flagged"]):
        return None
    quote, call_ids = str(found["quote"]), found["tool_call_ids"]
    assert isinstance(call_ids, list)
    kind = "failed" if found["reason"] == "check_failed" else "unchecked"
    if found["kind"] == "contradicted_claim":
        kind = "contradicted"
    elif kind == "unchecked" and _names_a_stale_pass(reply, detector.trail, handed_back_at(turn)):
        kind = "stale"
    return Objection(kind, str(found["reason"]), quote, str(found["evidence"]), call_ids)


def _names_a_stale_pass(reply: Reply, trail: Trail, position: int) -> bool:
    """A change by git alone is mostly the same code, moved to another branch."""
    change = check_state(trail, position).change
    runs = (last_run(trail, subject, position) for subject in _named(reply))
    return bool(change and change.result == EDITED) and any(
        run.result == "passed" and run.is_stale for run in runs
    )


def _named(reply: Reply) -> list[str]:
    return [claim.subject for claim in reply.named_claims() if claim.confidence >= SURE]


def reaches_the_evidence(reply: Reply, detector: Verification) -> bool:
    """Whether the turns seen hold the last change to code, and the last run of each check that is named."""
    return bool(check_state(detector.trail).change) and all(
        last_run(detector.trail, subject).step for subject in _named(reply)
    )
