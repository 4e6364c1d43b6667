"""Spreads CPU-bound work over the machine's cores."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, Self, TypeVar

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.startup import tune_process

_MOST_WORKERS = 3  # Each takes up to 200 MB, and a run should stay under 1 GB.

Item = TypeVar("Item")
# Waits for the work, passing the size done and the total to its argument.
Wait = Callable[[Callable[[int, int], None]], None]


def batches(items: Iterable[tuple[Item, int]], batch_size: int) -> Iterator[tuple[list[Item], int]]:
    """Group sized items, in order, into batches of about `batch_size`."""
    batch: list[Item] = []
    total = 0
    for item, size in items:
        batch.append(item)
        total += size
        if total >= batch_size:
            yield batch, total
            batch, total = [], 0
    if batch:
        yield batch, total


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C.
    tune_process()
    atexit.register(os._exit, 0)  # The parent waits for this process, which need not tidy its memory.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., Item], /, *arguments: Any, **named: Any) -> Future[Item]:
        """A worker inherits the blocked signal, so Ctrl-C cannot reach it while Python starts."""
        if sys.platform == "win32":
            return super().submit(work, *arguments, **named)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(work, *arguments, **named)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _wait(parts: Sequence[tuple[Callable[[], None], int]], on_progress: Callable[[int, int], None]) -> None:
    done, total = 0, sum(size for _, size in parts)
    try:
        for finish, size in parts:
            finish()
            done += size
            on_progress(done, total)
    except BrokenProcessPool as error:
        raise LedgerError(
            "A worker process was killed, perhaps for lack of memory. Nothing was lost; run again."
        ) from error


class Workers:
    """A pool that starts only when there is more than one batch, and is then reused."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def start(
        self, work: Callable[..., None], sized_batches: Sequence[tuple[object, int]], *arguments: object
    ) -> Wait:
        """Begin `work(batch, *arguments)` for each batch. A lone batch is run by whoever waits."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if len(sized_batches) < 2 or cores < 2:
            return partial(_wait, [(partial(work, batch, *arguments), size) for batch, size in sized_batches])
        # Spawned, not forked: DuckDB's threads and the writer's lock must not be inherited.
        spawning = multiprocessing.get_context("spawn")
        self._pool = self._pool or _Pool(min(cores, _MOST_WORKERS), spawning, _start_worker)
        submit = self._pool.submit
        return partial(
            _wait, [(submit(work, batch, *arguments).result, size) for batch, size in sized_batches]
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
