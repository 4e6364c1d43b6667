"""Did a guard help? What it did, and whether the user has had to say its rule again."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from beast_ledger.models.live.guards import Guard
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.guards.effects import effects
from beast_ledger.pipelines.features.guards.store import added_at
from beast_ledger.pipelines.features.lessons.finding import times_said
from beast_ledger.reports.guards.model import Effect


def guard_effects(
    context: Context, connection: DuckDBPyConnection, guards: Sequence[Guard]
) -> dict[str, Effect]:
    found = effects(connection, context.config, guards)
    for guard in guards:
        since = added_at(context.home, guard) or context.now()
        found[guard.id].said_again = times_said(connection, guard.rule, guard.checks, guard.project, since)
    return found
