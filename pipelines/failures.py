"""Keeps the last failed refresh where `beast status` can show it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import duckdb

from beast_ledger import LedgerError
from beast_ledger.pipelines.home import Home, write_private


def explain(error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    if isinstance(error, LedgerError):
        return str(error)
    if isinstance(error, OSError | duckdb.IOException):
        return f"{cause}. Check the free space and permissions there, and run again. Nothing was lost."
    return (
        f"{type(error).__name__}: {cause}. Nothing was lost. "
        "This is a fault in Beast Ledger: run again with BEAST_DEBUG=1 and report what it prints."
    )


@contextmanager
def recording_failure(home: Home) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        with suppress(OSError, LedgerError):  # A full disk must not hide the first error.
            write_private(home.last_failure, f"{datetime.now():%Y-%m-%d %H:%M}: {explain(error)}")
        raise
    home.last_failure.unlink(missing_ok=True)
