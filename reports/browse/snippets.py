"""The part of a text that a search matched."""

import re
import unicodedata
from collections.abc import Sequence

from beast_ledger.reports.shared.text import printable

_BEFORE, _LENGTH = 60, 220
_MOST_STARTS = 200


def _pattern(terms: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted((unicodedata.normalize("NFC", term) for term in terms), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})", re.IGNORECASE)


def snippet(text: str, terms: Sequence[str]) -> str:
    """One line, from where most of the terms lie together."""
    text = " ".join(printable(unicodedata.normalize("NFC", text)).split())
    phrase = " ".join(terms).lower()
    found = [(match.start(), match[0].lower()) for match in _pattern(terms).finditer(text)][:_MOST_STARTS]

    def worth(start: int) -> tuple[bool, int]:
        near = {term for at, term in found if 0 <= at - start < _LENGTH - _BEFORE}
        return text[start : start + len(phrase)].lower() == phrase, len(near)

    best = max((start for start, _ in found), key=worth, default=0)
    start = max(0, min(best - _BEFORE, len(text) - _LENGTH))
    if start:
        start = text.find(" ", start, min(best, start + 20)) + 1 or start
    end = start + _LENGTH
    return f"{'…' * bool(start)}{text[start:end].rstrip()}{'…' * (end < len(text))}"


def pieces(text: str, terms: Sequence[str]) -> list[tuple[str, bool]]:
    """The text in order, and whether each piece is a match."""
    return [(piece, index % 2 == 1) for index, piece in enumerate(_pattern(terms).split(text)) if piece]
