"""Words and numbers for people, and untrusted text made harmless for a terminal or page."""

import re
from collections.abc import Sequence
from datetime import date

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# Controls, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", _ESCAPE_SEQUENCE.sub("", text.replace("\r\n", "\n")))


def one_line(text: str, limit: int) -> str:
    line = " ".join(printable(text[: limit * 8]).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def percent(share: float | None) -> str:
    """Round, but never to 0% or 100% from a share that is neither."""
    if share is None:
        return "no data"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def day_span(first: date, last: date) -> str:
    if first == last:
        return day_name(last)
    start = day_name(first) if first.year != last.year else f"{first.day} {first:%b}"
    return f"{start} to {day_name(last)}"


def size(byte_count: int) -> str:
    return f"{byte_count / 1e9:.1f} GB" if byte_count >= 1e9 else f"{byte_count / 1e6:.1f} MB"
