"""Reads from an exchange all that the scorer weighs."""

from __future__ import annotations

from beast_ledger.models.detectors.corrections.cues import (
    AGAIN_WORDS,
    IN_PROMPT,
    IN_REPLY,
    SAYS_IT_AGAIN,
    WHILE_WORKING,
)
from beast_ledger.models.detectors.corrections.exchanges import Exchanges
from beast_ledger.models.detectors.corrections.wording import (
    failure_line,
    has_terminal,
    own_sentences,
    plain_words,
)
from beast_ledger.models.text.scorers.terms import terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.corrections.exchanges import Exchange
    from beast_ledger.models.transcript.turn import Turn

GAP = " _ "  # Joins two words that have one between them, as in "not really working".
_REPLY_CHARS = 200
_TERSE_BYTES = 12  # Bytes even out the scripts: a Chinese character says as much as three letters.
_LONG_CHARS = 400
_COMPLAINTS = frozenset({"verdict", "fault", "negation", "still", "dissent", "error_log"})
_FRICTION = frozenset({"verdict", "fault", "concession", "diagnosis"})
# A session is taken to open with this many prompts, of which the usual share showed friction.
_PRIOR_PROMPTS, _USUAL_FRICTION = 3, 0.25


class Signs:
    __slots__ = ("failure", "friction", "in_prompt", "in_reply", "reply_terms", "sentences")

    def __init__(self, exchange: Exchange, friction: float) -> None:
        words = exchange.words
        self.friction = friction  # The share of the session's earlier prompts that showed any.
        self.failure = failure_line(words)
        self.sentences, cues = read_prompt(words)  # The user's own, each with its terms.
        self.in_prompt = exchange.facts | cues | _shape(words, self.failure, has_cues=bool(cues))
        if not self.failure or "verdict" in cues:
            self.in_prompt.discard("asked_for_output")
        if _COMPLAINTS.isdisjoint(self.in_prompt):
            self.in_prompt.add("no_complaint")
        self.in_prompt -= {"negation", "still"}  # Their weight as terms is all that they earn.
        if exchange.source != "prompt" and _objects(self.sentences, exchange.source):
            self.in_prompt.add("objection")
        self.reply_terms, self.in_reply = read_reply(exchange.reply)
        if exchange.next_reply and "diagnosis" not in self.in_reply:  # It often comes after a first look.
            self.in_reply |= IN_REPLY.found(plain_words(exchange.next_reply[:_REPLY_CHARS])) & {"diagnosis"}


class SessionSigns:
    """Sees the turns of one session in order."""

    def __init__(self) -> None:
        self._exchanges = Exchanges()
        self._prompts, self._with_friction = _PRIOR_PROMPTS, _PRIOR_PROMPTS * _USUAL_FRICTION

    def of(self, turn: Turn) -> list[tuple[Exchange, Signs]]:
        found = []
        for exchange in self._exchanges.of(turn):
            signs = Signs(exchange, self._with_friction / self._prompts)
            found.append((exchange, signs))
            if exchange.source == "prompt":
                self._prompts += 1
                self._with_friction += not _FRICTION.isdisjoint(signs.in_prompt | signs.in_reply)
        return found


def read_prompt(words: str) -> tuple[dict[str, set[str]], set[str]]:
    """The terms of each sentence, and the cues of them all."""
    sentences: dict[str, set[str]] = {}
    cues: set[str] = set()
    for sentence in own_sentences(words):
        if plain := plain_words(sentence):
            found = IN_PROMPT.found(plain)
            sentences[sentence] = terms = _terms(plain, found)
            terms.update(map(GAP.join, zip(plain, plain[2:], strict=False)))
            # "If it fails, retry" reports no fault.
            cues |= found - {"aside", "dissent", "fault", "negation"} if "aside" in found else found
            if not AGAIN_WORDS.isdisjoint(plain) and SAYS_IT_AGAIN().search(" ".join(plain)):
                cues.add("repeated")
    return sentences, cues


def read_reply(reply: str) -> tuple[set[str], set[str]]:
    """The terms and the cues of its opening."""
    plain = plain_words(reply[:_REPLY_CHARS])
    cues = IN_REPLY.found(plain)
    if "apology" in cues:
        cues.add("concession")
    return _terms(plain, cues), cues


def _terms(plain: list[str], cues: set[str]) -> set[str]:
    """A cue is a term too, so that the examples teach what it is worth in any language."""
    terms = terms_of(plain)
    terms.update(map("#".__add__, cues))
    return terms


def _objects(sentences: dict[str, set[str]], source: str) -> bool:
    """Whether words said during the work forbid what is being done, or replace a refused call."""
    found = WHILE_WORKING.found(plain_words(next(iter(sentences), "")))
    if "reminder" in found:
        return False
    return {"ban", "pointer"} <= found or (source == "refusal" and bool(found & {"ban", "other_way"}))


def _shape(words: str, failure: str, has_cues: bool) -> set[str]:
    shape = {
        "error_log": bool(failure),
        "terminal": has_terminal(words),
        "long": len(words) > _LONG_CHARS,
        "terse": not has_cues and len(words[:_TERSE_BYTES].encode(errors="replace")) < _TERSE_BYTES,
        "quotes": any(map(words.__contains__, '"“「`')),
    }
    return {name for name, holds in shape.items() if holds}
