"""Streams the JSON objects of a JSON Lines file, and says which lines it could not read."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, BinaryIO, Generic, NamedTuple, TypeVar

import msgspec

LONGEST_LINE = 64 * 1024 * 1024
_CHUNK = 1024 * 1024
_PADDING = b" \t\r\n\x00\x1a"
_SALVAGE_ATTEMPTS = 64
_SALVAGE_CHARS = 2 * LONGEST_LINE
_MOST_WRONG_FIELDS = 32
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_SURROGATE = re.compile("[\ud800-\udfff]")

Row = TypeVar("Row")


class Damage(NamedTuple):
    reason: str


class Records(NamedTuple):
    """How to find a whole record in a torn line: how one starts, and keys that no object inside it has."""

    start: re.Pattern[str]
    keys: tuple[str, ...]


_TRANSCRIPT_ROWS = Records(
    re.compile(r'\{\s?"(?:parentUuid|type|uuid|sessionId|isSidechain|cwd|message|timestamp)"'),
    ("sessionId", "type"),
)


class JsonLines(Generic[Row]):
    """Iterates over `(byte offset, row or Damage)`. Afterwards, `offset` is where to resume."""

    def __init__(
        self, file: BinaryIO, offset: int, row_type: type[Row], records: Records = _TRANSCRIPT_ROWS
    ) -> None:
        self.offset = offset
        self._file = file
        self._records = records
        self._row_type = row_type
        self._decode = msgspec.json.Decoder(row_type).decode

    def __iter__(self) -> Iterator[tuple[int, Row | Damage]]:
        decode = self._decode
        for size, line, is_whole in self._lines():
            start = self.offset
            if line is None:
                self.offset += size if is_whole else 0
                yield start, Damage("the line is over 64 MB")
                continue
            try:
                row = decode(line)
            except (ValueError, RecursionError):
                if b"}\r{" in line:  # An editor's line ends, never a client's.
                    self.offset += size
                    yield from self._read_between_returns(line, start, size)
                    continue
                found = self._read_leniently(line)
                if not is_whole and any(isinstance(item, Damage) for item in found):
                    return  # The client may still be writing it.
                self.offset += size
                yield from ((start, item) for item in found)
            else:
                self.offset += size
                yield start, row

    def _lines(self) -> Iterator[tuple[int, bytes | None, bool]]:
        """Yield each line's size on disk, its UTF-8 bytes (None if too long), and whether it has ended."""
        self._file.seek(0)
        mark = self._file.read(2)
        self._file.seek(self.offset)
        if mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            yield from self._utf16_lines("utf-16-le" if mark == codecs.BOM_UTF16_LE else "utf-16-be")
            return
        readline = self._file.readline
        while line := readline(LONGEST_LINE + 1):
            size = len(line)
            if size <= LONGEST_LINE or line.endswith(b"\n"):
                yield size, line, line.endswith(b"\n")
                continue
            while not line.endswith(b"\n") and (line := readline(_CHUNK)):
                size += len(line)
            yield size, None, bool(line)

    def _utf16_lines(self, encoding: str) -> Iterator[tuple[int, bytes | None, bool]]:
        """Windows PowerShell writes UTF-16 when a file is copied with `>`."""
        newline = "\n".encode(encoding)
        line, size = bytearray(), 0
        while piece := self._file.readline(_CHUNK):
            if len(piece) % 2:
                piece += self._file.read(1)
            size += len(piece)
            if size <= 2 * LONGEST_LINE:
                line += piece
            if piece.endswith(newline):
                yield size, line.decode(encoding, "replace").encode() if len(line) == size else None, True
                line, size = bytearray(), 0
        if size:
            yield size, line.decode(encoding, "replace").encode() if len(line) == size else None, False

    def _read_between_returns(self, line: bytes, start: int, size: int) -> Iterator[tuple[int, Row | Damage]]:
        done = 0
        for part in io.BytesIO(line.replace(b"\r", b"\n")):
            offset = start + done * size // len(line)  # Exact, unless the file is UTF-16.
            yield from ((offset, item) for item in self._read_leniently(part))
            done += len(part)

    def _read_leniently(self, line: bytes) -> list[Row | Damage]:
        """Read past padding, a byte order mark, invalid UTF-8 and lone surrogates."""
        text = line.strip(_PADDING).removeprefix(codecs.BOM_UTF8).strip(_PADDING).decode("utf-8", "replace")
        if not text:
            return []
        try:
            value = _LENIENT.decode(text)
            if not isinstance(value, dict):
                return [Damage("the line is not a JSON object")]
            return [self._as_row(value)]
        except RecursionError:
            return [Damage("the JSON is nested too deeply")]
        except ValueError:
            return self._salvage(text)

    def _salvage(self, text: str) -> list[Row | Damage]:
        """Recover whole records that share a line with a torn one, as a crash mid-write leaves them."""
        found: list[Row | Damage] = []
        covered = resume = spent = 0
        for _ in range(_SALVAGE_ATTEMPTS):
            match = self._records.start.search(text, resume)
            if match is None or spent > _SALVAGE_CHARS:
                break
            try:
                value, resume = _LENIENT.raw_decode(text, match.start())
                if all(key in value for key in self._records.keys):
                    found.append(self._as_row(value))
                    covered += resume - match.start()
            except (ValueError, RecursionError) as error:
                resume = match.end()
                spent += getattr(error, "pos", len(text))
        return found if covered == len(text) else [Damage("the line is not valid JSON"), *found]

    def _as_row(self, value: dict[str, Any]) -> Row | Damage:
        """Drop each field that has the wrong type, so that a change to one costs no others."""
        clean = msgspec.json.decode(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        for _ in range(_MOST_WRONG_FIELDS):
            try:
                return msgspec.convert(clean, self._row_type)
            except msgspec.ValidationError as error:
                place = str(error).rpartition(" - at `$")[2]
                *parents, last = (name or int(index) for name, index in _STEP.findall(place))
                del reduce(getitem, parents, clean)[last]
        return Damage("the row has too many fields of the wrong type")


def _finite(number: str) -> float | None:
    value = float(number)
    return value if abs(value) < float("inf") else None


_LENIENT = json.JSONDecoder(
    strict=False,
    parse_float=_finite,
    parse_constant=_finite,
    parse_int=lambda digits: int(digits) if len(digits) < 19 else None,
)


class MalformedRowError(Exception):
    """A line is JSON, but lacks what its type needs. The message is the reason shown to the user."""
