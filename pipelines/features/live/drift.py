"""Claude Code's rates of the last 7 days, and the drift block that the snapshot holds for them."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.blocklist.life_cycle import Phrase
from beast_ledger.models.live.drift import WINDOW_DAYS, Drift, drift_block, quoted_phrase, worst
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.steps.scoring.rates import pooled_rates
from beast_ledger.pipelines.warehouse.reader import records, scalar
from beast_ledger.reports.live.wording import drift_line, rates_line

_CITED_LEAKS = 3


class Week(NamedTuple):
    rates: dict[str, Any]
    drifts: list[Drift]
    leaks: list[dict[str, Any]]


def last_week(connection: DuckDBPyConnection | None) -> Week:
    if connection is None:
        return Week({"line": rates_line(None, [])}, [], [])
    # Counted afresh, as the tables stop at another day after `--as-of` or a night with no refresh.
    day: date = scalar(connection, "select current_date")
    window = {"first_day": day - timedelta(WINDOW_DAYS - 1), "last_day": day}
    index, leak_rates = pooled_rates(connection, **window, condition="agent = 'claude-code'")
    leaks = records(connection, sql.read("queries/live/drift.sql"), window)
    distrusted = connection.execute(
        "select dimension from calibration where is_current and is_distrusted"
    ).fetchall()
    drifts = [
        Drift(
            row["dimension"], row["leaks"], row["applicable"], _sessions(leaks, row["dimension"]), row["rate"]
        )
        for row in leak_rates
        if (row["dimension"],) not in distrusted
    ]
    rates = {
        "last_day": str(day),
        "index": index,
        "dimensions": leak_rates,
        "line": rates_line(index, leak_rates),
    }
    return Week(rates, worst(drifts), leaks)


def _sessions(leaks: list[dict[str, Any]], dimension: str) -> int:
    return len({leak["session_id"] for leak in leaks if leak["dimension"] == dimension})


def drift_part(week: Week, phrases: list[Phrase]) -> dict[str, Any]:
    """Counts are of all projects. Quotes stay in the project that they came from."""
    _, drifts, leaks = week
    if not (drifts or phrases):
        return {}
    words = [phrase.phrase for phrase in phrases]
    plain = drift_block(drifts, {}, words)
    shown = [phrase for phrase in phrases if quoted_phrase(phrase.phrase) in plain]
    quotes: dict[str, dict[str, str]] = {}
    for leak in leaks:
        if leak["quote"] and leak["project"]:
            quotes.setdefault(leak["project"], {}).setdefault(leak["dimension"], leak["quote"])
    projects = {
        leak[key]: leak["project"]
        for leak in leaks
        for key in ("cwd", "project")
        if leak[key] and leak["project"] in quotes
    }
    # A block that differs only in a quote or a few counts is not worth another copy in the context.
    gist = [(drift.dimension, round(drift.rate * 20)) for drift in drifts], sorted(p.id for p in shown)
    return {
        "text": plain,
        "by_project": {
            folder: {"text": drift_block(drifts, quotes[project], words)}
            for folder, project in projects.items()
        },
        "digest": digest(repr(gist)),
        "has_phrases": bool(shown),
        "line": drift_line(drifts),
        "evidence": _evidence(week)
        + [f"{p.id}: in {p.hits} turns flagged for {p.dim_primary}" for p in shown],
    }


def _evidence(week: Week) -> list[str]:
    lines = []
    for drift in week.drifts:
        lines.append(
            f"{drift.dimension}: {drift.leaks} of {drift.applicable} in {drift.leaking_sessions} sessions"
        )
        cited = [leak for leak in week.leaks if leak["dimension"] == drift.dimension and leak["turn_id"]]
        lines += [
            f"  turn {leak['turn_id']} of session {leak['session_id']}" for leak in cited[:_CITED_LEAKS]
        ]
    return lines
