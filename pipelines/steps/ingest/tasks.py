"""Shares out the reading of what is new."""

import os

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.spool import NUMBERS_PER_READ
from beast_ledger.pipelines.core.workers import batches
from beast_ledger.pipelines.sources.discovery import SourceFile
from beast_ledger.pipelines.sources.read_file import ReadTask
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar

_BATCH_BYTES = 12 * 1024 * 1024


def read_tasks(home: Home, so_far: ReadSoFar, changed: list[SourceFile]) -> list[tuple[list[ReadTask], int]]:
    """Batches of files, each with its number of bytes to read."""
    last_source_id = max((known.source_id for known in so_far.files.values()), default=0)
    own = {os.path.realpath(home.raw_hooks): "hook_rows", os.path.realpath(home.journal): "journal"}
    tasks = []
    for number, file in enumerate(changed, 1):
        first_entry_no = (so_far.last_entry_no // NUMBERS_PER_READ + number) * NUMBERS_PER_READ
        known = so_far.known(file)
        source_id, cursor, size = (
            (known.source_id, known.cursor, known.size) if known else (last_source_id + number, None, 0)
        )
        task = ReadTask(
            source_id, file, cursor, first_entry_no, own.get(os.path.dirname(file.path), "entries")
        )
        tasks.append((task, file.size - size if file.size > size else file.size))
    return list(batches(tasks, _BATCH_BYTES))
