"""The blocklist in words."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import Any

from beast_ledger.models.blocklist.events import Event
from beast_ledger.models.blocklist.life_cycle import Blocklist, Phrase
from beast_ledger.models.blocklist.wording import is_outright_claim
from beast_ledger.reports.blocklist.records import Outcome
from beast_ledger.reports.shared.text import columns, counted, one_line

OUTCOMES = {
    "not_enough_data": "Not enough data yet.",
    "no_change": "Neither the wording nor the fault was seen to fall.",
    "wording_fell": "The wording fell. Too few turns were scored to say whether the fault did.",
    "wording_only": "Only the wording fell: the fault did not clearly follow.",
    "applies_less": "The fault had fewer chances to happen, and its rate did not clearly fall.",
    "leak_fell": "The fault fell.",
}
_MOVED = {
    "candidate_added": "added as a candidate",
    "auto_promoted": "promoted",
    "manual_promoted": "promoted by hand",
    "auto_retired": "retired after silence",
    "manual_retired": "retired by hand",
    "revived": "revived",
}


def _moment(at: float | None, zone: tzinfo | None) -> str:
    return "never" if at is None else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}"


def phrases_text(phrases: list[Phrase], blocklist: Blocklist) -> str:
    if not phrases:
        return (
            "None match."
            if blocklist.phrases
            else "The blocklist is empty. `beast blocklist run` looks for phrases."
        )
    injected = blocklist.to_inject()
    rows = [("id", "status", "hits", "used", "dimension", "phrase")] + [
        (
            one_line(phrase.id, 20),
            phrase.status + ("*" if phrase in injected else ""),
            str(phrase.hits),
            str(phrase.trigger_count),
            one_line(phrase.dim_primary, 26),
            one_line(phrase.phrase, 120)
            + (" (a claim, so never shown)" if is_outright_claim(phrase.phrase) else ""),
        )
        for phrase in phrases
    ]
    return columns(rows) + ("\n\n* Shown to the agent." if any(p in injected for p in phrases) else "")


def phrase_text(phrase: Phrase, events: list[Event], zone: tzinfo | None) -> str:
    facts = [
        ("Status", f"{phrase.status} since {_moment(phrase.status_at, zone)}"),
        ("A sign of", phrase.dim_primary),
        (
            "Found",
            f"{_moment(phrase.first_seen_at, zone)}, {phrase.source}, "
            f"in {counted(phrase.hits, 'flagged turn')}",
        ),
        (
            "Used",
            f"{counted(phrase.trigger_count, 'time')} while active; last: "
            f"{_moment(phrase.last_triggered_at, zone)}",
        ),
        ("Label", "" if phrase.cluster_label == phrase.phrase else phrase.cluster_label or ""),
        ("Why", phrase.cluster_rationale),
        ("Notes", phrase.notes),
        *(("Example", example) for example in phrase.examples),
    ]
    shown = columns([(label, one_line(value, 300)) for label, value in facts if value])
    return (
        f"{one_line(phrase.id, 20)} "
        f'"{one_line(phrase.phrase, 120)}"\n\n{shown}\n\n{events_text(events, zone)}'
    )


def events_text(events: list[Event], zone: tzinfo | None) -> str:
    """A row for each, with any reason. `--json` has the other details."""
    rows = [
        (
            _moment(each.at, zone),
            each.event,
            one_line(each.phrase_id or "", 20),
            each.actor,
            one_line(str(each.details.get("reason") or each.details.get("phrase") or ""), 100),
        )
        for each in events
    ]
    return columns(rows) if rows else "No events."


def moves(events: Iterable[Event], blocklist: Blocklist) -> list[tuple[str, str]]:
    """Each phrase that moved, and how."""
    return [
        (one_line(phrase.phrase if phrase else str(event.details.get("phrase")), 120), _MOVED[event.event])
        for event in events
        if event.event in _MOVED
        for phrase in [blocklist.phrases.get(event.phrase_id or "")]
    ]


def statistics_text(found: dict[str, Any]) -> str:
    def listed(counts: dict[str, int]) -> str:
        return (
            ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items()) or "no events"
        )

    rows = [
        ("Phrases", listed(found["phrases"])),
        (f"Last {counted(found['days'], 'day')}", listed(found["events"])),
    ]
    rows += [
        ("Used", f'"{one_line(each["phrase"], 120)}", {counted(each["count"], "time")}')
        for each in found["most_triggered"]
    ]
    return columns(rows)


def run_text(outcome: Outcome, blocklist: Blocklist, days: int, is_dry_run: bool) -> str:
    method = "by the judge's model" if outcome.method == "haiku" else "offline"
    lines = [
        f"Looked at {counted(outcome.quotes, 'flagged quote')} of the last {counted(days, 'day')}, {method}."
    ]
    if outcome.model_problem:
        lines.append(f"The model was not used. {outcome.model_problem}")
    lines += [f'  "{phrase}" left out: {objection}' for phrase, objection in outcome.rejected.items()]
    lines += [f'  "{phrase}" {how}' for phrase, how in moves(outcome.events, blocklist)] or [
        "No phrase moved."
    ]
    if uses := sum(event.event == "triggered" for event in outcome.events):
        lines.append(f"{counted(uses, 'new use')} of active phrases.")
    return "\n".join([*lines, "This was a dry run: nothing was logged."] if is_dry_run else lines)
