"""Writes `reports/evidence.html`: a replay of each turn that the report cites."""

import shlex
import sys

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.forensics.timeline import excerpts
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.reports.forensics.pages import render_replays
from beast_ledger.reports.model import Report


def replay_command(home: Home) -> str:
    """How `beast replay` is run on this home."""
    if not home.side:
        return "beast replay"
    if sys.platform == "win32":
        return f"$env:BEAST_HOME = '{home.root}'; beast replay"
    return f"BEAST_HOME={shlex.quote(str(home.root))} beast replay"


def publish_evidence(connection: DuckDBPyConnection, home: Home, report: Report) -> None:
    cited = {example.turn_id for finding in report.findings for example in finding.examples}
    page = render_replays(
        excerpts(connection, cited) if cited else [], home.is_synthetic, replay_command(home)
    )
    write_private(home.reports / "evidence.html", page)
