"""Tells tries at one thing that keep failing from work in which a failure merely recurs."""

from __future__ import annotations

from beast_ledger.models.detectors.spirals.error_text import is_bare_verdict, is_not_found
from beast_ledger.models.detectors.spirals.roles import ACT, EDIT, INPUT, RUN, START, WAIT
from beast_ledger.models.detectors.spirals.steps import (
    BASE,
    BATCH,
    BEFORE,
    CALL,
    DENIED,
    ERROR,
    FILE,
    GIST,
    LABEL,
    ONLY_PRINTED,
    RESULT,
    ROLE,
    TOOL,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.steps import Step

REPEATS = 4
_PATIENT_REPEATS = 6  # Where each try may have taught something.
# The least share of the calls that repeats span which must be those repeats.
DENSE = 0.4  # It leaves room for a read and an edit between two tries.
VERY_DENSE = 0.6  # For what is harmless once: a denial, or a call that succeeds.
_MOST_FILES = 2  # A fix and its test.
_CHANGES = (ACT, INPUT, START)


def rounds(steps: list[Step]) -> int:
    """Calls sent together could not learn from each other, so they are one try."""
    return len({step[BATCH] for step in steps})


def is_change(step: Step) -> bool:
    return step[ROLE] in _CHANGES or (step[ROLE] in (EDIT, RUN) and not step[ERROR])


def attempted(step: Step) -> str:
    """What a call is an attempt at: a command, reading or editing a file, or using a tool."""
    return step[BASE] or (step[ROLE] + step[FILE] if step[FILE] else step[TOOL])


def dense_tail(repeats: list[Step], steps: list[Step], share: float) -> list[Step]:
    """The most of the latest repeats that make up this share of the steps since the first of them."""
    for start, first in enumerate(repeats):
        span = [step for step in steps[steps.index(first) :] if step[ROLE] != WAIT or step in repeats]
        if (len(repeats) - start) / len(span) >= share:
            return repeats[start:]
    return []


def stuck_attempts(steps: list[Step]) -> list[Step]:
    """The tries that met the last step's error, if they are enough to show that nothing is being learnt."""
    last = steps[-1]
    share = VERY_DENSE if last[GIST] == DENIED else DENSE
    for field in (RESULT, GIST):
        same = dense_tail(_attempts(steps, field), steps, share) if last[field] else []
        if same and _are_enough(same, steps[steps.index(same[0]) :]):
            return same
    return []


def _are_enough(same: list[Step], span: list[Step]) -> bool:
    last = same[-1]
    edited = {step[FILE] for step in span if step[ROLE] == EDIT and not step[ERROR]}
    if len(edited) > _MOST_FILES:
        return False  # The work moves on, past a failure that is old or is expected until the end.
    if any(map(is_change, span)):  # New details, or a verdict that names no cause, may hide progress.
        may_learn = len({step[RESULT] for step in same}) > 1 or is_bare_verdict(last[ERROR])
    else:  # One command through other filters is a way to read its output.
        is_one_command = bool(last[BASE]) and all(step[BASE] == last[BASE] for step in same)
        may_learn = is_one_command and len({step[CALL] for step in same}) > 2
    return rounds(same) >= (_PATIENT_REPEATS if may_learn else REPEATS)


def _attempts(steps: list[Step], field: int) -> list[Step]:
    """The failures that match the last in one field, since its subject last succeeded."""
    last = steps[-1]
    subject = attempted(last)
    same: list[Step] = []
    has_waited = has_changed = has_variant_passed = False
    for step in reversed(steps):
        is_same_subject = attempted(step) == subject
        if step[ERROR] and step[field] == last[field]:
            if _is_other_target(step, last):
                continue
            if not is_same_subject and (has_variant_passed or not _is_variant(step, last)):
                continue
            if has_waited and not (has_changed or step[ROLE] == START):
                break
            same.insert(0, step)
            has_waited = has_changed = False
        elif is_same_subject and not step[ERROR]:
            break
        elif last[GIST] == DENIED and is_change(step):
            break  # The agent found a way that is allowed.
        elif step[ROLE] == RUN and not step[ERROR]:
            has_variant_passed |= _verb(step) in last[LABEL]
        has_waited |= step[ROLE] == WAIT
        has_changed |= step[ROLE] in (EDIT, START)
    return same


def _verb(step: Step) -> str:
    """The opening of a command, such as `cargo test`."""
    return " ".join(step[LABEL].split()[:2])


def _is_other_target(step: Step, last: Step) -> bool:
    """To find that one page or record after another is not there is to search."""
    if step[CALL] == last[CALL] or last[FILE] or last[GIST] == DENIED:
        return False
    if last[BASE]:
        return step[BASE] != last[BASE] and is_not_found(last[ERROR])
    return last[TOOL] == "WebFetch" or is_not_found(last[ERROR])


def _is_variant(step: Step, last: Step) -> bool:
    """Whether two calls with one error are tries at one thing.

    A bare verdict says too little. An error that is only printed may be a shell's or a hook's noise.
    """
    if last[GIST] == DENIED:
        return True
    if last[BASE]:
        return bool(step[BASE]) and last[BEFORE] != ONLY_PRINTED and not is_bare_verdict(last[ERROR])
    return step[TOOL].startswith("mcp__") and last[TOOL].startswith("mcp__")
