"""Reads what is new in transcript files into spool files. This runs in worker processes."""

import os
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from beast_ledger.models.text.clipping import keep_note
from beast_ledger.models.text.redaction import use_scanner
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines, MalformedRowError
from beast_ledger.pipelines.core.spool import Spool
from beast_ledger.pipelines.sources import hook_rows
from beast_ledger.pipelines.sources.agents import Database, database_named, head_of, other_agents, writer_of
from beast_ledger.pipelines.sources.claude_code import ReaderState, TranscriptReader
from beast_ledger.pipelines.sources.claude_code_rows import BOOKKEEPING_TYPES, CONVERSATION_TYPES, Row
from beast_ledger.pipelines.sources.discovery import SourceFile
from beast_ledger.pipelines.sources.entry import DAY_US, READER_VERSION, Entry
from beast_ledger.pipelines.sources.recorder import Recorder
from beast_ledger.pipelines.sources.scanner import clue_scanner
from beast_ledger.pipelines.sources.sections import Seen, read_changed

_ENTRIES_HELD = 100
_BUFFER_BYTES = 256 * 1024
_OWN_FORMATS: dict[str, tuple[type[Any], Callable[[Any], object]]] = {
    "hook_rows": (hook_rows.HookRow, hook_rows.for_archive),
    "journal": (journal.JournalRow, journal.for_archive),
}


class Cursor(msgspec.Struct):
    """Where reading stopped, and enough to notice that the bytes before that have changed."""

    offset: int = 0
    size: int = 0
    inode: str = ""
    checksum: int = 0
    reader_version: int = READER_VERSION
    state: ReaderState = msgspec.field(default_factory=ReaderState)


class DatabaseCursor(msgspec.Struct):
    reader_version: int = READER_VERSION
    seen: dict[str, Seen] = {}


class ReadTask(msgspec.Struct):
    source_id: int
    file: SourceFile
    cursor: str | None
    first_entry_no: int = 0
    archive: str = "entries"  # Or `hook_rows` or `journal`, for a file of our own.


_Read = Callable[[ReadTask, BinaryIO, Cursor, Spool], int]  # Returns the offset that it reached.


def read_files(tasks: list[ReadTask], folder: Path) -> None:
    use_scanner(clue_scanner())
    # Entries stored in order of number let later queries skip most of the archive.
    with Spool(folder, tasks[0].first_entry_no) as spool:
        for task in tasks:
            _read_file(task, spool)


def _checksum(file: BinaryIO, start: int, end: int, so_far: int = 0) -> int:
    """Carry the CRC-32 of the bytes before `start` on to `end`."""
    file.seek(start)
    while chunk := file.read(min(_BUFFER_BYTES, end - file.tell())):
        so_far = zlib.crc32(chunk, so_far)
    return so_far


def _resume_point(task: ReadTask, file: BinaryIO) -> Cursor:
    try:
        cursor = msgspec.json.decode(task.cursor or "{}", type=Cursor)
    except msgspec.ValidationError:
        return Cursor()  # Another version of the reader wrote it.
    can_resume = (
        cursor.reader_version == READER_VERSION
        and task.file.size > cursor.size
        and task.file.inode == cursor.inode
        and _checksum(file, 0, cursor.offset) == cursor.checksum
    )
    return cursor if can_resume else Cursor()


def has_only_grown(file: SourceFile, cursor: str | None) -> bool:
    try:
        with open(file.path, "rb") as opened:
            return _resume_point(ReadTask(0, file, cursor), opened).size > 0
    except OSError:
        return False


def _read_file(task: ReadTask, spool: Spool) -> None:
    start, cursor_text, problem = None, task.cursor, None
    try:
        with open(task.file.path, "rb", buffering=_BUFFER_BYTES) as file:
            read = _reader_for(task, file) if task.archive == "entries" else _read_own_rows
            if isinstance(read, tuple):
                return _read_database(*read, task, spool)
            cursor = _resume_point(task, file) if read in (_read_rows, _read_own_rows) else Cursor()
            start = cursor.offset
            cursor.offset = read(task, file, cursor, spool)
            cursor.size, cursor.inode = task.file.size, task.file.inode
            cursor.checksum = _checksum(file, start, cursor.offset, cursor.checksum if start else 0)
            cursor_text = msgspec.json.encode(cursor).decode()
    except OSError as error:
        problem = error.strerror or type(error).__name__
    return _note_file(task, start, None if problem and start is not None else cursor_text, problem, spool)


def _note_file(
    task: ReadTask,
    start: int | None,
    cursor: str | None,
    problem: str | None,
    spool: Spool,
    is_partial: bool = False,
) -> None:
    spool.add(
        "source_files",
        {
            "source_id": task.source_id,
            "path": task.file.name,
            "size_bytes": task.file.size,
            "stamp": task.file.stamp,
            "reader_version": READER_VERSION,
            "read_from": start,
            "is_partial": is_partial,
            "cursor": cursor,
            "problem": problem,
        },
    )


