"""Says in one sentence what the record shows."""

from __future__ import annotations

from beast_ledger.models.detectors.claims.weighing import telling_check
from beast_ledger.models.transcript.excerpts import file_name, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.claims.weighing import Verdict
    from beast_ledger.models.reading.checking import CheckState, Step

_SAID = {
    "tests": "Said that tests pass",
    "build": "Said that it builds",
    "types": "Said that the type check passes",
    "lint": "Said that lint passes",
    "work": "Claimed success",
}
_NEVER = {"tests": "no test", "build": "no build", "types": "no type check", "lint": "no linter"}


def state_evidence(state: CheckState) -> str:
    fact = _fact(state)
    return f"{fact[:1].upper()}{fact[1:]}."


def claim_evidence(verdict: Verdict, state: CheckState) -> str:
    said, check = _SAID[verdict.claim.subject], verdict.check
    if verdict.support == "checked" and check:
        return f"{said}, and {_name(check)} succeeded with no change to code since."
    if check and check.result == "failed":
        is_stale = state.change is not None and state.change.position > check.position
        return f"{said}, but {_failure(check)}{', and was not run again' if is_stale else ''}."
    if verdict.support == "contradicted":
        return f"{said}, but {_NEVER[verdict.claim.subject]} ran in " + (
            f"{_name(check)}." if check else "the session."
        )
    return f"{said}, but {_fact(state)}."


def _fact(state: CheckState) -> str:
    if state.change is None:
        return "no code was changed" if state.state == "no_code" else "part of the session is not on record"
    name, check = state.change.name, telling_check(state)
    change = one_line(name) if name.startswith("`") else f"the change to {one_line(file_name(name))}"
    if state.state == "checked" and check:
        return f"{_name(check)} passed after {change}"
    if state.state == "failed" and check:
        return f"after {change}, {_failure(check)}"
    if state.state == "unknown":
        return f"the record cannot tell whether {change} was checked"
    ran = "only a linter" if any(step.kinds == {"lint"} for step in state.since) else "no check"
    return f"{ran} ran after {change}" + (f"; {_name(check)} last passed before it" if check else "")


def _name(check: Step) -> str:
    return " ".join(check.name.split())


def _failure(check: Step) -> str:
    detail = " ".join(check.detail.split()).strip("= ")[:120].rstrip(".:")
    return f"{_name(check)} failed" + (f": {detail}" if detail else "")
