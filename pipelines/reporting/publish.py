"""Makes a report from the published ledger, and writes `reports/latest.html` and its evidence page."""

from concurrent.futures import ThreadPoolExecutor

from beast_ledger.pipelines.forensics.evidence import publish_evidence
from beast_ledger.pipelines.home import write_private
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.reporting.gather import gather_report
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.model import Report
from beast_ledger.reports.page import render_page


def publish_report(
    job: Job, days: int | None = None, project: str | None = None, query_hint: str | None = None
) -> Report:
    page = job.home.reports / "latest.html"
    with open_ledger(job.home, job.config.timezone) as connection, ThreadPoolExecutor(1) as beside:
        report = gather_report(connection, job, page, days, project)
        report.query_hint = query_hint
        evidence = beside.submit(publish_evidence, connection, job.home, report)  # Beside the charts.
        text = render_page(report)
        evidence.result()
    write_private(page, text)
    return report
