"""Query results as a table, JSON or CSV. Each is a stream of text, and cells are untrusted."""

import csv
import io
import json
import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import islice

from beast_ledger.reports.shared.text import counted, one_line, printable

Row = Sequence[object]

_TABLE_ROWS = 1_000
_NARROWEST_COLUMN = 36  # An id fits.
_FORMULA_STARTS = ("=", "+", "-", "@")


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _cell(value: object) -> str:
    plain = _plain(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def as_json(names: list[str], rows: Iterable[Row]) -> Iterator[str]:
    keys = [f"{name}_{names[:i].count(name)}" if name in names[:i] else name for i, name in enumerate(names)]
    separator = ""
    yield "["
    for row in rows:
        yield separator + json.dumps(dict(zip(keys, map(_plain, row), strict=True)))
        separator = ",\n "
    yield "]\n"


def as_csv(names: list[str], rows: Iterable[Row]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def line(row: Row) -> str:
        cells = ["" if value is None else printable(_cell(value)) for value in row]
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerow(
            f"'{cell}" if isinstance(value, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
            for value, cell in zip(row, cells, strict=True)
        )
        return buffer.getvalue()

    yield line(names)
    yield from map(line, rows)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def as_table(names: list[str], rows: Iterable[Row], screen_width: int) -> Iterator[str]:
    fetched = list(islice(rows, _TABLE_ROWS + 1))
    shown = fetched[:_TABLE_ROWS]
    texts = [[f"{v:.6g}" if isinstance(v, float) else _cell(v) for v in row] for row in [names, *shown]]
    wanted = [max(len(row[i]) for row in texts) for i in range(len(names))]
    long_columns = sum(width > _NARROWEST_COLUMN for width in wanted) or 1
    spare = screen_width - sum(width for width in wanted if width <= _NARROWEST_COLUMN) - 2 * len(names)
    limit = max(_NARROWEST_COLUMN, spare // long_columns)
    cells = [[one_line(text, limit) for text in row] for row in texts]
    widths = [max(_width(row[i]) for row in cells) for i in range(len(names))]
    if sum(widths) + 2 * (len(names) - 1) > screen_width or (len(shown) == 1 and "\n" in "".join(texts[1])):
        yield from _as_records(cells[0], texts[1:], screen_width)
    else:
        yield from _as_columns(cells, widths, shown)
    more = "; there are more, which --csv or --json will print" if len(fetched) > len(shown) else ""
    yield f"({counted(len(shown), 'row')}{more})\n"


def _as_records(names: list[str], rows: list[list[str]], screen_width: int) -> Iterator[str]:
    """For rows too wide for the screen. A lone row keeps its line breaks, as a query plan needs."""
    margin = max(map(_width, names))
    for row in rows:
        for name, text in zip(names, row, strict=True):
            is_whole = len(rows) == 1 and "\n" in text
            value = (
                f"\n{printable(text)}"
                if is_whole
                else one_line(text, max(_NARROWEST_COLUMN, screen_width - margin - 2))
            )
            yield f"{name:<{margin}}  {value}\n"
        yield "\n"


def _as_columns(cells: list[list[str]], widths: list[int], shown: list[Row]) -> Iterator[str]:
    is_number = [any(type(row[i]) in (int, float, Decimal) for row in shown) for i in range(len(widths))]
    for row in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        padded = (
            " " * (width - _width(cell)) + cell if is_right else cell + " " * (width - _width(cell))
            for cell, width, is_right in zip(row, widths, is_number, strict=True)
        )
        yield "  ".join(padded).rstrip() + "\n"
