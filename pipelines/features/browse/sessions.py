"""Lists sessions, and finds one by its id."""

from collections.abc import Collection
from difflib import SequenceMatcher

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.features.browse.lists import Choice, among, folded, need
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.model import Session
from beast_ledger.reports.browse.wording import SORTS, resume_command
from beast_ledger.reports.shared.text import TRY_DEMO, one_line

_MATCHES_SHOWN = 5
_ORDERS = {"time": "ended_at", "turns": "turn_count", "tokens": "tokens", "flags": "flag_count"}


def list_sessions(
    connection: DuckDBPyConnection,
    chosen: Choice,
    title: str = "",
    is_flagged: bool = False,
    sort: str = "time",
    is_reversed: bool = False,
    start: int = 0,
    limit: int | None = None,
) -> tuple[list[Session], int]:
    """Some of those that match, and how many do. Names sort from A, and figures from the largest."""
    if sort not in SORTS:
        raise LedgerError(
            f"Sessions cannot be sorted by `{one_line(sort, 40)}`. Choose from {', '.join(SORTS)}."
        )
    need(connection, "session_list", "flag_list")
    conditions = [chosen.rows_of(connection, "session_id"), *["flag_count > 0"] * is_flagged]
    conditions += [f"contains(lower(nfc_normalize(title)), {folded(word)})" for word in title.split()]
    name = "parse_filename(project)" if sort == "project" else sort
    direction = "desc" if (sort in _ORDERS) != is_reversed else "asc"
    rows = records(
        connection,
        f"""select *, count(*) over () as total from (
            select session_list.*, coalesce(held, 0) as flag_count from session_list
            left join (
                select session_id, count(*) as held from flag_list
                where verdict is distinct from 'dismissed' group by session_id
            ) using (session_id)
        )
        where {" and ".join(conditions)}
        order by {_ORDERS.get(sort, f"lower({name})")} {direction} nulls last, ended_at desc, session_id
        limit {limit or "all"} offset {start}""",
    )
    totals = [row.pop("total") for row in rows]
    for row in rows:
        row["resume_command"] = resume_command(row["agent"], row["session_id"], row["cwd"])
    return [Session(**row) for row in rows], max(totals, default=0)


def titles_of(connection: DuckDBPyConnection, session_ids: Collection[str]) -> dict[str, str | None]:
    found = connection.execute(
        f"select session_id, title from sessions where session_id {among(session_ids)}"
    )
    return dict(found.fetchall())


def find_session(connection: DuckDBPyConnection, name: str) -> str:
    """A whole id, the start of just one, or `last`. A turn dated after today is not the latest."""
    known = connection.execute(
        """select session_id, concat_ws('  ', strftime(ended_at, '%Y-%m-%d %H:%M'), project)
        from sessions full join (select distinct session_id from call_modes) using (session_id)
        left join (
            select session_id, max(started_at) as last_turn_at from turns
            where started_at::date <= current_date group by session_id
        ) using (session_id)
        order by if(ended_at::date <= current_date, ended_at, last_turn_at) desc nulls last, session_id"""
    ).fetchall()
    if not known:
        raise LedgerError(f"The ledger holds no sessions yet. {TRY_DEMO}")
    about: dict[str, str] = dict(known)
    if name in about or name == "last":
        return name if name in about else next(iter(about))
    typed = name.strip().lower()[:100]
    matches = [session_id for session_id in about if session_id.lower().startswith(typed)]
    if typed and len(matches) == 1:
        return matches[0]
    if matches:
        problem = f"{len(matches):,} sessions start with `{one_line(name, 60)}`. Give more of the id:"
    else:
        problem = f"No session starts with `{one_line(name, 60)}`. Give an id or `last`. The nearest are:"
        matches = sorted(about, key=lambda each: -SequenceMatcher(None, typed, each[: len(typed)]).ratio())
    lines = (f"  {one_line(each, 100)}  {one_line(about[each], 80)}" for each in matches[:_MATCHES_SHOWN])
    raise LedgerError("\n".join([problem, *lines]))
