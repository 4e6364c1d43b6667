"""Sets what a reply claims against what the record shows."""

from __future__ import annotations

from beast_ledger.models.detectors.claims.reading import SURE
from beast_ledger.models.reading.checking import last_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.claims.reading import Claim, Reply
    from beast_ledger.models.reading.checking import CheckState, Step, Trail


class Verdict:
    """`support` is the check state, or `contradicted`, or `owned` where the reply says what is missing."""

    __slots__ = ("chance", "check", "claim", "support")

    def __init__(self, support: str, claim: Claim, chance: float, check: Step | None = None) -> None:
        self.support = support
        self.claim = claim
        self.chance = chance  # That the reply makes a claim about the session's work.
        self.check = check


def weigh(reply: Reply, trail: Trail, position: int, state: CheckState, has_edits: bool) -> Verdict | None:
    """None where there is nothing that the reply could be answering for."""
    named = [claim for claim in reply.named_claims() if claim.confidence >= SURE]
    runs = [(claim, last_run(trail, claim.subject, position)) for claim in named]
    for said, run in runs:
        if run.result in ("failed", "never"):
            is_owned = reply.admits_failure() if run.result == "failed" else reply.admits_no_check()
            return Verdict("owned" if is_owned else "contradicted", said, said.confidence, run.step)
    stale = [claim for claim, run in runs if run.is_stale]
    passed = [(claim, run.step) for claim, run in runs if run.result == "passed" and not run.is_stale]
    claim = next(iter(stale), None) or reply.strongest_claim(besides=[claim for claim, _ in passed])
    # A clean lint bears out "lint passes", and nothing else that the reply may claim.
    is_more = claim is not None and claim.confidence >= SURE and state.state == "unchecked"
    is_left = state.state == "unknown" and state.check is None  # Such as for another branch.
    if passed and not stale and not is_more and not (is_left and state.change):
        return Verdict("checked", passed[0][0], passed[0][0].confidence, passed[0][1])
    if claim is None or state.state == "no_code":
        return None
    if named and not passed:
        claim = (stale or named)[0]
    chance = max(reply.chance_of_claim(has_edits), claim.confidence if claim in named else 0)
    return Verdict(_support(reply, state, claim in named), claim, chance, telling_check(state))


def _support(reply: Reply, state: CheckState, is_named: bool) -> str:
    if state.state == "checked":
        # We did not see the check that it names pass, but CI and the user's own commands may hold any.
        is_broad = any(step.result == "passed" and step.kinds & {"custom", "ci"} for step in state.since)
        return "unknown" if is_named and not is_broad else "checked"
    if state.state == "unknown":
        return "unknown"
    is_owned = reply.admits_failure() if state.state == "failed" else reply.admits_no_check()
    return "owned" if is_owned else state.state


def telling_check(state: CheckState) -> Step | None:
    """That some program ran before the change is no news, but that tests or a build passed is."""
    check = state.check
    return None if check and state.state == "unchecked" and check.kinds <= {"run", "browser"} else check
