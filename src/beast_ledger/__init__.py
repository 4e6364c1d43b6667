"""Beast Ledger's public Python API. A name is internal unless it is in `__all__`, here or in `notebooks`."""

from __future__ import annotations

# Hooks import this package on every tool call, so it imports nothing until asked.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["LedgerError", "__version__", "connect"]
__version__ = "0.1.0"


class LedgerError(Exception):
    """A failure that the user can mend. The message names the cause and the remedy."""


def connect() -> DuckDBPyConnection:
    """Return a read-only DuckDB connection to the ledger under `BEAST_HOME`.

    The connection keeps the view that it opened and never blocks a refresh. Call again to see a later one.
    """
    from beast_ledger.pipelines.config import load_config
    from beast_ledger.pipelines.home import Home
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    home = Home.from_environment()
    return open_ledger(home, load_config(home).timezone)
