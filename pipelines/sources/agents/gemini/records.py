"""The records of a Gemini session file: one JSON document in older releases, JSON Lines in newer ones."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from typing import Any, BinaryIO

import msgspec

from beast_ledger.pipelines.core.json_lines import LONGEST_LINE, Damage, JsonLines, Records
from beast_ledger.pipelines.sources.agents import as_utf8, head_of
from beast_ledger.pipelines.sources.entry import Name, Tokens

_MESSAGE_START = r'\{\s*"id"\s*:\s*"[^"]{0,256}"\s*,\s*"timestamp"'
_RECORDS = Records(re.compile(_MESSAGE_START), ("id", "type"))
_LINE_END = re.compile(rb"\r?\n|\r")
_HEADER_FIELD = re.compile(rb'"(?:sessionId|projectHash|startTime|kind)"\s*:\s*"[^"\\\n]*"')


class FunctionResponse(msgspec.Struct, gc=False):
    response: dict[str, Any] | None = None


class Part(msgspec.Struct, rename="camel", gc=False):
    text: str | None = None
    thought: bool | None = None
    inline_data: Attached | None = None
    function_response: FunctionResponse | None = None


class Attached(msgspec.Struct, gc=False):
    """An image or other file, whose content is skipped."""


Parts = list[Part | str] | Part | str | None


class ToolCall(msgspec.Struct, rename="camel", gc=False):
    id: Name = None
    name: Name = None
    args: dict[str, Any] | None = None
    result: Parts = None
    status: Name = None
    timestamp: datetime | None = None  # Of its end.
    display_name: str | None = None
    result_display: Any = None
    agent_id: Name = None


class Counts(msgspec.Struct, gc=False):
    input: Tokens = None  # Cached ones included.
    output: Tokens = None  # Thoughts not included.
    cached: Tokens = None
    thoughts: Tokens = None
    tool: Tokens = None


class Record(msgspec.Struct, rename="camel", gc=False):
    """A message, the session's header, or a change to either."""

    id: Name = None
    type: Name = None
    timestamp: datetime | None = None
    content: Parts = None
    display_content: Parts = None
    tool_calls: list[ToolCall] | None = None
    tokens: Counts | None = None
    model: Name = None
    session_id: Name = None
    project_hash: Name = None
    start_time: datetime | None = None
    kind: Name = None
    messages: list[Record] | None = None
    # Their shapes are read apart: `JsonLines` cannot name a wrong field under a key that has a `$`.
    update: Any = msgspec.field(default=None, name="$set")
    patch: Any = msgspec.field(default=None, name="$patch")
    rewind_to: Any = msgspec.field(default=None, name="$rewindTo")


def parts_in(content: Parts) -> list[Part]:
    parts = content if isinstance(content, list) else [content] if content else []
    return [Part(part) if isinstance(part, str) else part for part in parts]


def text_of(content: Parts) -> str:
    parts = (part for part in parts_in(content) if not part.thought)
    return "".join(part.text or ("[image]" if part.inline_data else "") for part in parts)


def records_in(file: BinaryIO) -> Iterator[tuple[int, Record | Damage]]:
    first, _, rest = _LINE_END.sub(b"\n", head_of(file).lstrip(), 1).partition(b"\n")
    is_one_long_line = b'"messages"' in first and not rest.strip()
    if is_one_long_line or first.strip() == b"{" or re.match(rb'[ \t]+"', rest):
        return _document(file)
    return iter(JsonLines(file, 0, Record, _RECORDS))


def as_record(value: object) -> Record | Damage:
    return _decode(json.dumps(value).encode())


def _decode(data: bytes) -> Record | Damage:
    line = io.BytesIO(data.replace(b"\n", b" ") + b"\n")
    return next((record for _, record in JsonLines(line, 0, Record, _RECORDS)), Record())


def _document(file: BinaryIO) -> Iterator[tuple[int, Record | Damage]]:
    if file.seek(0, io.SEEK_END) >= LONGEST_LINE:
        yield 0, Damage("the file is one JSON document of over 64 MB")
        return
    file.seek(0)
    data = as_utf8(file.read())
    whole = _decode(data)
    if isinstance(whole, Damage) or whole.messages is None:
        yield from _salvage(data)
    else:
        yield 0, whole


def _salvage(data: bytes) -> Iterator[tuple[int, Record | Damage]]:
    """Read each message that is whole, in a document that is not."""
    starts = [match.start() for match in re.finditer(_MESSAGE_START.encode(), data)]
    header = data[: starts[0]] if starts else data
    yield 0, _decode(b"{%s}" % b",".join(_HEADER_FIELD.findall(header)))
    has_damage = False
    for start, end in pairwise([*starts, len(data)]):
        piece = data[start:end].decode("utf-8", "replace")
        try:
            value, used = json.JSONDecoder(strict=False).raw_decode(piece)
            yield start, as_record(value)
            rest = piece[used:].encode()
            is_whole = rest.strip() == b"," if end < len(data) else rest.lstrip().startswith(b"]")
        except (ValueError, RecursionError):
            is_whole = False
        if not is_whole:
            has_damage = True
            yield start, Damage("part of the document is not valid JSON")
    if not has_damage:
        yield 0, Damage("the document is not valid JSON outside its messages")
