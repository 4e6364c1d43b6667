"""What each table is: the header of its file in `sql/tables`, which drives its schema, checks and docs."""

from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from beast_ledger import sql
from beast_ledger.pipelines.warehouse.reader import quote

# `archive` is the one mode that is not derived. Its sources get deleted, so it is migrated, never dropped.
Mode = Literal["view", "rebuilt", "by_session", "archive"]


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    type: str
    about: str
    values: list[str | int] | None = None
    at_least: float | None = None
    at_most: float | None = None
    references: str | None = None  # A table whose one-column key holds every value.


class Table(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    subject: str
    query: str  # Empty in a `.yml` file, whose table Python fills.
    description: str
    mode: Mode
    key: list[str] = []
    unique: list[str] = []  # Like a key, but any number of rows may have a null in it.
    rows_of: str | None = None  # A table that this view only adds columns to, and so has the grain of.
    columns: dict[str, Column] = {}
    columns_from: str | None = None
    is_internal: bool = False

    @property
    def relation(self) -> str:
        return f"internal.{self.name}" if self.is_internal else self.name

    @property
    def types(self) -> dict[str, str]:
        return {name: column.type for name, column in self.columns.items()}


@cache
def _paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(sql.FOLDER.glob("tables/*/[!.]*.*"))}


@cache
def table(name: str) -> Table:
    path = _paths()[name]
    header, _, query = path.read_text(encoding="utf-8").removeprefix("/*\n").partition("\n*/\n")
    fields = yaml.load(header, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    found = msgspec.convert({"name": name, "subject": path.parent.name, "query": query, **fields}, Table)
    if found.columns_from:
        found.columns = table(found.columns_from).columns
    return found


def tables() -> dict[str, Table]:
    return {name: table(name) for name in _paths()}


def definition(table: Table) -> str:
    """The statements that create a table or view, unless it is migrated, and describe it."""
    statements, kind = [], "view" if table.mode == "view" else "table"
    if table.mode == "view":
        statements.append(f"create or replace view {table.relation} as {table.query}\n")
    elif table.mode != "archive":
        columns = ", ".join(f'"{name}" {kind}' for name, kind in table.types.items())
        statements.append(f"create or replace table {table.relation} ({columns})")
    statements.append(f"comment on {kind} {table.relation} is {quote(table.description)}")
    for name, column in table.columns.items():
        statements.append(f'comment on column {table.relation}."{name}" is {quote(column.about)}')
    return f"begin; {'; '.join(statements)}; commit"
