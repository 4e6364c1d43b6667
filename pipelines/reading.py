"""Sets the readers going on what is new. A command starts them early, while Dagster is still loading."""

import os
from pathlib import Path
from typing import NamedTuple

from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.sources.discovery import Listing
from beast_ledger.pipelines.sources.entry import NUMBERS_PER_READ
from beast_ledger.pipelines.sources.read_file import ReadTask, read_files
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.workers import Wait, Workers, batches

_BATCH_BYTES = 12 * 1024 * 1024


class Reading(NamedTuple):
    so_far: ReadSoFar  # What it adds to. It is of no use to a ledger that has read more.
    listing: Listing
    file_count: int
    folder: Path
    workers: Workers
    wait: Wait


def start_reading(job: Job, so_far: ReadSoFar, listing: Listing, folder: Path, workers: Workers) -> Reading:
    last_source_id = max((known.source_id for known in so_far.files.values()), default=0)
    own = {os.path.realpath(job.home.raw_hooks): "hook_rows", os.path.realpath(job.home.journal): "journal"}
    tasks = []
    for number, file in enumerate(so_far.changed(listing), 1):
        first_entry_no = (so_far.last_entry_no // NUMBERS_PER_READ + number) * NUMBERS_PER_READ
        known = so_far.known(file)
        source_id, cursor, size = (
            (known.source_id, known.cursor, known.size) if known else (last_source_id + number, None, 0)
        )
        task = ReadTask(
            source_id, file, cursor, first_entry_no, own.get(os.path.dirname(file.path), "entries")
        )
        tasks.append((task, file.size - size if file.size > size else file.size))
    wait = workers.start(read_files, list(batches(tasks, _BATCH_BYTES)), folder)
    return Reading(so_far, listing, len(tasks), folder, workers, wait)
