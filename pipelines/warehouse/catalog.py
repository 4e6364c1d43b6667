"""The table definitions in `sql/tables`. One file drives a table's schema, asset, checks and docs."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Literal

import msgspec
import yaml

from beast_ledger import sql

Build = Literal[
    "ingest", "identity", "per_session", "view", "detectors", "whole", "rates", "calibration", "python"
]


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    type: str
    about: str
    values: list[str | int] | None = None
    at_least: float | None = None
    at_most: float | None = None
    references: str | None = None  # A table whose one-column key holds every value.


class Table(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    description: str
    group: str
    build: Build
    depends_on: list[str] = []
    source: str = "transcripts"  # What it is read from, if it depends on no table.
    key: list[str] = []
    unique: list[str] = []  # Like a key, but any number of rows may have a null in it.
    columns: dict[str, Column] = {}
    columns_from: str | None = None
    is_internal: bool = False
    is_archived: bool = False
    is_deferred: bool = False  # Too slow for every refresh, so built daily and when a command needs it.
    # For `build: python`: `module:function` under `pipelines`, called with (job, staging, workers, tables).
    builder: str = ""
    is_by_session: bool = False  # The builder is called only for the sessions in the table `pending`.
    version: int = 1  # Of the builder. Raising it builds the table again.

    @property
    def relation(self) -> str:
        return f"internal.{self.name}" if self.is_internal else self.name

    @property
    def step(self) -> str:
        """Tables that one pass of Python fills share a step."""
        return self.build if self.build in ("ingest", "detectors") else self.builder or self.name

    @property
    def follows_sessions(self) -> bool:
        """Whether it is rebuilt for changed sessions alone."""
        return self.is_by_session or self.build in ("identity", "per_session", "detectors")

    @property
    def is_derived(self) -> bool:
        """A derived table is dropped and rebuilt when its definition changes. The others are migrated."""
        return self.build != "ingest" and not self.is_archived

    @property
    def types(self) -> dict[str, str]:
        return {name: column.type for name, column in self.columns.items()}

    @property
    def query(self) -> str:
        return "" if self.build in ("ingest", "detectors", "python") else sql.read(f"tables/{self.name}.sql")


@cache
def tables() -> dict[str, Table]:
    """Every table by name, each after those that it depends on."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    found = {
        path.stem: msgspec.convert({"name": path.stem, **yaml.load(path.read_bytes(), loader)}, Table)
        for path in sorted((sql.FOLDER / "tables").glob("*.yml"))
    }
    for table in found.values():
        if table.columns_from:
            table.columns = found[table.columns_from].columns
    order = TopologicalSorter({name: table.depends_on for name, table in found.items()}).static_order()
    return {name: found[name] for name in order}


def quick_tables() -> list[str]:
    """The tables that every refresh brings up to date."""
    return [name for name, table in tables().items() if not table.is_deferred]


@cache
def steps() -> dict[str, list[Table]]:
    """The tables of each step, with the steps in an order that can be run."""
    grouped: dict[str, list[Table]] = {}
    for table in tables().values():
        grouped.setdefault(table.step, []).append(table)
    graph = {step: sorted(upstream_steps(members)) for step, members in grouped.items()}
    return {step: grouped[step] for step in TopologicalSorter(graph).static_order()}


def upstream_steps(members: list[Table]) -> set[str]:
    return {tables()[name].step for table in members for name in table.depends_on} - {members[0].step}
