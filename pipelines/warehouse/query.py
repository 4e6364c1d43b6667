"""Runs a query that a user typed."""

from collections.abc import Iterator

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.failures import RESTORE

# A PIVOT parses as MULTI.
_READING = (StatementType.SELECT, StatementType.EXPLAIN, StatementType.MULTI, StatementType.PRAGMA)


def select(connection: DuckDBPyConnection, query: str) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """Return the column names, and the rows as they come."""
    try:
        statements = connection.extract_statements(query)
        if not statements:
            raise LedgerError('Give a query, such as "select count(*) from turns".')
        if any(statement.type not in _READING for statement in statements):
            raise LedgerError("The ledger is read-only here. Give a query, such as SELECT or DESCRIBE.")
        result = connection.execute(query)
    except duckdb.Error as error:
        raise _mistake(error) from None
    return [column[0] for column in result.description], _rows(result)


def _rows(result: DuckDBPyConnection) -> Iterator[tuple[object, ...]]:
    try:
        while rows := result.fetchmany(2_000):
            yield from rows
    except duckdb.Error as error:
        raise _mistake(error) from None


def _mistake(error: duckdb.Error) -> LedgerError:
    if str(error).startswith(("Corrupt database file", "IO Error: Could not read enough bytes")):
        return LedgerError(f"The ledger is damaged ({error}). {RESTORE}")
    return LedgerError(f'{error}\nThe queries "show tables" and "describe turns" list what there is.')
