"""The blocklist for programs, in beast-mode's record shapes. Programs depend on these keys."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from beast_ledger.models.blocklist.events import EVENTS, STATUSES, Event
from beast_ledger.models.blocklist.life_cycle import Blocklist, Phrase
from beast_ledger.models.statistics.days import iso


@dataclass
class Outcome:
    """Of one pass of the promoter."""

    quotes: int
    method: str = "offline"
    model_problem: str | None = None
    rejected: dict[str, str] = field(default_factory=dict)  # A model's phrases, with the objection to each.
    events: list[Event] = field(default_factory=list)


def phrase_record(phrase: Phrase) -> dict[str, Any]:
    """beast-mode's fields, in its order."""
    names = "id phrase examples dim_primary dim_counts cluster_label cluster_rationale status hits"
    times = ("first_seen", "last_seen", "promoted", "last_triggered")
    return (
        {name: getattr(phrase, name) for name in names.split()}
        | {f"{name}_ts": iso(getattr(phrase, f"{name}_at")) for name in times}
        | {"trigger_count": phrase.trigger_count, "source": phrase.source, "notes": phrase.notes}
    )


def event_record(event: Event) -> dict[str, Any]:
    known = {"event": event.event, "id": event.phrase_id, "actor": event.actor, "details": event.details}
    return {"ts": iso(event.at), **known}


def statistics(blocklist: Blocklist, since: float, days: int) -> dict[str, Any]:
    recent = [event for event in blocklist.events if event.at >= since]
    statuses = Counter(phrase.status for phrase in blocklist.phrases.values())
    counts = Counter(event.event for event in recent)
    triggered = Counter(
        e.phrase_id for e in recent if e.event == "triggered" and e.phrase_id in blocklist.phrases
    )
    return {
        "days": days,
        "phrases": {status: statuses[status] for status in STATUSES},
        "events": {name: counts[name] for name in EVENTS if counts[name]},
        "most_triggered": [
            {"id": key, "phrase": blocklist.phrases[str(key)].phrase, "count": count}
            for key, count in triggered.most_common(5)
        ],
    }


def run_record(outcome: Outcome, is_dry_run: bool) -> dict[str, Any]:
    shown = {name: getattr(outcome, name) for name in ("quotes", "method", "model_problem", "rejected")}
    return shown | {"is_dry_run": is_dry_run, "events": list(map(event_record, outcome.events))}
