"""Marks the calls in which an agent was stuck. It is looser than the live detector, as it alarms no one."""

from collections.abc import Container, Sequence

from beast_ledger.models.roles import INPUT, LOOK, USER, WAIT
from beast_ledger.models.spirals import _subject
from beast_ledger.models.steps import BATCH, CALL, ERROR, ID, RESULT, ROLE, step_of
from beast_ledger.models.turn import Call

_LOOKBACK = 12
_EARLIER_FAILURES = 2  # A second try is ordinary. The third is a loop.
_EARLIER_SUCCESSES = 3  # Looking again, or checking once more, is commoner and more often sound.
_LONGEST_GAP = 6


def stuck_calls(calls: Sequence[Call], alerted_ids: Container[str]) -> set[str]:
    """The ids, among one agent's calls in one turn, of repeated tries, live alerts and what lay between."""
    stuck: set[str] = set()
    earlier: list[tuple[list[str], bool]] = []  # Each step since the user spoke, and whether it was new.
    latest = None
    for step in filter(None, (step_of(call, "") for call in calls)):
        if step[ROLE] == USER:
            earlier, latest = [], None
            continue
        window = earlier[-_LOOKBACK:]
        enough = _EARLIER_FAILURES if step[ERROR] else _EARLIER_SUCCESSES
        if step[ID] in alerted_ids or _earlier_tries(step, window) >= enough:
            if latest is not None and len(earlier) - latest <= _LONGEST_GAP:
                stuck.update(between[ID] for between, _ in earlier[latest:])
            stuck.add(step[ID])
            latest = len(earlier)
        earlier.append((step, not any(_is_same(step, other) for other, _ in window)))
    return stuck


def _is_same(step: list[str], other: list[str]) -> bool:
    return step[CALL] == other[CALL] and step[RESULT] == other[RESULT]


def _earlier_tries(step: list[str], window: list[tuple[list[str], bool]]) -> int:
    """Responses that met this failure since its subject last worked, or this result since a new change."""
    if step[ROLE] in (WAIT, INPUT):
        return 0
    batches = set()
    for other, is_new in reversed(window):
        if step[ERROR] and _subject(other) == _subject(step):
            if other[RESULT] != step[RESULT]:
                break
            batches.add(other[BATCH])
        elif _is_same(step, other):
            batches.add(other[BATCH])
        elif other[ROLE] == WAIT or (not step[ERROR] and is_new and other[ROLE] != LOOK):
            break
    return len(batches - {step[BATCH]})
