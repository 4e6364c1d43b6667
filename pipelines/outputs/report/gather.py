"""Reads a report's period, rates and coverage from the ledger."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import failure_of
from beast_ledger.pipelines.core.invocation import program_for
from beast_ledger.pipelines.features.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.features.judge.calibration import gather_trust
from beast_ledger.pipelines.features.judge.doubts import judge_offer
from beast_ledger.pipelines.outputs.report.findings import gather_findings
from beast_ledger.pipelines.outputs.report.handbacks import gather_handbacks
from beast_ledger.pipelines.outputs.report.loops import gather_decays, gather_imported
from beast_ledger.pipelines.sources.discovery import places_of
from beast_ledger.pipelines.steps.ingest.screen import raw_folder
from beast_ledger.pipelines.steps.scoring.rates import choose_scores, rate_rows
from beast_ledger.pipelines.warehouse.projects import match_projects
from beast_ledger.pipelines.warehouse.reader import quote, records, scalar
from beast_ledger.reports.report.model import Coverage, Period, Rates, Report
from beast_ledger.reports.shared.share import Share

_DEFAULT_DAYS = 7


def gather_report(
    connection: DuckDBPyConnection,
    context: Context,
    page: Path,
    days: int | None,
    project_names: Sequence[str],
) -> Report:
    today = context.today()
    projects = match_projects(connection, *project_names)
    in_project = f"project in ({', '.join(map(quote, projects))})" if projects else "true"
    period = _period(connection, today, days or _DEFAULT_DAYS, in_project)
    in_period = f"{in_project} and day between '{period.first_day}' and '{period.last_day}'"

    choose_scores(connection, period.last_day, in_project)
    daily = _rates_by(connection, "beast_index", "leak_rates", "day")
    groups = _rates_by(connection, "index_breakdowns", "leak_breakdowns", "grouped_by", "group_name")
    choose_scores(connection, period.last_day, in_period)
    recent = _rates_by(connection, "index_breakdowns", "leak_breakdowns", "grouped_by", "group_name")
    groups = recent if days else groups
    breakdowns: dict[str, dict[str, Rates]] = defaultdict(dict)
    for (grouping, name), rates in sorted(groups.items(), key=lambda item: -item[1].index.total):
        breakdowns[grouping][name] = rates

    connection.execute(
        f"""create or replace temp table reported_turns as
        from (
            select
                turn_id, session_id, kind, status, project, tool_call_count, output_tokens,
                turns.started_at, turns.started_at::date as day
            from turns inner join sessions using (session_id)
        )
        where day <= '{today}' and {in_period if days else in_project}"""
    )
    return Report(
        page=str(page),
        home=str(context.home.root),
        sources=[str(path) for path in places_of(context.home)],
        is_synthetic=context.home.is_synthetic,
        today=today,
        projects=projects,
        is_period_only=days is not None,
        period=period,
        recent=recent.get(("all", "all"), Rates()),
        overall=breakdowns.pop("all", {}).get("all", Rates()),
        daily={day: rates for (day,), rates in daily.items() if not days or day >= period.first_day},
        breakdowns=dict(breakdowns),
        changes=changes_over_time(connection, Scope(today, period.first_day if days else date.min, projects)),
        decays=gather_decays(connection, today),
        imported=gather_imported(connection, today, in_period if days else in_project),
        trust=gather_trust(connection),
        judge_problem=failure_of(context.home, "audit"),
        judge_offer=judge_offer(context.config, connection),
        handbacks=gather_handbacks(connection),
        findings=gather_findings(connection, period),
        program=program_for(context.home),
        dismissed_flags=scalar(
            connection,
            """select count(*) from internal.rulings semi join reported_turns using (turn_id)
            where ruling = 'dismissed' """,
        ),
        coverage=_coverage(connection, context, projects, not (days or projects or context.as_of)),
    )


def _period(connection: DuckDBPyConnection, today: date, days: int, in_project: str) -> Period:
    latest = scalar(
        connection, f"select max(day) from internal.dated_scores where day <= '{today}' and {in_project}"
    )
    is_stale = latest is not None and (today - latest).days >= days
    last_day = latest if is_stale else today
    return Period(last_day - timedelta(days - 1), last_day, days, is_stale)


def _rates_by(
    connection: DuckDBPyConnection, index_table: str, leak_table: str, *key: str
) -> dict[tuple[Any, ...], Rates]:
    def share(row: dict[str, Any], count: str) -> Share:
        return Share(
            row[count],
            row["applicable"],
            row["session_count"],
            row["rate"],
            row["rate_low"],
            row["rate_high"],
        )

    found = {
        tuple(row[name] for name in key): Rates(share(row, "passes"))
        for row in rate_rows(connection, index_table)
    }
    for row in rate_rows(connection, leak_table):
        found[tuple(row[name] for name in key)].leaks[row["dimension"]] = share(row, "leaks")
    return found


def _coverage(
    connection: DuckDBPyConnection, context: Context, projects: list[str], is_whole_ledger: bool
) -> Coverage:
    values = {"is_whole_ledger": is_whole_ledger, "own_files": raw_folder(context.home), "projects": projects}
    (counts,) = records(connection, sql.read("queries/report/coverage.sql"), values)
    counts["unscored_turns"] = counts["unscored_turns"] or {}
    return Coverage(**counts, warnings=[])
