"""Text as people's editors save it."""

from __future__ import annotations


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line endings."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
