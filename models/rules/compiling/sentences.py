"""A sentence of a rule file made plain for matching, and what the words around it make of it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CODE = re.compile(r"`[^`]{1,300}`")
SPAN = r"`\d+`"  # A code span, once made plain.
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\([^()]{0,400}\)")
_DECORATION = re.compile(
    r"[*\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]|(?<!\w)_+|_+(?!\w)|^\[[ x]\]|[\u2b50\u200d]"
)
_BAN = re.compile(
    r"""(?x)(?:\w+:\ )?(?:(?:you|claude|the\ agent|agents)\ )?(?:(?:must|should)\ )?
    (?:never|do\ not|don't|don'ts|donts|must\ not|should\ not|avoid|forbidden|prohibited|banned|blocked
      |prohibitions|(?:what|things|commands)\ (?:not\ to\ do|to\ avoid|to\ never\ do))
    (?:\ (?:do|run|use|edit|modify|touch|read|commit))?
    (?:\ (?:this|these|any\ of\ the\ following|the\ following))?
    (?:\ (?:commands|actions|files|things|operations|practices))?"""
)
_TRIGGER = re.compile(
    r"(?:\w+: )?(?:[ \w]{0,40}\b(?:must|always|required|mandatory|run|checks?|checklist|steps)\b[ \w]{0,60})?"
    r"(?:before|after|when (?=(?:you(?: are|'re) )?(?:done|finish|completing a task))) ?[^.]{1,80}"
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
    text = text.translate(str.maketrans("’“”", '\'""')).lower()
    return Plain(" ".join(_DECORATION.sub("", text).split()).strip(" .!:"), spans)


def is_ban(lead: str) -> bool:
    """Whether a heading or lead, such as "Never:", forbids each item under it."""
    return bool(_BAN.fullmatch(plain(lead[:200]).words))


def is_trigger(lead: str) -> bool:
    """Whether it says when to do each item under it, as "Before committing:" does."""
    return bool(_TRIGGER.fullmatch(plain(lead[:200]).words))
