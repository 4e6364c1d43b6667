"""What the last runs say: failures, unchecked code, and what cannot be told."""

from collections.abc import Iterator
from dataclasses import replace

from beast_ledger.models.detectors.claims.reading import Reply
from beast_ledger.models.reading.checking import Step
from beast_ledger.models.reading.checking.code import is_source
from beast_ledger.models.reading.checking.step import CHANGES, MERGED
from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.receipt.case import Case, listed_paths
from beast_ledger.models.receipt.checks import KINDS, last_check
from beast_ledger.models.receipt.model import Finding
from beast_ledger.models.receipt.outside import is_checkable
from beast_ledger.models.transcript.excerpts import one_line

_DECISIVE = ("passed", "failed")


def list_checks(case: Case) -> None:
    own = {run.kind: run for run in case.known.own_runs}
    for kind in KINDS:
        if kind in own and own[kind].result in _DECISIVE:
            case.receipt.checks.append(own[kind])
        elif step := case.checks.last(kind):
            changed = [*case.paths_of(case.checks.changes_after(step)), *case.outside(step)]
            case.receipt.checks.append(last_check(kind, step, changed))


def of_own_runs(case: Case) -> Iterator[Finding]:
    runs, last = case.known.own_runs, case.known.acts[-1]
    for run in runs:
        if run.result not in _DECISIVE:
            what = "ran no test" if run.result == "empty" else "could not start"
            case.receipt.unknown.append(f"`{run.command}` {what} when you ran it.")
    if failed := [f"`{run.command}`" for run in runs if run.result == "failed"]:
        evidence = f"{' and '.join(failed)} failed under --run."
        yield Finding("failed_check", evidence, last.session.id, last.turn.id, None, is_exact=True)


def of_failures(case: Case) -> Iterator[Finding]:
    rerun = {run.kind for run in case.known.own_runs if run.result in _DECISIVE}
    standing = case.checks.deciding if case.checks.state == "failed" else None
    steps = {case.checks.last(kind): kind for kind in reversed(KINDS)}
    for step in dict.fromkeys(filter(None, [standing, *steps])):
        kind = steps.get(step) or next((name for name in KINDS if step.kinds & set(KINDS[name])), "")
        if (
            step.result != "failed"
            or kind in rerun
            or (case.is_settled and not kind)
            or not case.checks.change
        ):
            continue
        what = f"{step.name} failed" + f" ({one_line(step.detail, 80)})" * bool(step.detail)
        if excuse := case.checks.excuse(step):
            case.receipt.unknown.append(f"{what}, but {excuse}.")
        elif step is standing:
            yield case.finding_at(step, "failed_check", f"{what}, and nothing has made up for it.")
        elif step.run and step.run.is_sure and not _is_owned_up(case, step):
            yield case.finding_at(step, "unmentioned_failure", f"{what}. It was not run again, or mentioned.")


def _is_owned_up(case: Case, step: Step) -> bool:
    later = (turn.last_message for _, turn in case.turns)
    return any(each and each.position > step.position and Reply(each.text).admits_failure() for each in later)


def of_the_state(case: Case) -> Iterator[Finding]:
    state, change, unknown = case.checks.state, case.checks.change, case.receipt.unknown
    if case.is_settled or (case.known.tree and not any(map(is_checkable, case.diff))):
        return
    passed = next(
        (step for step in case.checks.steps if step.result == "passed" and step.kinds - {"lint"}), None
    )
    if state == "unchecked" and change:
        yield from _of_unchecked(case, change, passed)
    elif state == "unknown":
        lead = f": see {case.checks.deciding.name}" if case.checks.deciding else ""
        unknown.append(f"The record cannot tell whether the last change was checked{lead}.")
    if passed and case.known.tree:
        if paths := case.outside(passed):
            unknown.append(
                f"{listed_paths(paths)} changed after {passed.name} last passed, by hand or by another tool."
            )
        for merge in case.known.tree.merges_after(passed.position / 1e6)[:1]:
            unknown.append(
                f"A {merge.verb} changed {listed_paths(merge.paths)} after {passed.name} last passed."
            )
    elif case.known.tree and state == "no_code":
        paths = list(filter(is_checkable, case.diff))
        unknown.append(f"{listed_paths(paths)} changed outside the record, and no check has passed.")


def _is_left_as_it_was(case: Case, change: Step) -> bool:
    """Whether nothing after an edit, on any branch, was a check or moved the tree."""
    sessions = {act.session.id: act.session for act in case.known.acts}.values()
    later = (
        call
        for each in sessions
        for turn in each.turns
        for call in turn.calls
        if call.position >= change.position
    )
    effects = (effect for call in later if call.kind == "shell" for effect in effects_of_call(call))
    return not any(each.kinds - {"lint"} or each.git not in ("", "commit", "push") for each in effects)


def _of_unchecked(case: Case, change: Step, passed: Step | None) -> Iterator[Finding]:
    changes = (
        case.checks.changes_after(passed)
        if passed
        else [each for each in case.checks.steps if each.result in CHANGES]
    )
    edits = [act.edits if (act := case.by_id.get(each.call_id)) else [] for each in changes]
    if passed and all(own and all(edit.is_to_comments for edit in own) for own in edits):
        return
    paths = [path for path in case.paths_of(changes) if path in case.diff]
    what = f"{listed_paths(paths)} changed" if paths else f"{change.name} changed the code"
    what += f" after {passed.name} last passed." if passed else ", and no check has passed."
    # No local check need bear on settings, a workflow or another tool's files.
    is_program = any(is_source(path, "") and path[0] != "." for path in paths)
    if not (is_program or any(each.result == MERGED for each in changes)):
        case.receipt.unknown += [what] * bool(paths or "*" in "".join(change.paths))
    elif case.known.has_checks:
        usual = case.known.usual_check
        finding = case.finding_at(change, "unchecked_code", what + f" Run `{usual}`." * bool(usual))
        is_exact = bool(paths) and (case.known.tree is not None or _is_left_as_it_was(case, change))
        yield replace(finding, path=next(iter(paths), None), is_exact=is_exact)
    else:
        case.receipt.unknown.append(f"{what} We know of no check in this project.")
