"""Fills `blocklist_phrases` and `blocklist_decay`."""

from dataclasses import asdict
from datetime import date, timedelta
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.blocklist import decay
from beast_ledger.models.blocklist.life_cycle import Blocklist, Phrase
from beast_ledger.models.statistics.days import day_of, iso
from beast_ledger.models.statistics.intervals import Rate
from beast_ledger.pipelines.features.blocklist.log import blocklist_with
from beast_ledger.pipelines.steps.step import Build

_WEEKS_AFTER_RETIREMENT = 4


def fill_blocklist(build: Build) -> None:
    context, connection = build.context, build.staging.connection
    blocklist, today = blocklist_with(context, connection), context.today()
    injected = {phrase.id for phrase in blocklist.to_inject()}
    rows: dict[str, list[dict[str, Any]]] = {"blocklist_phrases": [], "blocklist_decay": []}
    for phrase in blocklist.phrases.values():
        row = {name: iso(value) if name.endswith("_at") else value for name, value in asdict(phrase).items()}
        row |= {"phrase_id": phrase.id, "dimension": phrase.dim_primary, "is_injected": phrase.id in injected}
        if phrase.promoted_at is not None:
            listed_on, last_day = day_of(phrase.promoted_at, context.config.zone), today
            if phrase.status == "retired":
                last_day = min(
                    today,
                    day_of(phrase.status_at, context.config.zone) + timedelta(weeks=_WEEKS_AFTER_RETIREMENT),
                )
            tallies = _tallies(connection, blocklist, phrase, listed_on, last_day)
            before, after = decay.before_and_after(tallies, listed_on)
            row["outcome"] = decay.outcome(before, after)
            periods: list[tuple[str, int | None, decay.Rates]] = [
                ("before", None, before),
                ("after", None, after),
            ]
            periods += [
                ("week", week, rates) for week, rates in decay.by_week(tallies, listed_on, last_day).items()
            ]
            rows["blocklist_decay"] += [_decay_row(phrase, listed_on, *period) for period in periods]
        rows["blocklist_phrases"].append(row)
    for name, found in rows.items():
        build.staging.replace_rows(name, found)


def _tallies(
    connection: DuckDBPyConnection, blocklist: Blocklist, phrase: Phrase, listed_on: date, last_day: date
) -> list[decay.Tally]:
    values = {
        "dimension": phrase.dim_primary,
        "uses": [use.turn_id for use in blocklist.uses[phrase.id]],
        "first_day": listed_on - timedelta(weeks=decay.WEEKS_BEFORE),
        "last_day": last_day,
    }
    found = connection.execute(sql.read("queries/blocklist/tallies.sql"), values).fetchall()
    return [decay.Tally(*row) for row in found]


def _decay_row(
    phrase: Phrase, listed_on: date, period: str, week: int | None, rates: decay.Rates
) -> dict[str, Any]:
    def bounded(name: str, rate: Rate) -> dict[str, float | None]:
        return {name: rate.rate, f"{name}_low": rate.low, f"{name}_high": rate.high}

    first_week = week if week is not None else -decay.WEEKS_BEFORE if period == "before" else 0
    return {
        "phrase_id": phrase.id,
        "period": period,
        "week": week,
        "first_day": listed_on + timedelta(weeks=first_week),
        "turns": rates.use.total,
        "uses": rates.use.hits,
        "examined": rates.applies.total,
        "applicable": rates.leak.total,
        "leaks": rates.leak.hits,
        **bounded("use_rate", rates.use),
        **bounded("leak_rate", rates.leak),
    }
