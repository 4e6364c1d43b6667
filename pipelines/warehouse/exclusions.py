"""Which sessions are of an excluded project, and the ledger without them, for all that leaves the machine."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from beast_ledger.hooks.exclusion import hashed, marker_name
from beast_ledger.hooks.repositories import is_excluded
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import listed, open_ledger, read_state


def sessions_in(home: Home, folders: list[str], visits: Sequence[tuple[str, str | None]] = ()) -> set[str]:
    """The hashes of those that a hook saw in one of the folders, or that visited one."""
    seen = {path.suffix[1:] for each in folders for path in home.main.markers.glob(marker_name(each, "*"))}
    # Gemini CLI may record only a hash of the folder, which is then the project's name.
    folders = [*folders, *(f"gemini-{hashed(each)[:12]}" for each in folders)]
    places = {path for path in {path for _, path in visits} if path and is_excluded(path, folders)}
    return seen | {hashed(session_id) for session_id, path in visits if session_id and path in places}


def excluded_sessions(context: Context, connection: DuckDBPyConnection) -> list[str]:
    """The ids of those that were archived before their project was excluded."""
    if context.home.is_synthetic or not (folders := context.config.excluded_folders):
        return []
    visits = connection.execute(
        """select distinct session_id, unnest([cwd, project]) from internal.entries
        union select session_id, cwd from internal.hook_rows
        union select session_id, null from internal.journal where session_id is not null"""
    ).fetchall()
    known = json.loads(read_state(connection).get("excluded_sessions", "[]"))
    hashes = {*known, *sessions_in(context.home, folders, visits)}
    return sorted(name for name in {session_id for session_id, _ in visits} if hashed(name) in hashes)


def hide_excluded(context: Context, connection: DuckDBPyConnection) -> None:
    """From here on, each table's name means a view of it without the excluded sessions that it archived."""
    if not (hidden := excluded_sessions(context, connection)):
        return
    connection.execute(f"create temp table hidden as from {listed(hidden)}")
    tables = connection.execute(
        """select schema_name || '.' || table_name, list(column_name) from duckdb_columns()
        where database_name = 'ledger' group by all"""
    ).fetchall()
    is_hidden = "coalesce(session_id in (from hidden), false)"
    connection.execute("attach ':memory:' as shareable (read_only false); create schema shareable.internal")
    for name, columns in tables:
        condition = "true"
        if "session_id" in columns:
            condition = f"not {is_hidden}"
        elif "turn_id" in columns:
            condition = (
                f"turn_id is null or turn_id not in (select turn_id from ledger.main.turns where {is_hidden})"
            )
        connection.execute(f"create view shareable.{name} as from ledger.{name} where {condition}")
    connection.execute("use shareable")


@contextmanager
def open_shareable(context: Context) -> Iterator[DuckDBPyConnection]:
    """Whatever is sent to a model, or exported, is read through this."""
    with open_ledger(context.home, context.config.timezone) as connection:
        hide_excluded(context, connection)
        yield connection
