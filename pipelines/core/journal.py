"""The journal: verdicts, spending, labels, decisions and imports, only ever appended, and then archived."""

import os
import time
from pathlib import Path
from typing import Annotated, Any

import msgspec

from beast_ledger.hooks import files
from beast_ledger.models.text import cpython
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines, MalformedRowError

FORMAT = 1


class JournalRow(msgspec.Struct):
    v: int = 0
    id: str = ""
    at: Annotated[float, msgspec.Meta(gt=0, lt=1e10)] = 0
    type: str = ""
    session_id: str | None = None
    turn_id: str | None = None
    body: dict[str, Any] = {}


def new_row(
    row_type: str, session_id: str | None = None, turn_id: str | None = None, /, **body: Any
) -> JournalRow:
    return JournalRow(FORMAT, os.urandom(12).hex(), time.time(), row_type, session_id, turn_id, body)


def _path(home: Home, stream: str) -> Path:
    return home.journal / f"{stream}.jsonl"


def append(home: Home, stream: str, *rows: JournalRow) -> None:
    """On disk before it returns, as a row may stand for money or for the user's time."""
    if rows:
        lines = b"".join(cpython.dumps(msgspec.structs.asdict(row)) + b"\n" for row in rows)
        files.append_lines(str(_path(home, stream)), lines)
        with _path(home, stream).open("rb+") as file:
            os.fsync(file.fileno())


def read(home: Home, stream: str) -> list[JournalRow]:
    """Damaged rows are left out here, and reported by the refresh that meets them."""
    if not _path(home, stream).exists():
        return []
    with _path(home, stream).open("rb") as file:
        return [
            row
            for _, row in JsonLines(file, 0, JournalRow)
            if not isinstance(row, Damage) and row.v == FORMAT
        ]


def for_archive(row: JournalRow) -> dict[str, object]:
    if row.v > FORMAT:
        raise MalformedRowError("a newer release wrote this journal row")
    if not (row.v and row.id and row.at and row.type):
        raise MalformedRowError("the journal row has no version, id, time or type")
    body = msgspec.json.encode(row.body).decode()
    return msgspec.structs.asdict(row) | {"occurred_us": round(row.at * 1e6), "body": body}
