"""Finds flags in the ledger: by a filter, or by their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.warehouse.projects import match_projects
from beast_ledger.pipelines.warehouse.reader import quote, records
from beast_ledger.reports.shared.wording import FLAG_KINDS, RECEIPT_KINDS

Flag = dict[str, Any]  # A row of `flags`.

# A flag that the judge has dropped can still be confirmed, by the id that it had.
_DROPPED = """select
    left(md5(family || ':' || subject_id), 10) as flag_id, null as verdict,
    * exclude (ruled_by, ruling, ruled_at, version, family) replace ('structural' as source),
from internal.rulings where ruled_by = 'judge'"""


class UnknownFlagError(LedgerError):
    pass


@dataclass(frozen=True)
class Filter:
    kinds: Sequence[str] = ()
    projects: Sequence[str] = ()
    session: str | None = None  # The start of its id.
    days: int | None = None


def flags_matching(connection: DuckDBPyConnection, chosen: Filter) -> list[Flag]:
    """The most serious first, whatever their verdicts."""
    conditions = ["true"]
    if chosen.kinds:
        _check_kinds(connection, chosen.kinds)
        conditions.append(f"kind in ({', '.join(map(quote, chosen.kinds))})")
    if projects := match_projects(connection, *chosen.projects):
        conditions.append(f"project in ({', '.join(map(quote, projects))})")
    if chosen.session is not None:
        conditions.append(f"session_id = {quote(one_session(connection, chosen.session))}")
    if chosen.days:
        conditions.append(f"current_date - occurred_at::date between 0 and {chosen.days - 1}")
    return records(
        connection,
        f"""from flags where {" and ".join(conditions)}
        order by source = 'legacy', seriousness desc, confidence desc nulls last, occurred_at desc, 1""",
    )


def _check_kinds(connection: DuckDBPyConnection, kinds: Sequence[str]) -> None:
    if unknown := set(kinds) - FLAG_KINDS.keys() - RECEIPT_KINDS.keys():
        found = [
            kind for (kind,) in connection.execute("select distinct kind from flags order by 1").fetchall()
        ]
        if unknown := unknown - set(found):
            known = ", ".join(dict.fromkeys([*FLAG_KINDS, *found]))
            raise LedgerError(f"There is no kind of flag `{min(unknown)}`. The kinds are: {known}.")


def one_session(connection: DuckDBPyConnection, start: str) -> str:
    found = connection.execute(
        f"select session_id from sessions where starts_with(session_id, {quote(start.strip())}) order by 1"
    ).fetchall()
    if not found or not start.strip():
        raise LedgerError(f"No session's id starts with `{start}`. `beast flags` shows each flag's session.")
    if found[1:] and found[0][0] != start.strip():
        raise LedgerError(f"{len(found):,} sessions start with `{start}`. Give more of the id.")
    return str(found[0][0])


def flags_named(connection: DuckDBPyConnection, ids: Sequence[str]) -> list[Flag]:
    """Each id may be cut short. If any names no flag, or several, that is an error."""
    known = {
        flag["flag_id"]: flag for query in (_DROPPED, "from flags") for flag in records(connection, query)
    }
    named = {}
    for given in ids:
        start = given.strip().lower()
        found = [start] if start in known else sorted(key for key in known if start and key.startswith(start))
        if not found:
            raise UnknownFlagError(f"No flag's id starts with `{given}`, so nothing was marked.")
        if found[1:]:
            raise LedgerError(
                f"`{given}` could be {', '.join(found[:5])}{' or others' * bool(found[5:])}, so nothing was "
                "marked. Give more of the id."
            )
        named[found[0]] = known[found[0]]
    return list(named.values())
