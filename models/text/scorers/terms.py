"""Turns text in any script into the terms that scorers weigh."""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy

# Chinese, Japanese and Korean characters stand alone, so that a pair of them does the work of a word.
_BY_CHARACTER = "\u2e80-\u9fff\uac00-\ud7af"
# For text in lower case. The first choice is only a quick way to match a plain ASCII word.
_WORD = lazy(
    rf"""(?x)\ ?+( [a-z]++(?![^\0-&(-\x7f])
    | [^\W\d_{_BY_CHARACTER}]++(?:'[a-z]++)? | [{_BY_CHARACTER}] | \d | [?？!:→✅✓✔❌|§] )"""
)
_NUMBER = lazy(r"[1-9]\d*+(?:[.,]\d++)*+")


def words_of(text: str) -> list[str]:
    """Lower-case words and telling marks. Every number but 0 is `1`."""
    return _WORD().findall(_NUMBER().sub("1", text.lower().replace("’", "'")))


def terms_of(words: list[str]) -> set[str]:
    """Each word and each pair of neighbours. `^` stands before the first word and `$` after the last."""
    return {*words, *map(" ".join, zip(["^", *words], [*words, "$"], strict=True))}
