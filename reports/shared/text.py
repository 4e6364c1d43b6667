"""Words and numbers for people, and untrusted text made harmless for a terminal or page."""

import re
from collections.abc import Sequence
from datetime import date

SYNTHETIC = "Synthetic demo: every session here is made up."
TRY_DEMO = "To try this on made-up data, run `beast demo`, and set BEAST_HOME as it shows."

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# Controls, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", _ESCAPE_SEQUENCE.sub("", text.replace("\r\n", "\n")))


def one_line(text: str, limit: int) -> str:
    line = " ".join(printable(text[: limit * 8]).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def future_turns(count: int) -> str:
    return (
        f"{counted(count, 'turn')} dated after today, by a wrong clock, {'is' if count == 1 else 'are'} "
        "left out of reports until then."
    )


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def percent(share: float | None) -> str:
    """Round, but never to 0% or 100% from a share that is neither."""
    if share is None:
        return "no data"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def interval(low: float | None, high: float | None) -> str:
    return f"{percent(low)} to {percent(high)}"


def brief_interval(low: float, high: float) -> str:
    """For a table. It is rounded plainly, as a dash before ">99%" reads as an arrow."""
    return f"{100 * low:.0f}-{high:.0%}"


def dollars(amount: float) -> str:
    return f"${amount:.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


def day_name(day: date | str) -> str:
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return f"{day.day} {day:%b %Y}"


def day_span(first: date, last: date) -> str:
    if first == last:
        return day_name(last)
    start = day_name(first) if first.year != last.year else f"{first.day} {first:%b}"
    return f"{start} to {day_name(last)}"


def size(byte_count: int) -> str:
    return f"{byte_count / 1e9:.1f} GB" if byte_count >= 1e9 else f"{byte_count / 1e6:.1f} MB"
