"""One day's digest: its figures, and its Markdown with beast-mode's front matter."""

import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import yaml

from beast_ledger.models.blocklist.life_cycle import Blocklist
from beast_ledger.models.statistics.days import iso
from beast_ledger.reports.blocklist import wording as blocklist_views
from beast_ledger.reports.shared.markdown import code, share, table
from beast_ledger.reports.shared.text import counted, day_name, one_line
from beast_ledger.reports.shared.wording import dimension_name

Row = dict[str, Any]
_FEWEST_TURNS = 5
_MOST_MOVES = 6


@dataclass
class Scores:
    index: Row | None
    leaks: dict[str, Row]


@dataclass
class Digest:
    day: date
    hours: float
    is_partial: bool
    counts: Row
    scores: Scores
    week_before: Scores
    quotes: list[Row]
    blocklist: Blocklist  # At the day's end, with that day's events alone.
    promoter_runs: list[Row]
    budget_usd: float
    news: list[str] = field(default_factory=list)  # Changes, and a trial's verdict.
    problems: list[str] = field(default_factory=list)
    headline: str | None = None
    lm_status: str = "skipped"
    why_stats_only: str = ""

    @property
    def moves(self) -> list[tuple[str, str]]:
        return blocklist_views.moves(self.blocklist.events, self.blocklist)

    @property
    def is_idle(self) -> bool:
        happenings = [self.counts[name] for name in ("corrections", "spirals", "nudges", "prompts_injected")]
        has_leaks = any(row["leaks"] for row in self.scores.leaks.values())
        return self.counts["turns"] < _FEWEST_TURNS and not (has_leaks or self.moves or any(happenings))


def front_matter(digest: Digest) -> Row:
    counts, index = digest.counts, digest.scores.index
    always = {
        "date": digest.day.isoformat(),
        "window_hours": int(digest.hours) if digest.hours.is_integer() else digest.hours,
        "generated_ts": iso(time.time()),
        "schema_version": 1,
        "idle": digest.is_idle,
        "turns_audited": counts["scored_turns"],
        "is_partial": digest.is_partial,
    }
    if digest.is_idle:
        return always
    statuses = Counter(phrase.status for phrase in digest.blocklist.phrases.values())
    events = Counter(event.event for event in digest.blocklist.events if event.actor != "user")
    return always | {
        "beast_index": f"{index['passes']}/{index['applicable']}" if index else "0/0",
        "leak_rate": round(1 - index["rate"], 4) if index else None,
        "corrections_logged": counts["corrections"],
        "injections_fired": counts["prompts_seen"],
        "injections_injected": counts["prompts_injected"],
        **{f"blocklist_{status}": statuses[status] for status in ("active", "candidate", "retired")},
        "promoter_status": "ok" if digest.promoter_runs else "skipped",
        "promoter_added": events["candidate_added"],
        "promoter_promoted": events["auto_promoted"],
        "promoter_retired": events["auto_retired"],
        "promoter_applied_triggers": events["triggered"],
        "promoter_haiku_failed": any(run.get("has_model_failed") for run in digest.promoter_runs),
        "lm_status": digest.lm_status,
        "sonnet_used": digest.headline is not None,
    }


def scores_table(digest: Digest) -> str:
    now, before = digest.scores, digest.week_before
    index = share(now.index, "passes")
    rows = [
        (
            dimension_name(name),
            share(row),
            share(before.leaks.get(name)),
        )
        for name, row in sorted(now.leaks.items(), key=lambda item: -item[1]["rate"])
    ]
    week = f" The week before: {share(before.index, 'passes')}." * bool(before.index)
    leaks = table(("How often", "This day", "The week before"), rows)
    return f"**Beast Index (passes):** {index}.{week}\n\n{leaks}"


def _kinds(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in Counter(counts).most_common())


def activity_lines(digest: Digest) -> list[str]:
    """Only counts and our own words, so these are also all that the headline's model is sent."""
    counts = digest.counts
    rework = f", costing {counted(counts['rework_tokens'], 'output token')}" if counts["rework_loops"] else ""
    nudges = sum(counts["nudges"].values())
    said = (
        f"{_kinds(counts['nudges'])}; {counts['nudges_delivered']} of {nudges} seen delivered"
        if nudges
        else "none"
    )
    health = "no calls were scored"
    if counts["mean_health"] is not None:
        health = f"{counts['mean_health']:.2f} on average, {counts['lowest_health']:.2f} at the lowest"
    return [
        f"- **Work:** {counted(counts['turns'], 'turn')} in {counted(counts['sessions'], 'session')}.",
        f"- **Corrections:** {counts['corrections']:,}, "
        f"with {counted(counts['rework_loops'], 'rework loop')}{rework}.",
        f"- **Spirals:** {_kinds(counts['spirals']) or 'none'}.",
        f"- **Injections:** {counts['prompts_injected']:,} in "
        f"{counted(counts['prompts_seen'], 'prompt')}. Nudges: {said}.",
        f"- **Health of calls (0 to 1):** {health}.",
    ]


def _blocklist_line(digest: Digest) -> str:
    moves = [f"{code(phrase)} {how}" for phrase, how in digest.moves[:_MOST_MOVES]]
    moves += [f"{len(digest.moves) - _MOST_MOVES} more"] if digest.moves[_MOST_MOVES:] else []
    active = sum(phrase.status == "active" for phrase in digest.blocklist.phrases.values())
    uses = sum(event.event == "triggered" for event in digest.blocklist.events)
    return (
        f"- **Blocklist:** {'; '.join(moves) or 'no moves'}. {active} active, used {counted(uses, 'time')}."
    )


def body(digest: Digest) -> str:
    counts = digest.counts
    title = day_name(digest.day) + (" so far" if digest.is_partial else "")
    troubles = [f"- **Problem:** {code(problem, 400)}" for problem in digest.problems]
    if digest.is_idle:
        return "\n".join([f"{title}: idle ({counted(counts['turns'], 'turn')}).", *troubles]) + "\n"
    spend = (
        f"- **Spend:** ${counts['spent_usd']:.2f} on {counted(counts['model_calls'], 'model call')}; "
        f"${counts['spent_in_month_usd']:.2f} of ${digest.budget_usd:.2f} this month."
    )
    quotes = [
        f"- {dimension_name(row['dimension'])}: {code(row['quote'], 140)} (turn {code(row['turn_id'])})"
        for row in digest.quotes
    ]
    parts = [
        f"# {title}",
        f"**{digest.headline}**"
        if digest.headline
        else f"Stats only: {one_line(digest.why_stats_only, 400)}",
        *digest.news,
        scores_table(digest) if digest.scores.index else "Nothing was scored.",
        "\n".join([*activity_lines(digest), _blocklist_line(digest), spend, *troubles]),
        *(["## In its own words", "\n".join(quotes)] if quotes else []),
    ]
    return "\n\n".join(parts) + "\n"


def document(digest: Digest) -> str:
    return f"---\n{yaml.safe_dump(front_matter(digest), sort_keys=False)}---\n\n{body(digest)}"
