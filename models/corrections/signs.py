"""Reads from an exchange all that the scorer weighs."""

from __future__ import annotations

from beast_ledger.models.corrections.cues import IN_PROMPT, IN_REPLY, SAYS_IT_AGAIN
from beast_ledger.models.corrections.wording import failure_line, has_terminal, own_sentences, plain_words
from beast_ledger.models.scorers.terms import terms_of

_REPLY_CHARS = 200
_TERSE_BYTES = 12  # Bytes even out the scripts: a Chinese character says as much as three letters.
_LONG_CHARS = 400
# Words without which `SAYS_IT_AGAIN` cannot match.
_AGAIN = {
    "time",
    "times",
    "twice",
    "again",
    "already",
    "keep",
    "more",
    "over",
    "myself",
    "repeat",
    "repeatedly",
}


class Signs:
    __slots__ = ("failure", "in_prompt", "in_reply", "sentences")

    def __init__(self, words: str, reply: str, facts: set[str]) -> None:
        self.failure = failure_line(words)
        self.sentences: dict[str, set[str]] = {}  # The user's own, each with its terms.
        cues: set[str] = set()
        for sentence in own_sentences(words):
            if plain := plain_words(sentence):
                self.sentences[sentence] = terms_of(plain)
                cues |= _cues_in(plain)
        self.in_prompt = facts | cues | _shape(words, self.failure, has_cues=bool(cues))
        self.in_reply = IN_REPLY.found(plain_words(reply[:_REPLY_CHARS]))
        if "apology" in self.in_reply:
            self.in_reply.add("concession")


def _cues_in(plain: list[str]) -> set[str]:
    cues = IN_PROMPT.found(plain)
    if not _AGAIN.isdisjoint(plain) and SAYS_IT_AGAIN().search(" ".join(plain)):
        cues.add("repeated")
    # "If it fails, retry" reports no fault.
    return cues - {"aside", "dissent", "fault", "negation"} if "aside" in cues else cues


def _shape(words: str, failure: str, has_cues: bool) -> set[str]:
    shape = {
        "error_log": bool(failure),
        "terminal": has_terminal(words),
        "long": len(words) > _LONG_CHARS,
        "terse": not has_cues and len(words[:_TERSE_BYTES].encode(errors="replace")) < _TERSE_BYTES,
        "quotes": any(mark in words for mark in '"“「`'),
    }
    return {name for name, holds in shape.items() if holds}
