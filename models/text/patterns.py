"""Regular expressions that compile on first use, so that a hook pays only for those it needs.

Importing `re` and compiling a few patterns takes longer than all the rest of a hook. So a hook may be given
a cache of compiled patterns, which it hands straight to the engine, as `re` itself would. The cache is tied
to one build of Python. Where it is absent, damaged or lacks a pattern, `re` does the work as usual.
"""

from __future__ import annotations

import marshal
import sys
import zlib

from beast_ledger.models.text import cpython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from typing import Any, AnyStr

_declared: set[tuple[Any, int]] = set()
_cache_path = ""
_index: bytes | None = None  # A line for each pattern: its key, and its entry's offset, size and checksum.
_entries_at = 0
_LONGEST_INDEX = 48 * 1024


def lazy(source: AnyStr, flags: int = 0) -> Callable[[], Pattern[AnyStr]]:
    """Return a function that gives the compiled pattern. Inline flags spare importing `re`."""
    compiled: list[Pattern[AnyStr]] = []
    _declared.add((source, flags))

    def pattern() -> Pattern[AnyStr]:
        if not compiled:
            compiled.append(cpython.pattern_from(source, flags, _from_cache(source, flags)))
        return compiled[0]

    return pattern


def use_cache(path: str) -> None:
    global _cache_path, _index
    _cache_path, _index = path, None


def _header(body: bytes) -> bytes:
    return f"{sys.version}:{zlib.crc32(body):08x}\0".encode()


def cache_body(data: bytes) -> bytes:
    """Empty if the cache is damaged, or was made by another Python."""
    body = data.partition(b"\0")[2]
    return body if data.startswith(_header(body)) else b""


def _key(source: str | bytes, flags: int) -> bytes:
    text = source if isinstance(source, bytes) else source.encode(errors="replace")
    return b"\n%08x " % zlib.crc32(text, flags)


def _from_cache(source: str | bytes, flags: int) -> Any:
    """A hook needs few of the patterns, so it reads the index and then only those."""
    global _index, _entries_at
    if not _cache_path:
        return None
    try:
        with open(_cache_path, "rb", buffering=0) as file:
            if _index is None:
                header, index, _ = file.read(_LONGEST_INDEX).split(b"\0", 2)
                _index = index if header.startswith(f"{sys.version}:".encode()) else b""
                _entries_at = len(header) + len(index) + 2
            start = _index.index(_key(source, flags))
            offset, size, checksum = (int(field, 16) for field in _index[start : start + 36].split()[1:])
            file.seek(_entries_at + offset)
            entry = file.read(size)
        if zlib.crc32(entry) != checksum:
            return None
        wanted, arguments = marshal.loads(entry)
        return arguments if wanted == (source, flags) else None
    except Exception:
        return None


def build_cache() -> bytes:
    """Compile every pattern declared so far. A Python whose `re` has other insides gets an empty cache."""
    entries = {
        _key(source, flags): marshal.dumps(((source, flags), form))
        for source, flags in _declared
        if (form := cpython.compiled_form(source, flags))
    }
    index, offset = b"", 0
    for key, entry in entries.items():
        index += key + b"%08x %08x %08x" % (offset, len(entry), zlib.crc32(entry))
        offset += len(entry)
    body = b"".join([index, b"\0", *entries.values()])
    return _header(body) + body
