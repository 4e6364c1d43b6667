"""A refresh as commands ask for it: nothing at all where nothing is new, else one Dagster run."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from beast_ledger import LedgerError
from beast_ledger.hooks.snapshot import read_snapshot, settings_stamps
from beast_ledger.pipelines.failures import recording_failure
from beast_ledger.pipelines.home import Home, make_private_folder
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.reading import start_reading
from beast_ledger.pipelines.sources.discovery import Listing
from beast_ledger.pipelines.sources.read_file import has_only_grown
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.pipelines.workers import Workers


@contextmanager
def command_turn(job: Job) -> Iterator[None]:
    """Commands that start a Dagster run take turns."""

    def on_wait() -> None:
        job.last_look = None  # It will be stale by then.
        job.progress("Waiting for another run", 0, 0)

    job.home.create()
    with locked(job.home.command_lock, on_wait):
        job.progress("Starting", 0, 0)
        yield


def refresh(job: Job) -> bool:
    """Bring the ledger up to date, and tell whether that took a run."""
    if job.is_up_to_date():
        if job.is_live and not _is_snapshot_current(job.home):
            from beast_ledger.pipelines.snapshot import publish_snapshot

            with recording_failure(job.home, "snapshot"):
                publish_snapshot(job.home)
        return False
    with command_turn(job), _head_start(job):
        _run(job)
    return True


def _run(job: Job) -> None:
    from beast_ledger.pipelines.orchestration.runs import run_job

    run_job("full_refresh" if job.is_full else "command_refresh", job)


def _is_snapshot_current(home: Home) -> bool:
    snapshot = read_snapshot(str(home.root))
    return (
        snapshot is not None
        and snapshot["stamps"] == settings_stamps(str(home.root))
        and snapshot["generated_at"] >= home.ledger.stat().st_mtime
    )


@contextmanager
def _head_start(job: Job) -> Iterator[None]:
    home = job.home
    shutil.rmtree(home.head_start, ignore_errors=True)  # What a killed run left.
    look, job.last_look = job.last_look or _look(job), None
    if look is None:
        yield
        return
    so_far, listing = look
    if home.side and not _still_says_the_same(so_far, listing):
        home.ledger.unlink()  # A side home is no archive.
        so_far = ReadSoFar.of(None)
    make_private_folder(home.head_start)
    try:
        with Workers() as workers:
            job.head_start = start_reading(job, so_far, listing, home.head_start, workers)
            yield
    finally:
        job.head_start = None
        shutil.rmtree(home.head_start, ignore_errors=True)


def _look(job: Job) -> tuple[ReadSoFar, Listing] | None:
    so_far = ReadSoFar.of(None)
    if job.home.ledger.exists():
        try:
            with open_ledger(job.home) as connection:
                so_far = ReadSoFar.of(connection)
        except (LedgerError, duckdb.Error):
            return None  # The run will mend it, or say what is wrong.
    return so_far, job.list_sources(so_far)


def _still_says_the_same(so_far: ReadSoFar, listing: Listing) -> bool:
    return not so_far.has_lost_files(listing) and all(
        has_only_grown(file, so_far.files[file.name].cursor)
        for file in so_far.changed(listing)
        if file.name in so_far.files
    )
