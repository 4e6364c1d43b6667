"""The shapes that a spiral takes in an agent's latest calls."""

from __future__ import annotations

from beast_ledger.models.detectors.spirals.attempts import (
    DENSE,
    REPEATS,
    VERY_DENSE,
    dense_tail,
    is_change,
    rounds,
    stuck_attempts,
)
from beast_ledger.models.detectors.spirals.roles import ACT, EDIT, INPUT, LOOK, RUN, START, USER, WAIT
from beast_ledger.models.detectors.spirals.steps import (
    AFTER,
    BASE,
    BEFORE,
    CALL,
    DENIED,
    ERROR,
    FILE,
    GIST,
    ID,
    LABEL,
    PROMPT,
    RESULT,
    ROLE,
    TOOL,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.steps import Step

_ROUNDS = 3
_LONGEST_CYCLE = 5
_CHECK_WORDS = ("test", "spec", "build", "check", "lint", "compile", "tsc", "clippy", "vet", "make", "health")
_DELEGATES = ("Agent", "Task", "SendMessage", "Monitor", "Workflow")
_REMEDIES = ("install", "clean", "clear", "cache", "restart", "reload", "kill")


class Alert:
    __slots__ = ("call_ids", "error", "kind", "reason", "summary")

    def __init__(self, kind: str, summary: str, steps: list[Step], error: str = "") -> None:
        self.kind = kind
        self.summary = summary  # Names the agent's own calls, and holds no tool output. No full stop.
        self.error = error  # A line of tool output, or "".
        self.reason = f"{summary}: {error}" if error else f"{summary}."
        self.call_ids = [step[ID] for step in steps]


def since_user(steps: list[Step]) -> list[Step]:
    """What the user asks for again is not the agent repeating itself."""
    prompt = steps[-1][PROMPT]
    for index in range(len(steps) - 1, -1, -1):
        if steps[index][PROMPT] != prompt or steps[index][ROLE] == USER:
            return steps[index + 1 :]
    return steps


def find_pattern(steps: list[Step]) -> Alert | None:
    last = steps[-1]
    if not (last[ERROR] or _has_recurred(last, steps)):
        return None
    own = since_user(steps)
    for find in (_repeated_call, _edit_undone, _cycle, _same_error, _rereading, _no_effect):
        if (alert := find(own)) and not _may_be_waiting(steps, alert):
            return alert
    return None


def _has_recurred(last: Step, steps: list[Step]) -> bool:
    """A quick test that most calls fail: every pattern without an error needs an earlier call like this."""
    if last[ROLE] == EDIT:
        field, fewest = AFTER, 2
    else:
        field, fewest = FILE if last[FILE] else BASE if last[BASE] else CALL, _ROUNDS
    mark = last[field]
    return len([step for step in steps if step[field] == mark]) >= fewest


def _may_be_waiting(steps: list[Step], alert: Alert) -> bool:
    """With a job or a subagent started before them, calls that succeed may be polls for its work."""
    if alert.error or alert.kind not in ("repeated_call", "cycle", "rereading"):
        return False
    first = [step[ID] for step in steps].index(alert.call_ids[0])
    return any(step[ROLE] in (START, WAIT) or step[TOOL] in _DELEGATES for step in steps[:first])


def error_of(steps: list[Step]) -> str:
    return next((step[ERROR] for step in reversed(steps) if step[ERROR]), "")


def _repeated_call(steps: list[Step]) -> Alert | None:
    """The same call and result, with nothing between that could have changed the result."""
    last = steps[-1]
    if last[ROLE] in (WAIT, INPUT) or (last[FILE] and last[ROLE] == LOOK and not last[ERROR]):
        return None
    same: list[Step] = []
    for step in reversed(steps):
        if step[CALL] == last[CALL]:
            if step[RESULT] != last[RESULT]:
                break
            same.insert(0, step)
        elif step[ROLE] == WAIT or is_change(step):
            break
    same = dense_tail(same, steps, DENSE if last[ERROR] else VERY_DENSE)
    if rounds(same) < REPEATS:
        return None
    summary = f"`{last[LABEL]}` ran {len(same)} times with the same {'error' if last[ERROR] else 'result'}"
    return Alert("repeated_call", summary, same, last[ERROR])


def _cycle(steps: list[Step]) -> Alert | None:
    if [step[CALL] for step in steps].count(steps[-1][CALL]) < _ROUNDS:
        return None
    marks = [step[CALL] + step[RESULT] for step in steps]
    for length in range(2, min(_LONGEST_CYCLE, len(steps) // _ROUNDS) + 1):
        lap, involved = marks[-length:], steps[-length * _ROUNDS :]
        if marks[-length * _ROUNDS :] != lap * _ROUNDS or len(set(lap)) == 1 or rounds(involved) < _ROUNDS:
            continue
        if not _is_stuck_lap(steps[-length:]):
            continue
        names = " then ".join(f"`{step[LABEL]}`" for step in steps[-length:][:_ROUNDS])
        summary = f"A cycle of {length} calls, {names}, ran {_ROUNDS} times with the same results"
        return Alert("cycle", summary, involved, error_of(involved))
    return None


def _is_stuck_lap(lap: list[Step]) -> bool:
    """Waits repeat by design, unless they follow a restart. So do clicks, unless the page is seen to stay."""
    roles = {step[ROLE] for step in lap}
    if WAIT in roles and START not in roles:
        return False
    return INPUT not in roles or LOOK in roles or any(step[ERROR] for step in lap)


def _same_error(steps: list[Step]) -> Alert | None:
    """One error, however the agent tries to get round it."""
    last = steps[-1]
    same = stuck_attempts(steps) if last[ERROR] else []
    if not same:
        return None
    if last[GIST] == DENIED:
        summary = f"{len(same)} calls were denied, the last being `{last[LABEL]}`"
    elif last[ROLE] == EDIT and len({step[RESULT] for step in same}) > 1:
        summary = f"`{last[LABEL]}` failed in {len(same)} attempts"
    else:
        summary = f"`{last[LABEL]}` met the same error in {len(same)} attempts"
    return Alert("same_error", summary, same, last[ERROR])


def _edit_undone(steps: list[Step]) -> Alert | None:
    last = steps[-1]
    if last[ROLE] != EDIT or last[ERROR] or last[BEFORE] == last[AFTER]:
        return None
    edits = [step for step in steps if step[FILE] == last[FILE] and step[ROLE] == EDIT and not step[ERROR]]
    flips = [last]
    for step in reversed(edits[:-1]):
        if last[BEFORE]:
            is_flip = (step[BEFORE], step[AFTER]) == (flips[0][AFTER], flips[0][BEFORE])
        else:  # Whole files written in turn: A, B, A, B.
            is_flip = step[AFTER] != last[AFTER] if len(flips) == 1 else step[AFTER] == flips[1][AFTER]
        if is_flip:
            flips.insert(0, step)
    flips = dense_tail(flips, steps, DENSE)
    if len(flips) < (_ROUNDS if last[BEFORE] else REPEATS):
        return None
    # Unless both forms failed, a fix was taken out or a fault put in on purpose, to try a test.
    made, undone = steps.index(flips[0]), steps.index(flips[1])
    trials = [step for step in steps[made:] if step[ROLE] not in (LOOK, EDIT)]
    if trials and not (all(step[ERROR] for step in trials) and error_of(steps[made:undone])):
        return None
    summary = f"`{last[LABEL]}` made a change, undid it and made it again"
    return Alert("edit_undone", summary, flips, error_of(steps[made:]))


def _rereading(steps: list[Step]) -> Alert | None:
    """The same lines read again and again while nothing changes. Paging brings new lines."""
    last = steps[-1]
    if last[ROLE] != LOOK or not last[FILE] or last[ERROR]:
        return None
    reads: list[Step] = []
    for step in reversed(steps):
        if step[ROLE] in (WAIT, EDIT) or is_change(step):
            break
        if step[FILE] == last[FILE] and step[ROLE] == LOOK and not step[ERROR]:
            if step[CALL] == last[CALL] and len({step[RESULT], last[RESULT]} - {""}) > 1:
                break
            reads.insert(0, step)
    start, end = int(last[BEFORE]), int(last[AFTER])
    middle = (start + end) // 2
    same = [step for step in reads if int(step[BEFORE]) <= middle <= int(step[AFTER])]
    same = dense_tail(same, steps, DENSE)
    if rounds(same) < REPEATS:
        return None
    summary = f"`{last[LABEL]}` covered the same lines {len(same)} times, with no change between"
    return Alert("rereading", summary, same)


def _no_effect(steps: list[Step]) -> Alert | None:
    """One remedy other than an edit, tried in several forms, after each of which a run prints what it did."""
    last = steps[-1]
    if last[ROLE] != RUN or not last[AFTER] or not _is_own_program(last) or last[ERROR]:
        return None
    runs: list[Step] = []
    tries: list[Step] = []
    for step in reversed(steps):
        if step[ROLE] in (EDIT, INPUT, WAIT) or (step[BASE] == last[BASE] and step[AFTER] != last[AFTER]):
            break
        if step[BASE] == last[BASE]:
            if not runs or (tries and steps.index(tries[0]) < steps.index(runs[0])):
                runs.insert(0, step)
        elif step[ROLE] in (RUN, ACT, START) and step[BASE] and _is_remedy(step):
            tries.insert(0, step)
    tries = max(
        ([step for step in tries if step[TOOL] == each[TOOL]] for each in tries), key=rounds, default=[]
    )
    involved = [step for step in steps if step in runs or step in tries]
    if len(runs) < _ROUNDS or rounds(tries) < _ROUNDS or dense_tail(involved, steps, VERY_DENSE) != involved:
        return None
    command, output = last[LABEL], "the same output"
    if len({step[CALL] + step[RESULT] for step in runs}) > 1:
        # Runs match by the command before its filters, and by how their output opens.
        command, output = command.partition(" 2>&1")[0].partition(" | ")[0], "output that began the same way"
    summary = (
        f"`{command}` gave {output} {len(runs)} times, despite {len(tries)} tries with `{tries[0][TOOL]}`"
    )
    return Alert("no_effect", summary, involved)


def _is_remedy(step: Step) -> bool:
    """By whole words, since a path such as `skills/cache.py` remedies nothing."""
    words = step[LABEL].replace(":", " ").replace("-", " ").split()
    return any(word.endswith(_REMEDIES) and "/" not in word and word != "skill" for word in words)


def _is_own_program(step: Step) -> bool:
    """A test or build that keeps passing is meant to give the same output, and so is a remedy."""
    return bool(step[BASE]) and not any(map(step[LABEL].__contains__, _CHECK_WORDS + _REMEDIES))
