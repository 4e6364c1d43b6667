"""Reads one local day's figures from the ledger."""

import time
from dataclasses import replace
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.statistics.days import day_end, day_start
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.blocklist import log
from beast_ledger.pipelines.steps.scoring.rates import scores_between
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.digest import Digest


def gather_digest(context: Context, connection: DuckDBPyConnection, day: date) -> Digest:
    start, end = day_start(day, context.config.zone), day_end(day, context.config.zone)
    is_partial = start <= time.time() < end
    blocklist = log.blocklist_with(replace(context, as_of=None if is_partial else day), connection)
    blocklist.events = [event for event in blocklist.events if event.at >= start]
    runs = [row for row in journal.read(context.home, log.STREAM) if row.type == "promoter_run"]
    (counts,) = records(connection, sql.read("queries/digest/counts.sql"), {"day": day})
    return Digest(
        day=day,
        hours=round((end - start) / 3600, 2),
        is_partial=is_partial,
        counts=counts,
        scores=scores_between(connection, day, day),
        week_before=scores_between(connection, day - timedelta(7), day - timedelta(1)),
        quotes=records(
            connection,
            """select distinct on (dimension) dimension, quote, turn_id from internal.dated_scores
            where day = $day and score = 0 and quote is not null and source != 'legacy'
            order by dimension, reason != 'check_failed', occurred_at desc limit 3""",
            {"day": day},
        ),
        blocklist=blocklist,
        promoter_runs=[row.body for row in runs if start <= row.at <= end],
        budget_usd=context.config.budget.monthly_usd,
    )
