"""Read-only access to the published ledger."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.config import load_config
from beast_ledger.pipelines.core.failures import RESTORE
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse import migrations

# Extensions are downloads, and nothing may leave the machine unasked.
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


class DamagedLedgerError(LedgerError):
    """The file itself is at fault, rather than who holds it or which release wrote it."""


def quote(text: str | Path) -> str:
    """Write text as a SQL literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def open_ledger(home: Home, timezone: str | None = None) -> DuckDBPyConnection:
    """Open the ledger as it is now.

    DuckDB shares one instance among a process's connections to a path, which would pin a notebook to the
    file that a refresh has since replaced. Attaching to a private instance avoids that.
    """
    if not home.ledger.exists():
        raise LedgerError(f"There is no ledger in {home.root} yet. Run `beast report`, or try `beast demo`.")
    connection = duckdb.connect(config=OFFLINE)
    try:
        attach_read_only(connection, home.ledger)
        migrations.applied_count(connection, home.ledger)
    except BaseException:
        connection.close()
        raise
    if timezone:
        connection.execute(f"set global TimeZone = {quote(timezone)}")
    return connection


def open_own_ledger() -> DuckDBPyConnection:
    home = Home.from_environment()
    return open_ledger(home, load_config(home).timezone)


def attach_read_only(connection: DuckDBPyConnection, ledger: Path) -> None:
    try:
        connection.execute(f"attach {quote(ledger)} as ledger (type duckdb, read_only)")
        # With the empty database gone, the ledger is the default for cursors too.
        connection.execute("use ledger; detach memory")
        with suppress(duckdb.InvalidInputException):  # In a notebook without ipywidgets, it is already off.
            connection.execute("set enable_progress_bar = false")
    except duckdb.Error as error:
        raise unusable_ledger(ledger, error) from None


def unusable_ledger(ledger: Path, error: Exception) -> LedgerError:
    cause = str(error).partition("\n")[0]
    if "lock" in cause.lower().replace("block", ""):
        remedy = "Another program has it open for writing. Close that, or open it with `duckdb -readonly`."
    elif "newer version" in str(error) or "version number" in cause:
        remedy = "A newer release wrote it, and it has not been touched. Upgrade beast-ledger."
    elif "permission denied" in cause.lower():
        remedy = "Check its owner and permissions."
    elif "Cannot open file" in cause:  # As Windows refuses one that is held.
        remedy = "Close any program that has it open for writing, and check its permissions."
    else:
        return DamagedLedgerError(f"{ledger} cannot be opened ({cause}). It has not been touched. {RESTORE}")
    return LedgerError(f"{ledger} cannot be opened ({cause}). {remedy}")


def records(connection: DuckDBPyConnection, query: str, values: object = None) -> list[dict[str, Any]]:
    result = connection.execute(query, values)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(connection: DuckDBPyConnection, query: str) -> Any:
    rows = connection.execute(query).fetchall()
    return rows[0][0] if rows else None


def read_state(connection: DuckDBPyConnection) -> dict[str, str]:
    return dict(connection.execute("select key, value from internal.state").fetchall())


def listed(texts: Collection[str]) -> str:
    """A subquery of the texts. To bind a list, DuckDB would import pandas."""
    return f"(select unnest({quote(json.dumps(list(texts)))}::json::varchar[]))"
