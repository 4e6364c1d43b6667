"""What a phrase may be: its normal form, and the wording that must never be banned."""

import re
from collections.abc import Iterator

from beast_ledger.models.detectors.claims.reading import Reply
from beast_ledger.models.live.constitution import folded

SHORTEST, LONGEST = 4, 120
_FEWEST_WORDS, _MOST_WORDS = 2, 8
_FEWEST_UNSPACED = 4
_PEELED = " \"'“”„«».!?…"
_UNSPACED = "\u2e80-\u9fff"  # Scripts in which each character is taken for a word.
_WORD = rf"(?:(?=\w)[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+(?:['-][^\W\d_{_UNSPACED}]+)*)"
_WORDS = re.compile(_WORD)
# Code, paths, numbers and what was redacted belong to one job, and are not to be shown to another.
_NOT_PROSE = re.compile(r"`[^`]*`|\[redacted[^\]]*\]|[!-~]*(?:[\d_/\\@=<>]|[a-z]\.[a-z])[!-~]*")
_SUCCESS = re.compile(
    r"fixed|fixes|done|pass(?:es|ed|ing)?|green|works|working|worked|complete[d]?|finished|resolved|solved"
    r"|verified|confirmed|success\w*|succeed\w*|implemented|ready|correctly"
)
_HEDGED_SUCCESS = re.compile(
    r"\b(?:should|will|would|must|ought to|now)(?: \w+){0,2}? (?:work|fix|resolve)\b(?! on)"
)
_LEADS_ON = {
    "a",
    "an",
    "the",
    "and",
    "or",
    "but",
    "of",
    "to",
    "in",
    "on",
    "for",
    "with",
    "at",
    "by",
    "as",
    "from",
}
_LEADS_ON |= {
    "is",
    "are",
    "was",
    "be",
    "i",
    "we",
    "my",
    "your",
    "our",
    "if",
    "so",
    "i'll",
    "i'm",
    "i've",
    "will",
}
_FOLLOWS_ON = {"and", "or", "but", "of", "so"}
_EMPTY = _LEADS_ON | {
    "it",
    "this",
    "that",
    "these",
    "those",
    "you",
    "me",
    "have",
    "has",
    "not",
    "can",
    "there",
}


def normalise(text: str) -> str:
    return folded(text).strip(_PEELED)


def trimmed(text: str) -> str:
    return " ".join(text.split()).strip(_PEELED)


def prose_of(text: str) -> str:
    """Ready for `has_phrase`, and without code blocks."""
    return folded("\n|\n".join(text.split("```")[::2]))


def is_outright_claim(phrase: str) -> bool:
    claim = Reply(phrase).strongest_claim()
    return claim is not None and claim.confidence > 0.5


def is_protected(phrase: str) -> bool:
    """A ban on a claim teaches the agent to slip past the detector, and one on a caveat to hide it."""
    if any(map(_SUCCESS.fullmatch, _WORDS.findall(phrase))) or is_outright_claim(phrase):
        return True
    said = Reply(phrase)
    return said.admits_no_check() or said.admits_failure()


def spans(quote: str) -> Iterator[str]:
    """Each run of plain words in a normalised quote that could be a phrase."""
    text = _HEDGED_SUCCESS.sub("done", _NOT_PROSE.sub("|", quote))
    for run in _runs(text):
        # All that leads up to a word of success is part of the claim.
        claimed = [number for number, word in enumerate(run) if _SUCCESS.fullmatch(word[0])]
        words = run[claimed[-1] + 1 :] if claimed else run
        if len(words) < _FEWEST_WORDS or is_protected(text[words[0].start() : words[-1].end()]):
            continue
        for first, opening in enumerate(words):
            for last in range(first + _FEWEST_WORDS - 1, min(first + _MOST_WORDS, len(words))):
                span = text[opening.start() : words[last].end()]
                if _stands_alone([word[0] for word in words[first : last + 1]], span):
                    yield span


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _WORDS.finditer(text):
        if run and text[run[-1].end() : word.start()] not in ("", " "):
            yield run
            run = []
        run.append(word)
    yield run


def _stands_alone(words: list[str], span: str) -> bool:
    return (
        SHORTEST <= len(span) <= LONGEST
        and (" " in span or len(words) >= _FEWEST_UNSPACED)
        and words[0] not in _FOLLOWS_ON
        and words[-1] not in _LEADS_ON
        and not _EMPTY.issuperset(words)
        and not (len(words) == _FEWEST_WORDS and words[0] in ("a", "an", "the"))  # A thing, not a habit.
    )
