"""What a digest announces beyond its own day: a change, and what a trial has shown."""

from dataclasses import replace
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.features.trial.results import trial_advice
from beast_ledger.reports.shared.markdown import code

_NEWS_DAYS = 35  # A change takes a while to find, and is then repeated for the rest of these.
_MOST_CHANGES = 3


def news_of(context: Context, connection: DuckDBPyConnection, day: date) -> list[str]:
    recent = [
        change
        for change in changes_over_time(connection, Scope(day)).changes
        if change.day and change.day > day - timedelta(_NEWS_DAYS)
    ]
    lines = [f"**Confirmed change:** {code(change.sentence, 400)}" for change in recent[:_MOST_CHANGES]]
    return lines + trial_advice(replace(context, as_of=day), connection)