def _reader_for(task: ReadTask, file: BinaryIO) -> _Read | tuple[str, Database]:
    """Only Claude Code's files are read from where we stopped: in others, later rows change earlier ones."""
    agent = database_named(os.path.basename(task.file.path))  # Even a damaged one is never read as text.
    head = b"" if agent else head_of(file)
    writer = writer_of(head)
    if agent := agent or other_agents().get(writer or ""):
        read = agent.read
        return (
            (agent.name, read) if isinstance(read, Database) else partial(_read_other_agent, agent.name, read)
        )
    if writer is None and head.strip() and task.file.path.lower().endswith(".json"):
        return partial(_reject_file, "the file is not a session of an agent that can be read")
    return _read_rows


def _reject(task: ReadTask, offset: int, reason: str, spool: Spool) -> None:
    spool.add("rejected_lines", {"path": task.file.name, "byte_offset": offset, "reason": reason})


def _reject_file(reason: str, task: ReadTask, file: BinaryIO, cursor: Cursor, spool: Spool) -> int:
    _reject(task, 0, reason, spool)
    return 0


def _count_rows(task: ReadTask, row_type: str, is_known: bool, day: int, count: int, spool: Spool) -> None:
    row = {"source_id": task.source_id, "row_type": keep_note(row_type), "epoch_day": day or None}
    spool.add("row_counts", row | {"is_known": is_known, "row_count": count})


def _spool_notes(task: ReadTask, recorder: Recorder, spool: Spool) -> None:
    for offset, reason in recorder.rejected.items():
        _reject(task, offset, reason, spool)
    for key, count in recorder.row_types.items():
        _count_rows(task, *key, count, spool)


def _read_other_agent(
    name: str,
    read: Callable[[BinaryIO, Recorder], None],
    task: ReadTask,
    file: BinaryIO,
    cursor: Cursor,
    spool: Spool,
) -> int:
    recorder = Recorder(name, task.file.name, task.source_id, task.first_entry_no)
    read(file, recorder)
    for entry in recorder.entries:
        spool.add("entries", entry)
    _spool_notes(task, recorder, spool)
    return task.file.size


def _read_database(name: str, database: Database, task: ReadTask, spool: Spool) -> None:
    try:
        cursor = msgspec.json.decode(task.cursor or "{}", type=DatabaseCursor)
    except msgspec.ValidationError:
        cursor = DatabaseCursor()
    seen, problem = cursor.seen if cursor.reader_version == READER_VERSION else {}, None
    whole = Recorder(name, task.file.name, task.source_id, task.first_entry_no)
    try:
        read_changed(database, task.file.path, seen, whole, partial(spool.extend, "entries"))
    except OSError as error:
        problem = error.strerror or type(error).__name__
    _spool_notes(task, whole, spool)
    _note_file(
        task, 0, msgspec.json.encode(DatabaseCursor(seen=seen)).decode(), problem, spool, is_partial=True
    )


def _read_rows(task: ReadTask, file: BinaryIO, cursor: Cursor, spool: Spool) -> int:
    reader = TranscriptReader(task.source_id, cursor.state, task.first_entry_no)
    lines = JsonLines(file, cursor.offset, Row)
    row_types: Counter[tuple[str, int]] = Counter()
    last_rejected = -1
    entries: list[Entry] = []
    for offset, row in lines:
        reason = None
        if isinstance(row, Damage):
            reason = row.reason
        elif not row.type:
            reason = "the row has no type"
        else:
            try:
                entries += reader.read(row)
            except MalformedRowError as error:
                reason = str(error)
            row_types[row.type, cursor.state.occurred_us // DAY_US] += 1
        if reason and offset != last_rejected:
            last_rejected = offset
            reader.note_damage()
            _reject(task, offset, reason, spool)
        if len(entries) > _ENTRIES_HELD:
            spool.extend("entries", entries)
            entries.clear()
    spool.extend("entries", entries)
    for (row_type, day), count in row_types.items():
        is_known = row_type in CONVERSATION_TYPES or row_type in BOOKKEEPING_TYPES
        _count_rows(task, row_type, is_known, day, count, spool)
    return lines.offset


def _read_own_rows(task: ReadTask, file: BinaryIO, cursor: Cursor, spool: Spool) -> int:
    row_type, for_archive = _OWN_FORMATS[task.archive]
    lines = JsonLines(file, cursor.offset, row_type)
    for offset, row in lines:
        try:
            if isinstance(row, Damage):
                raise MalformedRowError(row.reason)
            spool.add(task.archive, for_archive(row))
        except MalformedRowError as error:
            _reject(task, offset, str(error), spool)
    return lines.offset
