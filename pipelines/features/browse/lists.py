"""The temporary tables that browsing reads, each built once for a connection, and the filter over them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.pipelines.warehouse.reader import quote, records, scalar
from beast_ledger.reports.shared.text import one_line

_INPUTS = {
    "turn_list": (),
    "flag_list": ("turn_list",),
    "session_list": ("turn_list",),
    "observations": ("flag_list",),
}
LISTS = tuple(_INPUTS)
SERIOUS = 6  # The `seriousness` of an unchecked claim.


def need(connection: DuckDBPyConnection, *names: str) -> None:
    for name in names:
        if not scalar(connection, f"select getvariable('has_{name}')"):
            need(connection, *_INPUTS[name])
            connection.execute(
                f"create or replace temp table {name} as {sql.read(f'queries/browse/{name}.sql')}"
            )
            connection.execute(f"set variable has_{name} = true")


def literal(text: str) -> str:
    """For what a person typed, which may hold what SQL cannot. To bind it would import pandas."""
    return quote(text.replace("\0", "\ufffd").encode("utf-8", "replace").decode())


def among(values: Collection[str]) -> str:
    return f"in ({', '.join(map(literal, values)) or 'null'})"


def folded(text: str) -> str:
    """As `internal.passages` holds its words."""
    return f"lower(nfc_normalize({literal(text)}))"


def entries_at(
    connection: DuckDBPyConnection, numbers: Collection[int | None], columns: str
) -> dict[int, dict[str, Any]]:
    """With the numbers spelled out, DuckDB unpacks only the parts of the archive that hold them."""
    wanted = ", ".join(str(number) for number in numbers if number is not None) or "null"
    rows = records(
        connection, f"select entry_no, {columns} from internal.entries where entry_no in ({wanted})"
    )
    return {row["entry_no"]: row for row in rows}


@dataclass(frozen=True)
class Choice:
    """Which turns are meant. What is left empty does not narrow them."""

    projects: Sequence[str] = ()
    agent: str | None = None
    model: str | None = None
    branch: str | None = None
    session_id: str | None = None
    since: date | None = None
    until: date | None = None
    without: Sequence[str] = ()  # Sessions.

    def condition(self) -> str:
        """Over `turn_list` or `flag_list`."""
        named = {name: getattr(self, name) for name in ("agent", "model", "branch", "session_id")}
        parts = [f"{name} = {literal(value)}" for name, value in named.items() if value]
        parts += [f"project {among(self.projects)}"] * bool(self.projects)
        parts += [f"session_id not {among(self.without)}"] * bool(self.without)
        parts += [f"day {sign} '{day}'" for sign, day in ((">=", self.since), ("<=", self.until)) if day]
        return " and ".join(parts) or "true"

    def rows_of(self, connection: DuckDBPyConnection, key: str) -> str:
        """A condition on any table with a `session_id`. Where turns must be told apart, it goes by `key`."""
        if self.model or self.branch or self.since or self.until:
            need(connection, "turn_list")
            return f"{key} in (select {key} from turn_list where {self.condition()})"
        if self.projects or self.agent:
            return f"session_id in (select session_id from sessions where {self.condition()})"
        return self.condition()


def options(connection: DuckDBPyConnection, column: str, chosen: Choice | None = None) -> list[str]:
    """The projects, agents, models or branches that there are, the busiest first."""
    need(connection, "turn_list")
    found = connection.execute(
        f"""select {column} from turn_list where {column} is not null and {(chosen or Choice()).condition()}
        group by {column} order by count(*) desc, {column}"""
    )
    return [name for (name,) in found.fetchall()]


def one_called(connection: DuckDBPyConnection, column: str, name: str) -> str:
    """The agent or model of this name, or the only one that has it as a part."""
    known = options(connection, column)
    like = [name] if name in known else [each for each in known if name.lower() in each.lower()]
    if len(like) == 1:
        return like[0]
    problem = f"Several {column}s are" if like else f"No {column} in the ledger is"
    listed = ", ".join(one_line(each, 60) for each in (like or known)[:15]) or "none yet"
    raise LedgerError(f"{problem} called `{one_line(name, 60)}`. Choose from: {listed}.")


def latest_day(connection: DuckDBPyConnection, chosen: Choice | None = None) -> date | None:
    """A turn dated after today is not the latest."""
    need(connection, "turn_list")
    day: date | None = scalar(
        connection,
        f"select max(day) from turn_list where day <= current_date and {(chosen or Choice()).condition()}",
    )
    return day
