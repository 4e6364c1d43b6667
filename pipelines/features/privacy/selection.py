"""What one `beast forget` covers."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.transcript.projects import is_within
from beast_ledger.pipelines.warehouse.erasures import AUTOHEALTH_ID_CHARS, IMPORTED, Erasures

_SHORTEST_PREFIX = 4
_ALL_ROWS = f"""(
    select session_id, occurred_at from internal.entries
    union all select session_id, occurred_at from internal.hook_rows
    union all select session_id, occurred_at from internal.journal where type in {IMPORTED}
)"""


@dataclass
class Selection:
    erasures: Erasures
    session_ids: set[str]  # Those that lose anything.
    turn_ids: set[str]
    days: set[date]
    projects: set[str]
    spared: list[str] = field(default_factory=list)  # Projects in folders below the one that goes.


def _column(connection: DuckDBPyConnection, query: str, *values: object) -> set[Any]:
    return {value for (value,) in connection.execute(query, values).fetchall()}


def sessions_named(connection: DuckDBPyConnection, name: str) -> set[str]:
    found = _column(
        connection, f"select distinct session_id from {_ALL_ROWS} where starts_with(session_id, ?)", name
    )
    found -= {each[:AUTOHEALTH_ID_CHARS] for each in found if len(each) > AUTOHEALTH_ID_CHARS}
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


def projects_below(connection: DuckDBPyConnection, project: str) -> list[str]:
    others = _column(connection, "select distinct project from sessions where project != ?", project)
    return sorted(each for each in others if is_within(each, [project]))


def select(connection: DuckDBPyConnection, session_ids: set[str], before: float) -> Selection:
    entry_ids = _column(
        connection,
        """with owned as (
            select entry_id, opener_id from internal.owned where session_id in (select unnest($1::varchar[]))
        )
        select entry_id from owned where entry_id = opener_id
        union select entry_id from internal.entries where entry_id = opener_id and epoch(occurred_at) < $2
        union select split_part(entry_id, '#', 1) from internal.entries semi join owned using (entry_id)
        where session_id not in (select unnest($1::varchar[]))""",
        sorted(session_ids),
        before,
    )
    erasures = Erasures.new(session_ids, entry_ids, before)
    erasures.declare(connection)
    rows = f"from {_ALL_ROWS} where is_erased(session_id, epoch(occurred_at))"
    turns = (
        "from turns inner join sessions using (session_id) where is_erased(session_id, "
        "epoch(turns.started_at))"
    )
    return Selection(
        erasures,
        _column(connection, f"select distinct session_id {rows} and session_id is not null"),
        _column(connection, f"select turn_id {turns}"),
        _column(connection, f"select distinct occurred_at::date {rows}"),
        _column(connection, f"select distinct project {turns} and project is not null"),
    )
