"""Writes a report in another process, which loads the chart libraries while the ledger is refreshed."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING, Any

from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.workers import explaining_kills, processes

if TYPE_CHECKING:
    from beast_ledger.reports.report.model import Report


def _prepare() -> None:
    from beast_ledger.reports.report.charts import rate_chart
    from beast_ledger.reports.report.model import Share
    from beast_ledger.reports.shared.html import compile_templates

    import_module("beast_ledger.pipelines.outputs.report.publish")
    compile_templates()
    rate_chart({date.today(): Share()})


def _write(context: Context, *options: Any) -> "Report":
    from beast_ledger.pipelines.outputs.report.publish import publish_report

    return publish_report(context, *options)


@contextmanager
def report_writer(context: Context) -> Iterator[tuple[Context, Callable[..., "Report"]]]:
    """Yields the context to refresh with, and what to call then with `publish_report`'s options."""
    loading: list[Future[None]] = []

    def on_progress(stage: str, done: int, total: int) -> None:
        if stage == "Archiving" and not loading:  # Until then, reading keeps every core busy.
            loading.append(beside.submit(_prepare))
        context.progress(stage, done, total)

    def write(*options: Any) -> "Report":
        context.progress("Writing the report", 0, 0)
        if not loading:
            return _write(context, *options)
        return beside.submit(_write, Context(context.home, context.config, context.as_of), *options).result()

    with processes(1) as beside, explaining_kills():
        yield replace(context, progress=on_progress), write
