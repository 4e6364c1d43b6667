"""What a table's header promises, as SQL. A broken `grain` blocks publishing; the others are reported."""

from collections.abc import Callable
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.reader import quote

REMEDY = "This is a fault in Beast Ledger, or the ledger was edited by hand. Please report it."


class Contract(NamedTuple):
    table: str
    name: str
    description: str
    query: str  # For each thing that it guards: its name, how many rows break it, and one such value.
    proof: str = ""  # A quicker query, which is true only if nothing breaks it.

    def problems(self, execute: Callable[[str], DuckDBPyConnection]) -> list[str]:
        if self.proof and execute(self.proof).fetchall()[0][0]:
            return []
        return [
            f"{what}: {count} unexpected, such as {example}"
            for what, count, example in execute(self.query).fetchall()
            if count
        ]


class BrokenContractError(LedgerError):
    def __init__(self, contract: Contract, problems: list[str]) -> None:
        super().__init__(
            f"`{contract.table}` came out wrong, so nothing was published. {contract.description} "
            f"Found: {'; '.join(problems)}. {REMEDY}"
        )
        self.contract, self.problems = contract, problems


def grain(table: Table) -> Contract | None:
    if not (names := table.key or table.unique):
        return None
    columns = ", ".join(f'"{name}"' for name in names)
    has_null = " or ".join(f'"{name}" is null' for name in names)
    is_wrong = f"count(*) > 1 or {has_null}" if table.key else f"count(*) > 1 and not ({has_null})"
    query = f"""select {quote(", ".join(names))}, count(*), min(example) from (
        select concat_ws(', ', {columns}) as example
        from {table.relation} group by {columns} having {is_wrong}
    )"""
    counted = "count(*)" if table.key else f"count(*) filter (not ({has_null}))"
    proof = f"""select {counted} = count(distinct hash({columns})) filter (not ({has_null}))
        from {catalog.table(table.rows_of or table.name).relation}"""
    return Contract(table.name, "grain", f"One row per {', '.join(names)}.", query, proof)


def _rows_that_break(
    table: Table, name: str, description: str, faults: list[tuple[str, str]]
) -> list[Contract]:
    """Each fault is a column, and the condition that a wrong row meets."""
    counts = (
        f"""select {quote(column)}, count(*), min("{column}"::varchar)
        from {table.relation} as child where {is_wrong}"""
        for column, is_wrong in faults
    )
    return [Contract(table.name, name, description, " union all ".join(counts))] if faults else []


def _ranges(table: Table) -> list[Contract]:
    faults = [("rate", "rate not between rate_low and rate_high")] if "rate_low" in table.columns else []
    for name, column in table.columns.items():
        if column.values:
            allowed = ", ".join(quote(str(value)) for value in column.values)
            faults.append((name, f'"{name}"::varchar not in ({allowed})'))
        limits = {"<": column.at_least, ">": column.at_most}
        faults += [(name, f'"{name}" {sign} {limit}') for sign, limit in limits.items() if limit is not None]
    return _rows_that_break(table, "ranges", "Values lie in their stated ranges.", faults)


def _references(table: Table) -> list[Contract]:
    targets = {name: column.references for name, column in table.columns.items() if column.references}
    faults = [
        (
            name,
            f"child.{name} is not null and child.{name} not in (select {catalog.table(to).key[0]} from {to})",
        )
        for name, to in targets.items()
    ]
    description = f"Ids lead to rows of {', '.join(sorted(set(targets.values())))}."
    return _rows_that_break(table, "references", description, faults)


def advisory(table: Table) -> list[Contract]:
    """Those that one odd transcript could break, which must not stop every later refresh."""
    return [] if table.is_internal else [*_ranges(table), *_references(table)]
