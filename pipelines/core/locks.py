"""OS file locks, which a killed process releases by dying."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from beast_ledger import LedgerError

_LONGEST_WAIT_MINUTES = 30


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    from filelock import FileLock, Timeout  # Slow to import, and a command that only reads takes no lock.

    lock = FileLock(path, mode=0o600)
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_wait()
            lock.acquire(timeout=_LONGEST_WAIT_MINUTES * 60)
    except Timeout:
        raise LedgerError(
            f"Another run has held {path} for {_LONGEST_WAIT_MINUTES} minutes. End it and run again."
        ) from None
    try:
        yield
    finally:
        lock.release()
