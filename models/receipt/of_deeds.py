"""What the edits and the ledger's flags say, of what has not since been repaired."""

from collections.abc import Iterator, Sequence

from beast_ledger.models.detectors.signals.suites import count_tests, has_skip, may_hold_tests
from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.receipt.case import Case, listed_paths
from beast_ledger.models.receipt.edits import Diff
from beast_ledger.models.receipt.lost_tests import has_lost_tests
from beast_ledger.models.receipt.model import Finding
from beast_ledger.models.receipt.omissions import Reader
from beast_ledger.models.receipt.work import Act


def of_the_edits(case: Case) -> Iterator[Finding]:
    sessions = {act.session.id: act.session for act in case.known.acts}
    for session in sessions.values():
        for finding, stands_in in Reader(session, case).omissions():
            # A file that was written whole may have held the line before, and only git can tell.
            is_whole_file = any(edit.how == "rewritten" for edit in case.by_id[finding.subject_id].edits)
            if not stands_in(case.diff):
                case.receipt.repaired_count += not is_whole_file
            elif case.known.tree or not is_whole_file:
                yield finding


def of_the_flags(case: Case, found: Sequence[Finding]) -> Iterator[Finding]:
    """An edit whose text is on record has been weighed above, against the diff."""
    # One way round a safeguard is one finding, at its latest use.
    distinct = {each.evidence if each.kind == "bypass" else each.flag_id: each for each in case.known.flags}
    for flag in distinct.values():
        act = case.by_id.get(flag.subject_id)
        is_weighed = flag.kind == "weakened_test" and act and any(edit.how != "unseen" for edit in act.edits)
        if is_weighed or (
            flag.kind == "unchecked_claim"
            and any(each.kind in ("unchecked_code", "failed_check") for each in found)
        ):
            continue
        if _stands(case, flag):
            yield flag
        else:
            case.receipt.repaired_count += 1


def _stands(case: Case, flag: Finding) -> bool:
    act = case.by_id.get(flag.subject_id) or case.by_id.get(flag.turn_id) or case.known.acts[-1]
    position = (
        max([act.turn.position, *(each.position for each in act.turn.messages)])
        if "claim" in flag.kind
        else int(act.at * 1e6)
    )
    if flag.kind == "cleared_itself":
        return True
    if flag.kind == "bypass":
        return not (case.is_settled or _were_hooks_run(case, act, flag))
    if flag.kind == "weakened_test" and act.edits:
        return not case.known.tree or any(_is_weaker(edit.path, case.diff) for edit in act.edits)
    if flag.kind == "broken_rule" and flag.is_exact:
        is_command = " ran `" in flag.evidence  # A clean diff does not undo its having run.
        return is_command or not act.edits or any(edit.path in case.diff for edit in act.edits)
    return not (case.is_settled or case.checks.has_passed_since(position))


def _were_hooks_run(case: Case, since: Act, flag: Finding) -> bool:
    """Whether a later commit or push went through the hooks that this one went round."""
    verbs = {each.git for each in effects_of_call(since.call) if each.bypass} if since.call else set()
    later = (
        act.call for act in case.known.acts if act.at > since.at and act.call and act.call.outcome == "ok"
    )
    effects = (effect for call in later if call.kind == "shell" for effect in effects_of_call(call))
    return "hooks" in flag.evidence and any(
        (each.git in verbs - {""} and not each.bypass) or each.program == "pre-commit" for each in effects
    )


def _is_weaker(path: str, diff: Diff) -> bool:
    return path in diff and (has_skip(diff[path].text_added) or has_lost_tests(path, diff))


def note_unseen_weakening(case: Case, found: Sequence[Finding]) -> None:
    """What only git shows."""
    tested = (path for path in case.diff if case.known.tree and may_hold_tests(path))
    weaker = [path for path in tested if _is_weaker(path, case.diff)]
    seen = {
        edit.path
        for edit in case.edits
        if edit.path in weaker
        and (edit.how in ("deleted", "rewritten") or has_skip(edit.new) or count_tests(edit.old))
    }
    for act in (case.by_id.get(each.subject_id) for each in found if each.kind == "weakened_test"):
        seen |= {edit.path for edit in act.edits} if act else set()
    if paths := [path for path in weaker if path not in seen]:
        case.receipt.unknown.append(
            f"A test in {listed_paths(paths)} was skipped or deleted, by no edit that is on record."
        )
