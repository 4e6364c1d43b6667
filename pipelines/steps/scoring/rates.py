"""Runs the rate queries, for the tables and for a report's own period, and adds the intervals."""

from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.pipelines.steps.step import Build
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.digest import Scores


def choose_scores(connection: DuckDBPyConnection, today: date, condition: str = "true") -> None:
    """Set the scores that the rate queries count."""
    connection.execute(
        f"""set variable today = date '{today}';
        create or replace temp table counted as
        select session_id, day, dimension, score, weight, project, model, client_version
        from internal.dated_scores where day <= date '{today}' and ({condition});
        {sql.read("queries/scores/rate_inputs.sql")}"""
    )


def rate_rows(connection: DuckDBPyConnection, table: str) -> list[dict[str, Any]]:
    """The query's last column, named for what is counted, counts the sessions that have each tally."""
    rows = records(connection, catalog.table(table).query)
    for row in rows:
        name, tallies = row.popitem()
        alike = zip(tallies["key"], tallies["value"], strict=True) if tallies else ()
        rate = clustered_rate([each for tally, count in alike for each in [tally] * count])
        row |= {name: rate.hits, "applicable": rate.total, "session_count": rate.sessions}
        row |= {"rate": rate.rate, "rate_low": rate.low, "rate_high": rate.high}
    return rows


def fill_rates(build: Build) -> None:
    choose_scores(build.staging.connection, build.context.today())
    for table in ("leak_rates", "beast_index", "leak_breakdowns", "index_breakdowns"):
        build.staging.replace_rows(table, rate_rows(build.staging.connection, table))


def pooled_rates(
    connection: DuckDBPyConnection, first_day: date, last_day: date, condition: str = "true"
) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
    """The index, if anything was scored in these days, and each dimension's leak rate."""

    def of_all(table: str) -> list[dict[str, Any]]:
        rows = [row for row in rate_rows(connection, table) if row["grouped_by"] == "all"]
        return [{name: value for name, value in row.items() if not name.startswith("group")} for row in rows]

    choose_scores(connection, last_day, f"day >= date '{first_day}' and {condition}")
    return next(iter(of_all("index_breakdowns")), None), of_all("leak_breakdowns")


def scores_between(connection: DuckDBPyConnection, first_day: date, last_day: date) -> Scores:
    index, leaks = pooled_rates(connection, first_day, last_day)
    return Scores(index, {row["dimension"]: row for row in leaks})
