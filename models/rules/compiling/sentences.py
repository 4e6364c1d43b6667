"""A sentence of a rule file made plain for matching."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CODE = re.compile(r"`[^`]{1,300}`")
SPAN = r"`\d+`"  # A code span, once made plain.
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\([^()]{0,400}\)")
_DECORATION = re.compile(
    r"[*\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]|(?<!\w)_+|_+(?!\w)|^\[[ x]\]|[\u2b50\u200d]"
)


class Plain(NamedTuple):
    words: str  # Lower case, with each code span as its number in backticks.
    spans: list[str]


def plain(sentence: str, earlier_spans: Sequence[str] = ()) -> Plain:
    spans = list(earlier_spans)

    def numbered(span: re.Match[str]) -> str:
        spans.append(" ".join(span[0].strip("`").split()))
        return f"`{len(spans) - 1}`"

    text = _LINK.sub(
        r"\1", re.sub(f"{CODE.pattern}|`", lambda m: numbered(m) if m[0] != "`" else "", sentence)
    )
    text = text.translate(str.maketrans("’“”‑", '\'""-')).lower()
    return Plain(" ".join(_DECORATION.sub("", text).split()).strip(" .!:"), spans)
