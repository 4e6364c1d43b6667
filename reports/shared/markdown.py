"""Pieces of the Markdown files that we write. Untrusted text goes only inside code spans and fences."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from beast_ledger.reports.shared.text import brief_interval, one_line, percent, printable


def code(text: str, limit: int = 200) -> str:
    """One line that can hold no link, image, tag or table cell."""
    return f"`{one_line(text, limit).translate({ord('`'): 'ˋ', ord('|'): '¦'}) or ' '}`"


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], is_padded: bool = True) -> str:
    """Padding is for a table of short cells, which is as often read in a terminal."""
    lines = [[cell.replace("|", "\\|") for cell in line] for line in (heading, *rows)]
    widths = [max(map(len, column)) * is_padded for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * max(3, width) for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def share(row: dict[str, Any] | None, count: str = "leaks") -> str:
    """A row of the rate tables, as `12% (3/25; 4-30%)`."""
    if not row or not row["applicable"]:
        return "no data"
    bounds = brief_interval(row["rate_low"], row["rate_high"])
    return f"{percent(row['rate'])} ({row[count]:,}/{row['applicable']:,}; {bounds})"
