"""Runs a query that a user typed."""

from collections.abc import Iterator

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from beast_ledger import LedgerError

_READING = (StatementType.SELECT, StatementType.EXPLAIN)


def _only_reads(statement: duckdb.Statement) -> bool:
    """A PIVOT parses as several statements, of which those that DuckDB adds itself have no text."""
    return statement.type in _READING or statement.type == StatementType.MULTI or not statement.query


def select(connection: DuckDBPyConnection, query: str) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    """Return the column names, and the rows as they come."""
    try:
        statements = connection.extract_statements(query)
        if not statements:
            raise LedgerError('Give a query, such as "select count(*) from turns".')
        if not all(map(_only_reads, statements)):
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
    return LedgerError(f'{error}\nThe queries "show tables" and "describe turns" list what there is.')
