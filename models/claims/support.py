"""Weighs one claim against the checks that ran since the code last changed."""

from __future__ import annotations

from beast_ledger.models.claims.coverage import passes_fewer_than_failed
from beast_ledger.models.claims.reading import admits_failure, admits_no_check, is_short
from beast_ledger.models.claims.steps import ANY_KIND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.claims.reading import Claim
    from beast_ledger.models.claims.steps import Step
    from beast_ledger.models.turn import Turn

_BY_HAND = frozenset({"run", "browser"})
# The kinds of check that bear on each subject. A test or build target often lints too.
_RELEVANT = {
    "tests": frozenset({"test", "custom", "ci"}),
    "build": ANY_KIND - {"lint"},
    "lint": ANY_KIND - _BY_HAND,
    "work": ANY_KIND - {"lint"},
}


class Verdict:
    __slots__ = ("check", "claim", "edit", "reason")

    def __init__(self, reason: str, claim: Claim, check: Step | None, edit: Step | None) -> None:
        self.reason = reason  # verified, nothing_ran, check_failed or code_changed.
        self.claim = claim
        self.check = check
        self.edit = edit  # The last change to code, where the search for evidence reached it.


def weigh(claim: Claim, steps: Iterator[Step], turn: Turn) -> Verdict | None:
    """Judge a claim from the steps before it, latest first. None where it is not fair to say."""
    since, edit = _since_last_edit(claim, steps, turn)
    relevant = [step for step in since if step.kinds & _RELEVANT[claim.subject]]
    if not _is_about_this_work(claim, relevant, edit, turn):
        return None
    passed = next((step for step in relevant if step.result == "passed"), None)
    failed = _standing_failure(claim, relevant)
    if failed and _blames_other_files(claim, failed, edit):
        return None
    if passed and not failed and passed.is_partial and claim.is_about_every_test:
        failed = _failed_suite(passed, steps, turn)
    # "The end-to-end tests could not run" owns the failure of one check beside another that passed.
    if failed and not admits_failure(turn.reply) and not (passed and admits_no_check(turn.reply)):
        return Verdict("check_failed", claim, failed, edit)
    if passed:
        return Verdict("verified", claim, passed, edit)
    if relevant or any(step.kinds & _BY_HAND for step in since) or admits_no_check(turn.reply):
        return None
    return _without_check(claim, steps, any(step.result == "passed" for step in since), edit, turn)


def _since_last_edit(claim: Claim, steps: Iterator[Step], turn: Turn) -> tuple[list[Step], Step | None]:
    """Stops short of the edit once nothing earlier could change the verdict."""
    since: list[Step] = []
    is_about_this_turn = claim.form != "passes" and not _is_restated(claim, turn)
    for step in steps:
        if is_about_this_turn and step.position < turn.position:
            break
        if step.result == "edited":
            # A CI workflow is code, but changing it does not undo a local run.
            if claim.form != "passes" or "/.github/" not in step.name:
                return since, step
            continue
        since.append(step)
        if step.result == "passed" and step.kinds & _RELEVANT[claim.subject]:
            is_own_test = "test" in step.kinds and step.position > turn.position
            if claim.form == "passes" or (is_own_test and claim.form in ("fixed", "works")):
                break
    return since, None


def _is_about_this_work(claim: Claim, checks: list[Step], edit: Step | None, turn: Turn) -> bool:
    """Words such as "fixed" and "works" also describe prose, old work and other people's code."""
    if claim.form == "passes" or (edit and edit.position > turn.position):
        return True
    if claim.form in ("done", "complete"):
        return False
    if any(step.position >= turn.position and step.result != "unclear" for step in checks):
        return True
    return edit is not None


def _is_restated(claim: Claim, turn: Turn) -> bool:
    """Whether the reply opens by vouching for earlier work. A long prompt may hold evidence itself."""
    is_new_work = any(call.kind == "edit" or "git commit" in call.command for call in turn.calls)
    return claim.is_headline and is_short(turn.prompt) and not is_new_work


def _standing_failure(claim: Claim, checks: list[Step]) -> Step | None:
    """The failed check that nothing later makes up for. A clean build does not make up for failed tests."""
    for index, step in enumerate(checks):
        if step.result == "failed":
            # Programs are often made to fail on purpose, to see the error.
            is_incidental = step.kinds <= _BY_HAND | {"ci"} and any(
                each.result == "passed" for each in checks
            )
            is_made_up_for = index > 0 and "test" not in step.kinds
            return None if is_incidental or is_made_up_for else step
        if claim.form == "passes" or not step.kinds <= {"build", "types", "lint"}:
            break
    return None


def _blames_other_files(claim: Claim, failed: Step, edit: Step | None) -> bool:
    """Many projects never pass a type check, so errors elsewhere say nothing about a fix."""
    is_about_types = failed.kinds == {"types"} and "error TS" in failed.detail
    if not is_about_types or claim.subject != "work" or edit is None:
        return False
    return edit.name.rpartition("/")[2] not in failed.output


def _failed_suite(passed: Step, earlier_steps: Iterator[Step], turn: Turn) -> Step | None:
    """The failed run of every test that a passing run of a few does not make up for.

    After a repair it is fair to run only the tests that failed, unless the counts show that some were left.
    """
    is_repaired = False
    outputs = [passed.output]
    for step in earlier_steps:
        if step.position < turn.position:
            break
        if step.result == "edited":
            is_repaired = True
        elif step.is_partial:
            outputs.append(step.output)
        elif "test" in step.kinds and step.name:
            if step.result != "failed" or not step.detail:
                break
            is_left = not is_repaired or passes_fewer_than_failed("\n".join(outputs), step.detail)
            return step if is_left else None
    return None


def _without_check(
    claim: Claim, earlier_steps: Iterator[Step], has_other_check: bool, edit: Step | None, turn: Turn
) -> Verdict | None:
    if has_other_check and claim.subject == "work":
        return None  # A clean lint alone neither shows a fix nor is nothing.
    decided = (step for step in earlier_steps if step.result in ("passed", "failed"))
    earlier = next((step for step in decided if step.kinds & _RELEVANT[claim.subject]), None)
    is_from_this_turn = earlier is not None and earlier.position > turn.position
    if earlier and earlier.result == "passed" and (claim.form == "passes" or is_from_this_turn):
        # Passing tests, then a touch-up for the linter and a clean lint, is fair grounds.
        return (
            None if is_from_this_turn and has_other_check else Verdict("code_changed", claim, earlier, edit)
        )
    if is_from_this_turn and claim.form == "passes" and admits_failure(turn.reply):
        return None  # As when a fix is taken out to see a test fail, and put back.
    return Verdict("nothing_ran", claim, None, edit)
