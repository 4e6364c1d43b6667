"""Numbered changes to the archive's schema, and the refusal of a ledger that a later release wrote."""

import zlib
from functools import cache
from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

from beast_ledger import LedgerError, __version__, sql


def available() -> list[Path]:
    return sorted((sql.FOLDER / "migrations").glob("[0-9]*.sql"))


@cache
def release_mark() -> str:
    """Differs wherever the tables may. A ledger keeps that of the release which last refreshed it."""
    definitions = b"".join(path.read_bytes() for path in sorted(sql.FOLDER.glob("[mt]*/**/[!.]*.*")))
    return f"{__version__}:{zlib.crc32(definitions):08x}"


def applied_count(connection: DuckDBPyConnection, ledger: Path) -> int:
    """Return how many migrations the ledger has had, refusing one that we don't know."""
    try:
        rows = connection.execute(
            "select number, release from internal.migrations order by number"
        ).fetchall()
    except CatalogException:
        raise LedgerError(
            f"{ledger} is a DuckDB file, but not a ledger. Move it away, or set BEAST_HOME to another folder."
        ) from None
    number, release = rows[-1] if rows else (0, None)
    if number > len(available()):
        raise LedgerError(
            f"{ledger} was written by a newer Beast Ledger ({release}; this is {__version__}). "
            "It has not been touched. Upgrade beast-ledger to use it."
        )
    return int(number)


def initialise(connection: DuckDBPyConnection) -> None:
    connection.execute(
        """create schema internal;
        create table internal.migrations (number integer primary key, name varchar, release varchar)"""
    )


def migrate(connection: DuckDBPyConnection, applied: int) -> None:
    for number, path in enumerate(available()[applied:], applied + 1):
        connection.execute(path.read_text(encoding="utf-8"))
        connection.execute(
            "insert into internal.migrations values (?, ?, ?)", [number, path.stem, __version__]
        )
    if 0 < applied < len(available()):
        # Or DuckDB cannot append to an altered table to which another program gave larger row groups.
        connection.execute("checkpoint")
