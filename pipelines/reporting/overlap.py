"""A refresh and its report, with the report's work done whenever the refresh leaves a core idle."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.refresh import refresh

if TYPE_CHECKING:
    from beast_ledger.reports.model import Report


def _load_charts() -> None:
    from beast_ledger.reports.charts import rate_chart
    from beast_ledger.reports.model import Share

    rate_chart({date.today(): Share()})


def refresh_and_report(job: Job, days: int | None, project: str | None, query_hint: str | None) -> "Report":
    """The chart libraries load while tables are built, and the page is made while Dagster records the run."""
    loading: list[Future[None]] = []
    writing: list[Future[Report]] = []

    def write() -> "Report":
        from beast_ledger.pipelines.reporting.publish import publish_report

        return publish_report(job, days, project, query_hint)

    def on_progress(stage: str, done: int, total: int) -> None:
        if stage == "Building tables" and not loading:
            loading.append(beside.submit(_load_charts))
        job.progress(stage, done, total)

    with ThreadPoolExecutor(1) as beside:
        refresh(replace(job, progress=on_progress, on_published=lambda: writing.append(beside.submit(write))))
        job.progress("Writing the report", 0, 0)
        return writing[0].result() if writing else write()
