"""Writes `reports/evidence.html`: a replay of each turn that the report cites."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.invocation import program_for
from beast_ledger.pipelines.features.forensics.timeline import excerpts
from beast_ledger.reports.forensics.pages import render_replays
from beast_ledger.reports.report.model import Report


def publish_evidence(connection: DuckDBPyConnection, home: Home, report: Report) -> None:
    cited = {example.turn_id for finding in report.findings for example in finding.examples}
    page = render_replays(
        excerpts(connection, cited) if cited else [], home.is_synthetic, program_for(home), are_excerpts=True
    )
    write_private(Path(report.page).with_name("evidence.html"), page)
