"""Makes a report from the published ledger, and writes `reports/latest.html` and its evidence page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import msgspec

from beast_ledger import LedgerError
from beast_ledger.pipelines.forensics.evidence import publish_evidence
from beast_ledger.pipelines.home import write_private
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.reporting.gather import gather_report
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.model import Report
from beast_ledger.reports.page import render_page

_PAGE, _OPTIONS = "latest.html", ".latest.json"


class _Options(msgspec.Struct):
    """What the latest report was asked to cover."""

    days: int | None = None
    projects: list[str] = []
    query_hint: str | None = None
    as_of: date | None = None


def publish_report(
    job: Job,
    days: int | None = None,
    projects: Sequence[str] = (),
    query_hint: str | None = None,
    warnings: Sequence[str] = (),
) -> Report:
    """A past day's pages get a folder of their own. A side home holds only what it was last asked."""
    folder = job.home.reports / f"as-of-{job.as_of}" if job.as_of and not job.home.side else job.home.reports
    page = folder / _PAGE
    with open_ledger(job.home, job.config.timezone) as connection, ThreadPoolExecutor(1) as beside:
        report = gather_report(connection, job, page, days, projects)
        report.query_hint, report.coverage.warnings = query_hint, list(warnings)
        evidence = beside.submit(publish_evidence, connection, job.home, report)  # Beside the charts.
        text = render_page(report)
        evidence.result()
    write_private(page, text)
    options = _Options(days, report.projects, query_hint, job.as_of)
    write_private(folder / _OPTIONS, msgspec.json.encode(options))
    return report


def republish_report(job: Job) -> None:
    """Write the latest report again, if there is one, over what it covered."""
    if not (job.home.reports / _PAGE).exists():
        return
    try:
        options = msgspec.json.decode((job.home.reports / _OPTIONS).read_bytes(), type=_Options)
        publish_report(replace(job, as_of=options.as_of), options.days, options.projects, options.query_hint)
    except (FileNotFoundError, msgspec.DecodeError, LedgerError):  # As when its project has gone.
        publish_report(job)
