"""The user's Constitution: its version, the text that is injected, and the antipatterns that it lists."""

from __future__ import annotations

import hashlib

from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.saved_text import decode

# The client passes 10,000 characters whole, and beyond that gives the model only a preview.
MOST_CHARS = 9_500

_HEADING = lazy(r"(?m)^(#{1,6})[ \t]*+([^\n]*+)")
_ITEM = lazy(r"(?m)^[ \t]*+(?:[-*+•]|\d{1,3}[.)])[ \t]++")
_PHRASE = lazy(r'["“„]([^"“”„]{2,120})["”“]')


def normalise(data: bytes) -> str:
    return "\n".join(line.rstrip() for line in decode(data).replace("\u00a0", " ").split("\n")).strip()


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def for_injection(text: str) -> dict[str, object]:
    fitted = text
    if len(text) > MOST_CHARS:
        fitted = text[:MOST_CHARS].rpartition("\n")[0] or text[:MOST_CHARS]
    return {"hash": version_of(text), "text": fitted, "is_cut": fitted != text}


def antipatterns(text: str) -> dict[str, str]:
    """Each quoted phrase in a list under an "Antipatterns" heading, with the item that holds it."""
    found: dict[str, str] = {}
    headings = list(_HEADING().finditer(text))
    level = 0  # Of the antipatterns heading that we are under, if any.
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if len(heading[1]) <= level or not level:
            level = len(heading[1]) if "antipattern" in folded(heading[2]).replace("-", "") else 0
        if level:
            for item in _ITEM().split(text[heading.end() : following.start() if following else None])[1:]:
                rule = " ".join(item.partition("\n\n")[0].split())
                found |= dict.fromkeys(_PHRASE().findall(rule), rule)
    return found


def folded(text: str) -> str:
    return " ".join(text.replace("’", "'").replace("‘", "'").lower().split())


def phrases_in(draft: str, phrases: dict[str, str]) -> list[dict[str, str]]:
    """The phrases that a draft uses, as whole words, whatever the case or spacing."""
    text = folded(draft)
    return [
        {"phrase": phrase, "rule": rule}
        for phrase, rule in phrases.items()
        if has_phrase(text, folded(phrase))
    ]


def has_phrase(text: str, phrase: str) -> bool:
    """As whole words. Both are already folded."""

    def is_joined(outer: str, inner: str) -> bool:
        return all(c.isalnum() and c < "\u2e80" for c in (outer or " ", inner))  # CJK has no spaces.

    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        if not is_joined(text[start - 1 : start], phrase[0]) and not is_joined(
            text[end : end + 1], phrase[-1]
        ):
            return True
        start = text.find(phrase, start + 1)
    return False
