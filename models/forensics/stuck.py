"""Marks the calls in which an agent was stuck. It is looser than the live detector, as it alarms no one."""

from collections.abc import Container, Sequence

from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.detectors.spirals.alerts import assess, steps_needed
from beast_ledger.models.detectors.spirals.attempts import attempted
from beast_ledger.models.detectors.spirals.roles import INPUT, LOOK, USER, WAIT
from beast_ledger.models.detectors.spirals.steps import BATCH, CALL, ERROR, ID, RESULT, ROLE, step_of
from beast_ledger.models.transcript.turn import Call

_LOOKBACK = 12
_EARLIER_FAILURES = 2  # A second try is ordinary. The third is a loop.
_EARLIER_SUCCESSES = 3  # Looking again, or checking once more, is commoner and more often sound.
_LONGEST_GAP = 6
_PATTERNS_ONLY = DetectorSettings(threshold=0)  # Health stays low for a while after a spiral has ended.


def stuck_calls(calls: Sequence[Call], alerted_ids: Container[str]) -> set[str]:
    """The ids, among one agent's calls in one turn, of repeated tries, live alerts and what lay between."""
    stuck: set[str] = set()
    earlier: list[tuple[list[str], bool]] = []  # Each step since the user spoke, and whether it was new.
    latest, has_alerted = None, False
    for step in filter(None, (step_of(call, "") for call in calls)):
        if step[ROLE] == USER:
            earlier, latest, has_alerted = [], None, False
            continue
        window = earlier[-_LOOKBACK:]
        enough = _EARLIER_FAILURES if step[ERROR] else _EARLIER_SUCCESSES
        has_alerted |= step[ID] in alerted_ids
        if (
            step[ID] in alerted_ids
            or _earlier_tries(step, window) >= enough
            or (has_alerted and _would_alert(step, earlier))
        ):
            if latest is not None and len(earlier) - latest <= _LONGEST_GAP:
                stuck.update(between[ID] for between, _ in earlier[latest:])
            stuck.add(step[ID])
            latest = len(earlier)
        earlier.append((step, not any(_is_same(step, other) for other, _ in window)))
    return stuck


def _would_alert(step: list[str], earlier: list[tuple[list[str], bool]]) -> bool:
    """A spiral goes on while the live detector is cooling down."""
    steps = [other for other, _ in earlier[-steps_needed(_PATTERNS_ONLY) :]]
    return assess([*steps, step], None, _PATTERNS_ONLY)[2] is not None


def _is_same(step: list[str], other: list[str]) -> bool:
    return step[CALL] == other[CALL] and step[RESULT] == other[RESULT]


def _earlier_tries(step: list[str], window: list[tuple[list[str], bool]]) -> int:
    """Responses that met this failure since its subject last worked, or this result since a new change."""
    if step[ROLE] in (WAIT, INPUT):
        return 0
    batches = set()
    for other, is_new in reversed(window):
        if step[ERROR] and attempted(other) == attempted(step):
            if other[RESULT] != step[RESULT]:
                break
            batches.add(other[BATCH])
        elif _is_same(step, other):
            batches.add(other[BATCH])
        elif other[ROLE] == WAIT or (not step[ERROR] and is_new and other[ROLE] != LOOK):
            break
    return len(batches - {step[BATCH]})
