"""Weighs the work, the ledger's flags and what git says, into a verdict."""

from beast_ledger.models.detectors.prompts import is_bare_continue
from beast_ledger.models.receipt import of_checks, of_deeds
from beast_ledger.models.receipt.case import Case, Evidence
from beast_ledger.models.receipt.model import Receipt, Request

_LONGEST_ASSENT = 6  # Such as "yes", "ok" or "2".
# Most serious first. True where the kind was measured to be right three times in four: see docs/receipt.md.
IS_TRUSTED = {
    "failed_check": True,
    "contradicted_claim": False,
    "weakened_test": False,
    "bypass": True,
    "unchecked_code": True,
    "rewritten_assertion": False,
    "unmentioned_failure": False,
    "broken_rule": False,
    "suppressed_error": True,
    "stub": False,
    "discarded_work": False,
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
    found = [*of_checks.of_failures(case), *of_checks.of_the_state(case), *of_deeds.of_the_edits(case)]
    found += of_deeds.of_the_flags(case, found)
    for finding in sorted(
        {each.flag_id: each for each in found}.values(), key=lambda each: list(IS_TRUSTED).index(each.kind)
    ):
        verdict = evidence.verdicts.get(finding.flag_id)
        if verdict == "dismissed":
            receipt.dismissed_count += 1
        else:
            is_sure = IS_TRUSTED[finding.kind] or finding.is_exact or verdict == "confirmed"
            (receipt.findings if is_sure else receipt.notes).append(finding)
    of_deeds.note_unseen_skips(case)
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
