"""Adds what is new in the transcripts to the archive."""

import shutil
from pathlib import Path

from beast_ledger.pipelines.sources.discovery import SourceFile
from beast_ledger.pipelines.sources.entry import READER_VERSION
from beast_ledger.pipelines.sources.read_file import read_files
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.steps.freshness import list_inputs
from beast_ledger.pipelines.steps.ingest.screen import Screen
from beast_ledger.pipelines.steps.ingest.tasks import read_tasks
from beast_ledger.pipelines.steps.step import Build
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.writer import Staging


def ingest(build: Build) -> None:
    context, staging = build.context, build.staging
    screen, so_far = Screen(context, staging), ReadSoFar.of(staging.connection)
    listing = build.look.listing
    if so_far != build.look.so_far:  # Another run has published since, or this one starts again.
        listing = list_inputs(context.home, so_far, build.look.paths)
    if changed := so_far.changed(listing):
        _archive(build, screen, so_far, changed)
    screen.delete_raw_files()


def _archive(build: Build, screen: Screen, so_far: ReadSoFar, changed: list[SourceFile]) -> None:
    context, staging, folder = build.context, build.staging, build.staging.new_folder("ingest")
    wait = build.workers.start(read_files, read_tasks(context.home, so_far, changed), folder)
    wait(lambda done, total: context.progress("Reading transcripts", done, total))
    context.progress("Archiving", 0, 0)
    if screen.is_needed:
        screen.prepare(folder)
    _load_files(staging, folder, screen.is_needed)
    _load_entries(staging, folder, so_far.last_entry_no, screen.entry_condition())
    _load_own_rows(staging, folder, "hook_rows", screen.row_condition())
    _load_own_rows(staging, folder, "journal", "true")
    shutil.rmtree(folder)


def _column_types(staging: Staging, table: str, *without: str) -> dict[str, str]:
    described = staging.execute(f"describe {table}").fetchall()
    return {name: kind for name, kind, *_ in described if name not in without}


def _load_files(staging: Staging, folder: Path, may_hide: bool) -> None:
    file_types = _column_types(staging, "internal.source_files", "read_at") | {
        "read_from": "bigint",
        "is_partial": "boolean",
    }
    count_types = _column_types(staging, "internal.row_counts", "day") | {"epoch_day": "integer"}
    staging.execute(f"create temp table files as from {spooled(folder, 'source_files', file_types)}")
    if may_hide:  # A file's name and cursor say which project and session it is.
        staging.execute(
            """update files set path = 'hidden:' || hashed(path), cursor = null
            where source_id in (from hidden_files)"""
        )
    for statement in (
        """insert or replace into internal.source_files by name
        select * exclude (read_from, is_partial), now() as read_at from files""",
        """delete from rejected_lines using files
        where rejected_lines.path = files.path and byte_offset >= read_from""",
        f"""insert into rejected_lines by name
        from {spooled(folder, "rejected_lines", _column_types(staging, "rejected_lines"))}
        semi join files using (path)""",
        """delete from internal.row_counts
        where source_id in (select source_id from files where read_from = 0)""",
        f"""insert into internal.row_counts by name
        select * exclude (epoch_day), date '1970-01-01' + epoch_day as day
        from {spooled(folder, "row_counts", count_types)}""",
    ):
        staging.execute(statement)


def _load_entries(staging: Staging, folder: Path, last_old: int, condition: str) -> None:
    types = _column_types(staging, "internal.entries", "reader_version", "occurred_at", "input", "result")
    staging.execute(
        f"""insert into internal.entries by name
        select
            * exclude (occurred_us) replace (
                coalesce(is_copy, false) as is_copy, if(kind in ('call', 'result'), null, text) as text
            ),
            if(kind = 'call', text, null) as input,
            if(kind = 'result', text, null) as result,
            to_timestamp(0) + to_microseconds(occurred_us) as occurred_at,
            {READER_VERSION} as reader_version
        from {spooled(folder, "entries", types | {"occurred_us": "bigint"})}
        where {condition}"""
    )
    # A file read again replaces what it said of the same rows. Rows that it has lost stay archived.
    # Of a database only some sessions are read, and a fork's rows must not replace the original's.
    scope = "if(source_id in (select source_id from files where is_partial), session_id, '')"
    staging.execute(
        f"""create temp table superseded as
        select entry_no, session_id from internal.entries
        where
            entry_no <= {last_old}
            and source_id in (select source_id from files where read_from = 0)
            and (source_id, {scope}, split_part(entry_id, '#', 1)) in (
                select source_id, {scope}, entry_id from internal.entries where entry_no > {last_old}
            )"""
    )
    staging.execute("delete from internal.entries where entry_no in (select entry_no from superseded)")
    staging.execute(
        f"""insert into internal.pending
        select 'owned_entries', session_id from internal.entries where entry_no > {last_old}
        union select 'owned_entries', session_id from superseded"""
    )


def _load_own_rows(staging: Staging, folder: Path, archive: str, condition: str) -> None:
    """A row of ours never changes, so one that is read again is simply left out."""
    types = _column_types(staging, f"internal.{archive}", "occurred_at") | {"occurred_us": "bigint"}
    for statement in (
        f"""create or replace temp table new_rows as
        select distinct on (id) * from {spooled(folder, archive, types)}
        anti join internal.{archive} using (id) where {condition}""",
        f"""insert into internal.{archive} by name
        select * exclude (occurred_us), to_timestamp(0) + to_microseconds(occurred_us) as occurred_at
        from new_rows""",
        """insert into internal.pending
        select distinct 'owned_entries', session_id from new_rows where session_id is not null""",
    ):
        staging.execute(statement)
