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


def is_plain(text: str) -> bool:
    """A word processor's file, a PDF or a picture decodes too, but to text with control characters."""
    return not any(chr(code) in text for code in range(9))


def encode_like(text: str, saved: bytes) -> bytes:
    """With the line endings and byte order mark of the file that it replaces. Windows-1252 becomes UTF-8."""
    marks = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\xef\xbb\xbf": "utf-8", b"": "utf-8"}
    mark = next(filter(saved.startswith, marks))
    newline = "\r\n" if "\r\n".encode(marks[mark]) in saved else "\n"
    return mark + text.replace("\n", newline).encode(marks[mark], "replace")
