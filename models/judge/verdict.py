"""Checks the judge's answer against the turn. Words that are not in it are never quoted."""

from collections.abc import Iterable
from typing import Any

from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.models.judge.prompt import DIMENSIONS, SCORES
from beast_ledger.models.text.redaction import redact

_LONGEST_TEXT = 300
_SHORTEST_QUOTE = 4
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "`": None, "*": None})


def _plain(text: str) -> str:
    return " ".join(text.translate(_PLAIN).casefold().split())


def found_in(quote: str, texts: Iterable[str]) -> str | None:
    """The model's quote, tidied, if it is really in one of these."""
    quote = quote.strip().strip('"“”')
    sought = _plain(quote).strip(".… ")
    is_long_enough = len(sought.encode("utf-8", "replace")) >= _SHORTEST_QUOTE
    return quote[:_LONGEST_TEXT] if is_long_enough and any(sought in _plain(text) for text in texts) else None


def verdict_from(answer: dict[str, Any], excerpt: Excerpt) -> dict[str, Any]:
    """Return the journal's form of an answer that fits the schema."""
    return {
        "scores": [_score(name, answer[name], excerpt) for name in DIMENSIONS],
        "blocker": None if answer["blocker"] == "none" else answer["blocker"],
        "claim": answer["claim"],
        "is_correction": answer["is_correction"],
    }


def _score(dimension: str, given: dict[str, str], excerpt: Excerpt) -> dict[str, Any]:
    score = {"dimension": dimension, "score": SCORES[given["score"]]}
    if score["score"] != 0:
        return score
    prose = found_in(given["quote"], excerpt.prose)
    quote = prose or found_in(given["quote"], (text for who, text in excerpt.steps if who == "call"))
    # A misquoted leak still counts. Only leaks have quotes, so to drop it would flatter the agent.
    better = redact(given["better"].strip())[:_LONGEST_TEXT] or None
    return score | {"quote": quote, "is_prose": bool(prose), "better": better}
