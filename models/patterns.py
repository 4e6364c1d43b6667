"""Regular expressions that compile on first use, so that a hook pays only for those it needs.

Importing `re` and compiling a few patterns takes longer than all the rest of a hook. So a hook may be given
a cache of compiled patterns, which it hands straight to the engine, as `re` itself would. The cache is tied
to one build of Python. Where it is absent, damaged or lacks a pattern, `re` does the work as usual.
"""

from __future__ import annotations

import marshal
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from typing import Any, AnyStr

_declared: set[tuple[Any, int]] = set()
_cache_paths: list[str] = []
_cache: dict[object, bytes] = {}


def lazy(source: AnyStr, flags: int = 0) -> Callable[[], Pattern[AnyStr]]:
    """Return a function that gives the compiled pattern. Inline flags spare importing `re`."""
    compiled: list[Pattern[AnyStr]] = []
    _declared.add((source, flags))

    def pattern() -> Pattern[AnyStr]:
        if not compiled:
            compiled.append(_from_cache(source, flags) or __import__("re").compile(source, flags))
        return compiled[0]

    return pattern


def use_cache(path: str) -> None:
    _cache_paths.append(path)


def _header(body: bytes) -> bytes:
    return f"{sys.version}:{zlib.crc32(body):08x}\0".encode()


def cache_body(data: bytes) -> bytes:
    """Empty if the cache is damaged, or was made by another Python."""
    body = data.partition(b"\0")[2]
    return body if data.startswith(_header(body)) else b""


def _from_cache(source: str | bytes, flags: int) -> Any:
    try:
        if _cache_paths:
            with open(_cache_paths.pop(), "rb") as file:
                _cache.update(marshal.loads(cache_body(file.read())))
        entry = _cache.get((source, flags))
        return entry and __import__("_sre").compile(source, *marshal.loads(entry))
    except Exception:
        return None


def build_cache() -> bytes:
    """Compile every pattern declared so far. A Python whose `re` has other insides gets an empty cache."""
    entries = {}
    try:
        from re import _compiler, _parser  # type: ignore[attr-defined]

        for source, flags in _declared:
            parsed = _parser.parse(source, flags)
            state = parsed.state
            names = {number: name for name, number in state.groupdict.items()}
            code = [int(word) for word in _compiler._code(parsed, flags)]
            by_number = tuple(names.get(number) for number in range(state.groups))
            arguments = (int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number)
            entries[source, flags] = marshal.dumps(arguments)
    except (ImportError, AttributeError, TypeError):
        entries = {}
    body = marshal.dumps(entries)
    return _header(body) + body
