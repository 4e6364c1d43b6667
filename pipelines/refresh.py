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
from beast_ledger.pipelines.sources.read_file import has_only_grown
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.pipelines.workers import Workers


@contextmanager
def command_turn(job: Job) -> Iterator[None]:
    """Commands that start a Dagster run take turns."""
    job.home.create()
    with locked(job.home.command_lock, lambda: job.progress("Waiting for another run", 0, 0)):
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

    run_job("full_refresh" if job.is_full else "refresh", job)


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
    so_far = _read_so_far(job)
    if so_far is None:
        yield
        return
    if home.side and not _still_says_the_same(job, so_far):
        home.ledger.unlink()  # A side home is no archive.
        so_far = ReadSoFar.of(None)
    make_private_folder(home.head_start)
    try:
        with Workers() as workers:
            job.head_start = start_reading(job, so_far, home.head_start, workers)
            yield
    finally:
        job.head_start = None
        shutil.rmtree(home.head_start, ignore_errors=True)


def _read_so_far(job: Job) -> ReadSoFar | None:
    if not job.home.ledger.exists():
        return ReadSoFar.of(None)
    try:
        with open_ledger(job.home) as connection:
            return ReadSoFar.of(connection)
    except (LedgerError, duckdb.Error):
        return None  # The run will mend it, or say what is wrong.


def _still_says_the_same(job: Job, so_far: ReadSoFar) -> bool:
    listing = job.list_sources(so_far)
    return not so_far.has_lost_files(listing) and all(
        has_only_grown(file, so_far.files[file.name].cursor)
        for file in so_far.changed(listing)
        if file.name in so_far.files
    )
