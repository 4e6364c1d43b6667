"""Keeps each stage's last failure, until it next succeeds, for `beast status` and the status line."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import duckdb

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.interrupts import is_interrupt

RESTORE = "Run `beast restore` to rebuild it from its backup and the raw data."
_JOB_NAMES = {"evol": "evolution"}


def is_disk_fault(error: BaseException | None) -> bool:
    """Whether it comes from a disk that takes no more, however SQLite, DuckDB or Dagster has wrapped it."""
    return error is not None and (
        getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        or (isinstance(error, OSError | duckdb.Error) and os.strerror(errno.ENOSPC) in str(error))
        or is_disk_fault(error.__cause__)
    )


def explain(error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    if isinstance(error, LedgerError):
        return str(error)
    if isinstance(error, duckdb.Error) and ("corrupt" in cause.lower() or "not read enough bytes" in cause):
        return f"The ledger is damaged ({cause}). {RESTORE}"
    if isinstance(error, OSError | duckdb.IOException):
        return f"{cause}. Check the free space and permissions there, and run again. Nothing was lost."
    if is_disk_fault(error):
        return (
            f"The disk of {Home.from_environment().root} is full or failing ({cause}). "
            "Free some space there, and run again. Nothing was lost."
        )
    return (
        f"{type(error).__name__}: {cause}. Nothing was lost. "
        "This is a fault in Beast Ledger: run again with BEAST_DEBUG=1 and report what it prints."
    )


def set_failure(home: Home, stage: str, problem: str | None, count: int = 0) -> None:
    """A count of failures, if given, is the file's first word, for the status line."""
    path = home.failures / f"{stage}.txt"
    with suppress(OSError, LedgerError):  # A full disk must not hide the first error.
        if problem:
            write_private(
                path,
                f"{count} The {_JOB_NAMES.get(stage, stage)} job failed at "
                f"{datetime.now():%Y-%m-%d %H:%M}: {problem}",
            )
        else:
            path.unlink(missing_ok=True)


def failure_of(home: Home, stage: str) -> str | None:
    try:
        return (home.failures / f"{stage}.txt").read_text(encoding="utf-8").partition(" ")[2]
    except FileNotFoundError:
        return None


def failures(home: Home) -> list[str]:
    return list(
        filter(None, (failure_of(home, path.stem) for path in sorted(home.failures.glob("[!.]*.txt"))))
    )


@contextmanager
def recording_failure(home: Home, stage: str, is_last: bool = True) -> Iterator[None]:
    """Only the last part of a stage can clear its failure."""
    try:
        yield
    except Exception as error:
        if not is_interrupt(error):
            set_failure(home, stage, explain(error))
        raise
    if is_last:
        set_failure(home, stage, None)
