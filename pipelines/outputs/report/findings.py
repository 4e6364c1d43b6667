"""Reads what was flagged in a report's turns, with the worst examples of each kind."""

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.pipelines.features.browse.cards import cards_of
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.report.model import Example, Finding, Period
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.wording import FINDINGS


def gather_findings(connection: DuckDBPyConnection, period: Period) -> list[Finding]:
    """Return a finding for each kind that happened in `reported_turns`, the costliest first."""
    connection.execute(sql.read("queries/report/findings.sql"))
    totals = records(
        connection,
        f"""select
            kind,
            count(*) filter (day between '{period.first_day}' and '{period.last_day}') as in_period,
            coalesce(sum(rounds), 0) as rounds,
            coalesce(sum(output_tokens), 0) as output_tokens,
            histogram(coalesce(reason, '')) as reasons,
            coalesce(histogram(flag_kind), map {{}}) as flag_kinds
        from hits group by kind""",
    )
    tallies = dict(connection.execute("select kind, list(tally) from tallies group by kind").fetchall())
    examples = _examples(connection)
    found = {}
    for row in totals:
        share = Share.of(clustered_rate(tallies[row["kind"]]))
        found[row["kind"]] = Finding(**row, share=share, examples=examples[row["kind"]])
    return [found[kind] for kind in FINDINGS if kind in found]


def _examples(connection: DuckDBPyConnection) -> dict[str, list[Example]]:
    rows = records(connection, sql.read("queries/report/examples.sql"))
    examples: dict[str, list[Example]] = {}
    for row, card in zip(rows, cards_of(connection, rows), strict=True):
        examples.setdefault(row["kind"], []).append(card)
    return examples
