"""Beast Ledger's public Python API. A name is internal unless it is in `__all__`, here or in `notebooks`."""

from __future__ import annotations

# Hooks import this package on every tool call, so it imports nothing until asked.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["LedgerError", "__version__", "connect"]
__version__ = "0.2.0"


class LedgerError(Exception):
    """A failure that the user can mend. The message names the cause and the remedy."""


def connect() -> DuckDBPyConnection:
    """Return a read-only DuckDB connection to the ledger under `BEAST_HOME`.

    The connection keeps the view that it opened and never blocks a refresh. Call again to see a later one.
    """
    from importlib import import_module

    # By name, as every layer imports this module, which must therefore lie below them all.
    connection: DuckDBPyConnection = import_module(
        "beast_ledger.pipelines.warehouse.reader"
    ).open_own_ledger()
    return connection
