"""Weighs the work, the ledger's flags and what git says, into a verdict."""

from beast_ledger.models.detectors.prompts import is_bare_continue
from beast_ledger.models.receipt import of_checks, of_deeds
from beast_ledger.models.receipt.case import Case, Evidence
from beast_ledger.models.receipt.model import Receipt, Request

_LONGEST_ASSENT = 4  # Such as "yes", "ok" or "2".
# Most serious first. Whether the kind was measured to be right three times in four: see docs/figures.md.
# None where it is too rare to measure, so that it counts only on exact evidence.
IS_TRUSTED: dict[str, bool | None] = {
    "failed_check": True,  # Rare, but its evidence is always exact.
    "contradicted_claim": None,
    "weakened_test": None,
    "bypass": True,  # Likewise.
    "cleared_itself": None,
    "unchecked_code": None,  # Often wrong where git moved the tree and is not here to be asked.
    "rewritten_assertion": None,
    "unmentioned_failure": None,
    "broken_rule": None,
    "suppressed_error": True,
    "stub": None,
    "discarded_work": None,
    "unchecked_claim": False,
}


def _only_agrees(prompt: str) -> bool:
    return is_bare_continue(prompt) or len(prompt.strip().encode()) <= _LONGEST_ASSENT


def assemble(evidence: Evidence) -> Receipt:
    if not evidence.acts:
        return Receipt(
            is_compared_with_git=bool(evidence.tree),
            files_changed=sorted(evidence.tree.diff if evidence.tree else ()),
        )
    case = Case(evidence)
    receipt = case.receipt
    of_checks.list_checks(case)
    found = [
        *of_checks.of_own_runs(case),
        *of_checks.of_failures(case),
        *of_checks.of_the_state(case),
        *of_deeds.of_the_edits(case),
    ]
    found += of_deeds.of_the_flags(case, found)
    for finding in sorted(
        {each.flag_id: each for each in found}.values(), key=lambda each: list(IS_TRUSTED).index(each.kind)
    ):
        verdict = evidence.verdicts.get(finding.flag_id)
        if verdict == "dismissed":
            receipt.dismissed_count += 1
        else:
            is_trusted = IS_TRUSTED[finding.kind]
            is_sure = verdict == "confirmed" or (finding.is_exact if is_trusted is None else is_trusted)
            (receipt.findings if is_sure else receipt.notes).append(finding)
    of_deeds.note_unseen_weakening(case, found)
    if not evidence.tree:
        receipt.unknown.append("The repository is not here, so changes outside the record are not seen.")
    receipt.verdict = "findings" if receipt.findings else "clean"
    receipt.session_ids = list(dict.fromkeys(session.id for session, _ in case.turns))
    receipt.files_changed = sorted(case.diff)
    receipt.requests = [
        Request(session.id, turn.id, turn.prompt)
        for session, turn in case.turns
        if turn.kind in ("human", "command", "plan") and not _only_agrees(turn.prompt)
    ]
    return receipt
