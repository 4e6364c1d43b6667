"""Makes a report from the published ledger, and writes `reports/latest.html` and its evidence page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import msgspec

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.outputs.report.evidence import publish_evidence
from beast_ledger.pipelines.outputs.report.gather import gather_report
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.report.model import Report
from beast_ledger.reports.report.page import render_page

_PAGE, _OPTIONS = "latest.html", ".latest.json"


class _Options(msgspec.Struct):
    """What the latest report was asked to cover."""

    days: int | None = None
    projects: list[str] = []
    query_hint: str | None = None
    as_of: date | None = None


def publish_report(
    context: Context,
    days: int | None = None,
    projects: Sequence[str] = (),
    query_hint: str | None = None,
    warnings: Sequence[str] = (),
) -> Report:
    """A past day's pages get a folder of their own. A side home holds only what it was last asked."""
    folder = (
        context.home.reports / f"as-of-{context.as_of}"
        if context.as_of and not context.home.side
        else context.home.reports
    )
    page = folder / _PAGE
    with open_ledger(context.home, context.config.timezone) as connection, ThreadPoolExecutor(1) as beside:
        report = gather_report(connection, context, page, days, projects)
        report.query_hint, report.coverage.warnings = query_hint, list(warnings)
        evidence = beside.submit(publish_evidence, connection, context.home, report)  # Mostly SQL.
        text = render_page(report)
        evidence.result()
    write_private(page, text)
    options = _Options(days, report.projects, query_hint, context.as_of)
    write_private(folder / _OPTIONS, msgspec.json.encode(options))
    return report


def republish_report(context: Context) -> None:
    """Write the latest report again, if there is one, over what it covered."""
    if not (context.home.reports / _PAGE).exists():
        return
    try:
        options = msgspec.json.decode((context.home.reports / _OPTIONS).read_bytes(), type=_Options)
        publish_report(
            replace(context, as_of=options.as_of), options.days, options.projects, options.query_hint
        )
    except (FileNotFoundError, msgspec.DecodeError, LedgerError):  # As when its project has gone.
        publish_report(context)
