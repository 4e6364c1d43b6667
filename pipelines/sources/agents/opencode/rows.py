"""The rows of OpenCode's three tables. A message is a prompt or one request, and has parts."""

from __future__ import annotations

import io
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from beast_ledger.models.reading.dialects.standard_calls import text_in
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines
from beast_ledger.pipelines.sources.entry import Name, Tokens
from beast_ledger.pipelines.sources.recorder import Recorder

_Milliseconds = Annotated[float, msgspec.Meta(ge=0, lt=7e12)] | None
_NAME_CHARS = 256


class Session(NamedTuple):
    id: str
    parent_id: str = ""
    version: str = ""
    directory: str = ""
    title: str = ""
    created: float = 0
    is_headless: bool = False

    @classmethod
    def of(cls, row: dict[str, Any]) -> Session:
        """SQLite lets any column hold anything."""
        own, parent, version = (text_in(row, name)[:_NAME_CHARS] for name in ("id", "parent_id", "version"))
        created = row["time_created"] if isinstance(row.get("time_created"), int) else 0
        is_headless = '"question"' in text_in(row, "permission")  # `opencode run` forbids questions.
        return cls(
            own, parent, version, text_in(row, "directory"), text_in(row, "title"), created, is_headless
        )


class Times(msgspec.Struct, gc=False):
    created: _Milliseconds = None
    completed: _Milliseconds = None
    end: _Milliseconds = None


class Cache(msgspec.Struct, gc=False):
    read: Tokens = None
    write: Tokens = None


class Counts(msgspec.Struct, gc=False):
    input: Tokens = None  # Cached ones not included.
    output: Tokens = None  # Reasoning not included.
    reasoning: Tokens = None
    cache: Cache | None = None


class Place(msgspec.Struct, gc=False):
    cwd: str | None = None


class Failure(msgspec.Struct, gc=False):
    name: Name = None
    data: dict[str, Any] | None = None


class Message(msgspec.Struct, gc=False):
    role: Name = None
    time: Times = msgspec.field(default_factory=Times)
    model_id: Name = msgspec.field(default=None, name="modelID")
    mode: Name = None
    path: Place | None = None
    tokens: Counts | None = None
    finish: Name = None
    error: Failure | None = None


class State(msgspec.Struct, gc=False):
    status: Name = None
    input: dict[str, Any] | None = None
    output: str | None = None
    error: str | None = None
    metadata: dict[str, Any] | None = None
    time: Times = msgspec.field(default_factory=Times)


class Part(msgspec.Struct, gc=False):
    type: Name = None
    text: str | None = None
    synthetic: bool | None = None  # The client wrote it.
    ignored: bool | None = None  # The model is not shown it.
    tool: Name = None
    call_id: Name = msgspec.field(default=None, name="callID")
    state: State = msgspec.field(default_factory=State)
    command: str | None = None


PART_TYPES = frozenset(
    "text reasoning tool file step-start step-finish snapshot patch agent subtask retry compaction".split()  # noqa: SIM905
)
_Row = TypeVar("_Row", Message, Part)


def decoded(row: dict[str, Any], kind: type[_Row], out: Recorder) -> _Row | None:
    """A damaged row is rejected under its `rowid`."""
    data = row["data"] or b""
    try:
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError):
        lines = JsonLines(io.BytesIO(data.replace(b"\n", b" ") + b"\n"), 0, kind)  # Slower, and lenient.
        found = next((each for _, each in lines), Damage("it is empty"))
    if isinstance(found, Damage):
        out.reject(row["rowid"], f"a {kind.__name__.lower()} cannot be read: {found.reason}")
        return None
    return found


def moment(milliseconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds else None
