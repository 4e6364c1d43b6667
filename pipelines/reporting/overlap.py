"""A refresh and its report, with the report's work done whenever the refresh leaves a core idle."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import replace
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING

from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.workers import explaining_kills, processes

if TYPE_CHECKING:
    from beast_ledger.reports.model import Report


def _prepare() -> None:
    from beast_ledger.reports.charts import rate_chart
    from beast_ledger.reports.html import compile_templates
    from beast_ledger.reports.model import Share

    import_module("beast_ledger.pipelines.reporting.publish")
    compile_templates()
    rate_chart({date.today(): Share()})


def _write(job: Job, days: int | None, projects: Sequence[str], query_hint: str | None) -> "Report":
    from beast_ledger.pipelines.reporting.publish import publish_report

    return publish_report(job, days, projects, query_hint)


def refresh_and_report(
    job: Job, days: int | None, projects: Sequence[str], query_hint: str | None
) -> "Report":
    """Another process loads the chart libraries, and makes the page while Dagster records the run."""
    loading: list[Future[None]] = []
    writing: list[Future[Report]] = []
    # On a first run, reading and archiving keep every core busy.
    idle_stage = "Starting" if job.home.ledger.exists() else "Building tables"

    def on_progress(stage: str, done: int, total: int) -> None:
        if stage == idle_stage and not loading:
            loading.append(beside.submit(_prepare))
        job.progress(stage, done, total)

    def on_published() -> None:
        plain = Job(job.home, job.config, job.paths, job.as_of, warnings=job.warnings)
        with suppress(BrokenExecutor):  # The page is then made here.
            writing.append(beside.submit(_write, plain, days, projects, query_hint))

    with processes(1) as beside, explaining_kills():
        refresh(replace(job, progress=on_progress, on_published=on_published))
        job.progress("Writing the report", 0, 0)
        import_module("beast_ledger.reports.model")  # While waiting, as the answer will need it.
        return writing[0].result() if writing else _write(job, days, projects, query_hint)
