"""How a command brings the ledger up to date before it reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beast_ledger.cli import common
from beast_ledger.cli.output import warn

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from beast_ledger.pipelines.core.context import Context


def refreshed(context: Context, is_full: bool = False) -> Context:
    """In a read-only home, the ledger as it is will do."""
    from beast_ledger.pipelines.core.context import RefreshRequest
    from beast_ledger.pipelines.refresh import ReadOnlyHomeError, refresh

    try:
        with common.showing_progress(context) as shown:
            warnings = refresh(shown, RefreshRequest(is_full=is_full)).warnings
    except ReadOnlyHomeError as error:
        warnings = [str(error)]
    for warning in warnings:
        warn(warning)
    return context


def fresh_ledger(context: Context, is_full: bool = False) -> DuckDBPyConnection:
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    return open_ledger(refreshed(context, is_full).home, context.config.timezone)


def stored_ledger(context: Context) -> DuckDBPyConnection:
    """As it is, unless another release wrote it: it may then lack tables, and is refreshed once."""
    from beast_ledger.pipelines.warehouse.migrations import release_mark
    from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state

    connection = open_ledger(context.home, context.config.timezone)
    if read_state(connection).get("release") == release_mark():
        return connection
    connection.close()
    try:
        refreshed(context)
    except Exception as error:  # What it holds can still be read, even on a full disk.
        from beast_ledger.pipelines.core.failures import explain

        warn(f"The ledger is as an earlier release left it. {explain(error)}")
    return open_ledger(context.home, context.config.timezone)


def lack_of_history(context: Context, connection: DuckDBPyConnection) -> str:
    """What to say in place of "nothing found" where there was nothing to look in. Else ""."""
    from beast_ledger.pipelines.sources.discovery import places_of
    from beast_ledger.pipelines.warehouse.reader import scalar

    if scalar(connection, "select exists (from turns) or exists (from scores)"):
        return ""
    places = ", ".join(map(str, places_of(context.home)))
    return f"There is no agent history in {places} yet. To look around on made-up data: beast demo"
