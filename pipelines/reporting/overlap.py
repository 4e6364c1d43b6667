"""Writes a report in another process, which loads the chart libraries while the ledger is refreshed."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING, Any

from beast_ledger.pipelines.job import Job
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


def _write(job: Job, *options: Any) -> "Report":
    from beast_ledger.pipelines.reporting.publish import publish_report

    return publish_report(job, *options)


@contextmanager
def report_writer(job: Job) -> Iterator[tuple[Job, Callable[..., "Report"]]]:
    """Yields the context to refresh with, and what to call then with `publish_report`'s options."""
    loading: list[Future[None]] = []

    def on_progress(stage: str, done: int, total: int) -> None:
        if stage == "Archiving" and not loading:  # Until then, reading keeps every core busy.
            loading.append(beside.submit(_prepare))
        job.progress(stage, done, total)

    def write(*options: Any) -> "Report":
        job.progress("Writing the report", 0, 0)
        if not loading:
            return _write(job, *options)
        return beside.submit(_write, Job(job.home, job.config, job.as_of), *options).result()

    with processes(1) as beside, explaining_kills():
        yield replace(job, progress=on_progress), write
