"""Pieces of the Markdown files that we write. Untrusted text goes only inside code spans and fences."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from beast_ledger.reports.text import one_line, percent, printable


def code(text: str, limit: int = 200) -> str:
    """One line that can hold no link, image, tag or table cell."""
    return f"`{one_line(text, limit).translate({ord('`'): 'ˋ', ord('|'): '¦'}) or ' '}`"


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Padded, as these files are as often read in a terminal."""
    lines = [heading, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def share(row: dict[str, Any] | None, count: str = "leaks") -> str:
    """A row of the rate tables, as `12% (3/25; 4-30%)`."""
    if not row or not row["applicable"]:
        return "no data"
    # Rounded plainly, as a dash before ">99%" reads as an arrow.
    bounds = f"{100 * row['rate_low']:.0f}-{row['rate_high']:.0%}"
    return f"{percent(row['rate'])} ({row[count]:,}/{row['applicable']:,}; {bounds})"
