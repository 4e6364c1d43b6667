"""What one `beast forget` covers."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.privacy.erasures import Erasures

_SHORTEST_PREFIX = 4
_ALL_ROWS = """(
    select session_id, occurred_at from internal.entries
    union all select session_id, occurred_at from internal.hook_rows
    union all select session_id, occurred_at from internal.journal
    where type like 'legacy%' and session_id is not null
)"""


@dataclass
class Selection:
    erasures: Erasures
    session_ids: set[str]  # Those that lose anything.
    turn_ids: set[str]
    days: set[date]
    projects: set[str]


def _column(connection: DuckDBPyConnection, query: str, *values: object) -> set[Any]:
    return {value for (value,) in connection.execute(query, values).fetchall()}


def sessions_named(connection: DuckDBPyConnection, name: str) -> set[str]:
    found = _column(
        connection, f"select distinct session_id from {_ALL_ROWS} where starts_with(session_id, ?)", name
    )
    # autohealth's trace names a session by its first 12 characters.
    found -= {each[:12] for each in found if len(each) > 12}
    found = {name} if name in found else found
    if len(found) == 1 and (name in found or len(name) >= _SHORTEST_PREFIX):
        return found
    if found:
        raise LedgerError(f"`{name}` could be {', '.join(sorted(found)[:5])}. Give more of the id.")
    raise LedgerError(f'No session id starts with `{name[:80]}`. `beast sql "from sessions"` lists them.')


def sessions_of(connection: DuckDBPyConnection, projects: list[str]) -> set[str]:
    """With those that left no transcript, and subagents whose parent is gone."""
    return _column(
        connection,
        """select session_id from sessions where project in (select unnest($1::varchar[]))
        union select session_id from (
            select session_id, cwd as folder from internal.hook_rows
            union select session_id, project from internal.entries
        ) anti join sessions using (session_id)
        where folder in (select unnest($1::varchar[]))""",
        projects,
    )


def select(connection: DuckDBPyConnection, session_ids: set[str], before: float) -> Selection:
    copied = _column(
        connection,
        """select split_part(entry_id, '#', 1) from internal.entries
        where session_id not in (select unnest($1::varchar[])) and entry_id in (
            select entry_id from internal.owned where session_id in (select unnest($1::varchar[]))
        )""",
        sorted(session_ids),
    )
    erasures = Erasures.new(session_ids, copied, before)
    erasures.declare(connection)
    rows = f"from {_ALL_ROWS} where is_erased(session_id, epoch(occurred_at))"
    turns = (
        "from turns inner join sessions using (session_id) where is_erased(session_id, "
        "epoch(turns.started_at))"
    )
    return Selection(
        erasures,
        _column(connection, f"select distinct session_id {rows}"),
        _column(connection, f"select turn_id {turns}"),
        _column(connection, f"select distinct occurred_at::date {rows}"),
        _column(connection, f"select distinct project {turns} and project is not null"),
    )
