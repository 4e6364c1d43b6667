"""The only use of CPython's private `_json`, `_sre` and `re._parser`.

To import `json` or `re` takes a hook longer than all its work, so it goes to their C cores. Where those
differ, each function here falls back on the public module, or tells its caller to.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Rules:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scanners: list[Any] = []


def loads(data: bytes) -> Any:
    """Raises ValueError for anything but one JSON value."""
    text = data.decode("utf-8", "replace").strip("\ufeff \t\r\n")
    try:
        if not _scanners:
            _scanners.append(__import__("_json").make_scanner(_Rules))
        value, end = _scanners[0](text, 0)
        if end == len(text):
            return value
    except Exception:  # Another Python, or bad JSON: the public module tells which.
        pass
    import json

    return json.loads(text, strict=False)


def dumps(value: object) -> bytes:
    """One line of ASCII, so that no locale or lone surrogate can spoil it."""
    try:
        import _json

        encode = _json.make_encoder(
            None, str, _json.encode_basestring_ascii, None, ":", ",", False, False, True
        )
    except (ImportError, TypeError):
        import json

        return json.dumps(value, separators=(",", ":")).encode()
    return "".join(encode(value, 0)).encode()


def compiled_form(source: str | bytes, flags: int) -> tuple[Any, ...] | None:
    """What `re` would hand its engine for a pattern. None where it has other insides."""
    try:
        from re import _compiler, _parser  # type: ignore[attr-defined]

        parsed = _parser.parse(source, flags)
        state = parsed.state
        names = {number: name for name, number in state.groupdict.items()}
        code = [int(word) for word in _compiler._code(parsed, flags)]
        by_number = tuple(names.get(number) for number in range(state.groups))
        return int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number
    except (ImportError, AttributeError, TypeError):
        return None


def pattern_from(source: str | bytes, flags: int, form: tuple[Any, ...] | None) -> Any:
    try:
        if form:
            return __import__("_sre").compile(source, *form)
    except Exception:  # The engine takes other arguments.
        pass
    import re

    return re.compile(source, flags)
