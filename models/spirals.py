"""Decides whether an agent's latest call shows a spiral. The live hook and the replay both ask `assess`."""

from __future__ import annotations

from itertools import pairwise

from beast_ledger.models.health import health_of, signals_of
from beast_ledger.models.steps import (
    ACT,
    AFTER,
    BASE,
    BATCH,
    BEFORE,
    CALL,
    EDIT,
    ERROR,
    FILE,
    ID,
    LABEL,
    LOOK,
    PROMPT,
    RESULT,
    ROLE,
    RUN,
    TOOL,
    USER,
    WAIT,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.settings import DetectorSettings
    from beast_ledger.models.steps import Step

_LOOKBACK = 24
_REPEATS = 4
_ROUNDS = 3
_LONGEST_CYCLE = 5
_FEWEST_FOR_HEALTH = 6


class Alert:
    __slots__ = ("call_ids", "error", "kind", "reason", "summary")

    def __init__(self, kind: str, summary: str, steps: list[Step], error: str = "") -> None:
        self.kind = kind
        self.summary = summary  # Names the agent's own calls, and holds no tool output. No full stop.
        self.error = error  # A line of tool output, or "".
        self.reason = f"{summary}: {error}" if error else f"{summary}."
        self.call_ids = [step[ID] for step in steps]


def steps_needed(settings: DetectorSettings) -> int:
    """How many of an agent's latest steps `assess` looks at."""
    return max(_LOOKBACK, settings.window)


def assess(
    steps: list[Step], calls_since_alert: int | None, settings: DetectorSettings
) -> tuple[float, dict[str, float], Alert | None]:
    """Return the health, its signals and any alert, at the last of one agent's steps.

    `calls_since_alert` counts the steps after the one that last alerted, this one included. It is None
    where none has, or none within the cooldown.
    """
    signals = signals_of(steps[-settings.window :])
    health = health_of(signals, settings.weights)
    is_cooling = calls_since_alert is not None and calls_since_alert < settings.cooldown
    if is_cooling or not steps or steps[-1][ROLE] in (WAIT, USER, ACT):
        return health, signals, None
    alert = _pattern(steps[-_LOOKBACK:])
    if alert is None and health < settings.threshold:
        alert = _low_health(_since_user(steps[-settings.window :]), health, settings)
    return health, signals, alert


def _since_user(steps: list[Step]) -> list[Step]:
    """What the user asks for again is not the agent repeating itself."""
    prompt = steps[-1][PROMPT]
    for index in range(len(steps) - 1, -1, -1):
        if steps[index][PROMPT] != prompt or steps[index][ROLE] == USER:
            return steps[index + 1 :]
    return steps


def _pattern(steps: list[Step]) -> Alert | None:
    last = steps[-1]
    field = FILE if last[FILE] else BASE if last[BASE] else CALL
    mark = last[field]
    if not last[ERROR] and [step[field] for step in steps].count(mark) < _ROUNDS:
        return None
    steps = _since_user(steps)
    for find in (_repeated_call, _edit_undone, _cycle, _same_error, _rereading, _no_effect):
        if alert := find(steps):
            return alert
    return None


def _is_change(step: Step) -> bool:
    return step[ROLE] == ACT or (step[ROLE] in (EDIT, RUN) and not step[ERROR])


def _rounds(steps: list[Step]) -> int:
    """Calls sent together could not learn from each other, so they are one try."""
    return len({step[BATCH] for step in steps})


def _error_of(steps: list[Step]) -> str:
    return next((step[ERROR] for step in reversed(steps) if step[ERROR]), "")


def _repeated_call(steps: list[Step]) -> Alert | None:
    """The same call and result, with nothing between that could have changed the result."""
    last = steps[-1]
    same: list[Step] = []
    for step in reversed(steps):
        if step[CALL] == last[CALL]:
            if step[RESULT] != last[RESULT]:
                break
            same.insert(0, step)
        elif step[ROLE] == WAIT or _is_change(step):
            break
    if _rounds(same) < _REPEATS or (last[FILE] and last[ROLE] == LOOK and not last[ERROR]):
        return None
    summary = f"`{last[LABEL]}` ran {len(same)} times with the same {'error' if last[ERROR] else 'result'}"
    return Alert("repeated_call", summary, same, last[ERROR])


def _cycle(steps: list[Step]) -> Alert | None:
    marks = [step[CALL] + step[RESULT] for step in steps]
    for length in range(2, min(_LONGEST_CYCLE, len(steps) // _ROUNDS) + 1):
        lap, involved = marks[-length:], steps[-length * _ROUNDS :]
        if marks[-length * _ROUNDS :] != lap * _ROUNDS or len(set(lap)) == 1 or _rounds(involved) < _ROUNDS:
            continue
        roles = {step[ROLE] for step in involved}
        if WAIT in roles or (ACT in roles and not any(step[ERROR] for step in involved)):
            continue
        names = " then ".join(f"`{step[LABEL]}`" for step in steps[-length:][:_ROUNDS])
        summary = f"A cycle of {length} calls, {names}, ran {_ROUNDS} times with the same results"
        return Alert("cycle", summary, involved, _error_of(involved))
    return None


def _same_error(steps: list[Step]) -> Alert | None:
    """One error, however the agent tries to get round it. A different outcome is progress."""
    last = steps[-1]
    if not last[ERROR]:
        return None
    field = BASE if last[BASE] else FILE if last[FILE] else CALL
    same: list[Step] = []
    has_waited = has_edited = False
    for step in reversed(steps):
        is_same_subject = step[field] == last[field] and step[ROLE] == last[ROLE]
        if step[ERROR] and step[RESULT] == last[RESULT] and (is_same_subject or _is_variant(step, last)):
            if has_waited and not has_edited:
                break
            same.insert(0, step)
            has_waited = has_edited = False
        elif is_same_subject:
            break
        has_waited |= step[ROLE] == WAIT
        has_edited |= step[ROLE] == EDIT
    # Three are enough where one command kept failing though something was changed before each try.
    has_tried = _rounds(same) == _ROUNDS and all(
        old[field] == new[field] and any(map(_is_change, steps[steps.index(old) : steps.index(new)]))
        for old, new in pairwise(same)
    )
    if _rounds(same) < _REPEATS and not has_tried:
        return None
    return Alert(
        "same_error", f"`{last[LABEL]}` met the same error in {len(same)} attempts", same, last[ERROR]
    )


def _is_variant(step: Step, last: Step) -> bool:
    """Whether two calls with one error are tries at one thing. A bare exit code says too little."""
    if last[BASE]:
        return bool(step[BASE]) and not last[ERROR].startswith("Exit code")
    return step[TOOL] == last[TOOL] and last[TOOL].startswith("mcp__")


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
    if len(flips) < (_ROUNDS if last[BEFORE] else _REPEATS):
        return None
    # Taking a working fix out, to see a test fail without it, is good practice.
    made, undone = steps.index(flips[0]), steps.index(flips[1])
    has_run = any(step[BASE] and step[ROLE] != LOOK for step in steps[made:])
    if len(flips) == _ROUNDS and has_run and not any(step[ERROR] for step in steps[made:undone]):
        return None
    summary = f"`{last[LABEL]}` made a change, undid it and made it again"
    return Alert("edit_undone", summary, flips, _error_of(steps[made:]))


def _rereading(steps: list[Step]) -> Alert | None:
    """The same lines read again and again while nothing changes. Paging brings new lines."""
    last = steps[-1]
    if last[ROLE] != LOOK or not last[FILE] or last[ERROR]:
        return None
    reads: list[Step] = []
    for step in reversed(steps):
        if step[ROLE] in (WAIT, EDIT) or _is_change(step):
            break
        if step[FILE] == last[FILE] and step[ROLE] == LOOK and not step[ERROR]:
            if step[CALL] == last[CALL] and step[RESULT] != last[RESULT]:
                break
            reads.insert(0, step)
    start, end = int(last[BEFORE]), int(last[AFTER])
    middle = (start + end) // 2
    same = [step for step in reads if int(step[BEFORE]) <= middle <= int(step[AFTER])]
    if _rounds(same) < _REPEATS:
        return None
    summary = f"`{last[LABEL]}` covered the same lines {len(same)} times, with no change between"
    return Alert("rereading", summary, same)


def _no_effect(steps: list[Step]) -> Alert | None:
    """One remedy tried in several forms, each followed by a check whose output begins as before."""
    last = steps[-1]
    if not last[BASE] or not last[AFTER] or last[ERROR]:
        return None
    checks: list[Step] = []
    between: list[Step] = []
    remedies: list[Step] = []
    for step in reversed(steps):
        if step[BASE] == last[BASE]:
            if step[AFTER] != last[AFTER]:
                break
            checks.insert(0, step)
            remedies += between
            between = []
        elif step[ROLE] in (EDIT, WAIT, ACT):
            break
        elif step[ROLE] == RUN and step[TOOL] != last[TOOL]:
            between.append(step)
    for tool in dict.fromkeys(step[TOOL] for step in remedies):
        tries = [step for step in remedies + between if step[TOOL] == tool]
        if len(checks) >= _ROUNDS and _rounds(tries) >= _ROUNDS:
            summary = f"`{last[LABEL]}` gave the same output after each of {len(checks)} tries with `{tool}`"
            return Alert("no_effect", summary, [step for step in steps if step in checks or step in tries])
    return None


def _low_health(steps: list[Step], health: float, settings: DetectorSettings) -> Alert | None:
    waits = [index for index, step in enumerate(steps) if step[ROLE] == WAIT]
    active = steps[waits[-1] + 1 :] if waits else steps
    if _rounds(active) < min(_FEWEST_FOR_HEALTH, settings.window):
        return None
    if health_of(signals_of(active), settings.weights) >= settings.threshold:
        return None
    labels = [step[LABEL] for step in active]
    commonest = max(reversed(labels), key=labels.count)
    summary = (
        f"Health fell to {health:.2f}; `{commonest}` was {labels.count(commonest)} of {len(active)} calls"
    )
    return Alert("low_health", summary, active, _error_of(active))
