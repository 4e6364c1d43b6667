"""JSON through the standard library's C core, without the `json` package and the `re` that it imports."""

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
