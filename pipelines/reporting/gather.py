"""Reads a report's period, rates and coverage from the ledger."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.models.projects import short_names
from beast_ledger.pipelines.calibration import gather_trust
from beast_ledger.pipelines.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.failures import failure_of
from beast_ledger.pipelines.invocation import program_for
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.judging.doubts import judge_offer
from beast_ledger.pipelines.privacy.screen import raw_folder
from beast_ledger.pipelines.rates import choose_scores, rate_rows
from beast_ledger.pipelines.reporting.findings import gather_findings
from beast_ledger.pipelines.reporting.handbacks import gather_handbacks
from beast_ledger.pipelines.reporting.loops import gather_decays, gather_imported
from beast_ledger.pipelines.warehouse.reader import quote, records, scalar
from beast_ledger.reports.model import Coverage, Period, Rates, Report, Share

_DEFAULT_DAYS = 7


def gather_report(
    connection: DuckDBPyConnection, job: Job, page: Path, days: int | None, project_names: Sequence[str]
) -> Report:
    today = job.today()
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
        home=str(job.home.root),
        sources=[str(path) for path in job.home.sources],
        is_synthetic=job.home.is_synthetic,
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
        judge_problem=failure_of(job.home, "audit"),
        judge_offer=judge_offer(job.config, connection),
        handbacks=gather_handbacks(connection),
        findings=gather_findings(connection, period),
        program=program_for(job.home),
        dismissed_flags=scalar(
            connection,
            """select count(*) from internal.rulings semi join reported_turns using (turn_id)
            where ruling = 'dismissed' """,
        ),
        coverage=_coverage(connection, job, projects, not (days or projects or job.as_of)),
    )


def match_projects(connection: DuckDBPyConnection, *names: str) -> list[str]:
    return list(dict.fromkeys(project for name in names for project in _called(connection, name)))


def _called(connection: DuckDBPyConnection, name: str) -> list[str]:
    """A whole path, else every project whose path ends with these folders."""
    rows = connection.execute(
        "select project from sessions where project is not null group by 1 order by count(*) desc, 1"
    )
    known = [project for (project,) in rows.fetchall()]
    if exact := [project for project in known if project in (name, str(Path(name).expanduser().resolve()))]:
        return exact

    def folders(path: str) -> str:
        return "/" + path.replace("\\", "/").strip("/").lower()

    if ending := [project for project in known if folders(project).endswith(folders(name))]:
        return ending
    names = ", ".join(list(short_names(known).values())[:15]) or "none yet"
    raise LedgerError(
        f"No project is called {name}. Give its path or its last folders. The busiest are: {names}."
    )


def one_project(connection: DuckDBPyConnection, name: str) -> str:
    projects = match_projects(connection, name)
    if projects[1:]:
        raise LedgerError(f"`{name}` could be {', '.join(projects[:5])}. Give its whole path.")
    return projects[0]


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
    connection: DuckDBPyConnection, job: Job, projects: list[str], is_whole_ledger: bool
) -> Coverage:
    values = {"is_whole_ledger": is_whole_ledger, "own_files": raw_folder(job.home), "projects": projects}
    (counts,) = records(connection, sql.read("queries/report_coverage.sql"), values)
    counts["unscored_turns"] = counts["unscored_turns"] or {}
    return Coverage(**counts, warnings=[])
