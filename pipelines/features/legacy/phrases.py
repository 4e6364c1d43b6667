"""Turns beast-mode's `blocklist.yaml` into the events that its log lacks, so that the fold agrees with it."""

from collections.abc import Iterator
from typing import Any

from beast_ledger.models.blocklist.events import STATUSES, Event
from beast_ledger.models.blocklist.life_cycle import Limits, fold
from beast_ledger.pipelines.core.journal_values import cleaned, text
from beast_ledger.pipelines.features.legacy.fields import SkippedRowError, moment

_DESCRIPTION = (
    "examples",
    "dim_primary",
    "dim_counts",
    "cluster_label",
    "cluster_rationale",
    "notes",
)
_NO_MOVES_BY_TIME = Limits(promote_days=10**6)
_STEP = 1e-3  # Seconds that keep made-up moves in order.


def _moment_or(value: object, default: float) -> float:
    try:
        return moment(value)
    except SkippedRowError:
        return default


def _count(value: object) -> int:
    digits = str(value).strip()
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def events_for(record: Any, saved_at: object, log: list[Event]) -> list[Event]:
    """`log` holds what is already known, ours included."""
    if not isinstance(record, dict) or not text(record.get("id")) or not text(record.get("phrase")):
        raise SkippedRowError("a phrase with no id or no text")
    if (status := text(record.get("status")).lower()) not in STATUSES:
        raise SkippedRowError("an unknown status")
    key, first_seen = text(record["id"], 40), moment(record.get("first_seen_ts"))
    known = [event for event in log if event.phrase_id == key]
    added = min((event.at for event in known if event.event == "candidate_added"), default=None)
    details = cleaned({name: record[name] for name in _DESCRIPTION if record.get(name) is not None})
    details["hits"] = _count(record.get("hits"))
    events = []
    if added is None:
        added = first_seen
        naming = {
            "phrase": text(record["phrase"], 120),
            "source": text(record.get("source")),
            "via": "import",
        }
        events.append(Event(added, "candidate_added", key, "manager", naming))
    seen = max(added, _moment_or(record.get("last_seen_ts"), added))
    events.append(Event(seen, "hits_updated", key, "manager", details))
    triggered, total = _moment_or(record.get("last_triggered_ts"), 0), _count(record.get("trigger_count"))
    logged = sum(event.event == "triggered" for event in known)
    if triggered and total > logged:
        events.append(Event(max(added, triggered), "triggered", key, "manager", {"total": total}))
    if any(event.event == "hits_updated" and event.actor == "manager" for event in known):
        return events  # Imported before. Their list knows nothing of the moves made here since.
    promoted = max(added, _moment_or(record.get("promoted_ts"), 0)) if record.get("promoted_ts") else None
    saved = max(_moment_or(saved_at, 0), seen, triggered, promoted or 0) + 3 * _STEP
    return events + list(_missing_moves(key, status, promoted, saved, known + events))


def _missing_moves(
    key: str, wanted: str, promoted: float | None, saved: float, log: list[Event]
) -> Iterator[Event]:
    """With no log, a retirement is taken for the user's own, so that it sticks as it did there."""
    # Their log is written a moment after their list.
    phrase = fold(log, saved + 5, limits=_NO_MOVES_BY_TIME).phrases.get(key)
    if phrase is None or phrase.status == wanted:
        return
    moves = []
    if phrase.status == "candidate" and (promoted or wanted == "active"):
        moves.append(("auto_promoted", promoted or saved))
    elif phrase.status == "active" and wanted == "candidate":
        moves += [("auto_retired", saved), ("revived", saved)]
    elif phrase.status == "retired":
        moves += [("revived", saved), *([("manual_promoted", saved)] if wanted == "active" else [])]
    if wanted == "retired":
        moves.append(("manual_retired", saved))
    at = phrase.status_at
    for move, earliest in moves:
        at = max(at + _STEP, earliest)
        yield Event(at, move, key, "manager", {"reason": "as beast-mode's list had it"})
