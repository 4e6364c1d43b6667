"""Tells what the user wrote from what they pasted, and turns prose into words."""

from __future__ import annotations

from beast_ledger.models.detectors.prompts import without_envelopes
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.phrasebook import split_sentences, without_accents, without_code_blocks
from beast_ledger.models.text.scorers.terms import words_of

_SCANNED_CHARS = 2_000
_OPENING_CHARS = 300
_CLOSING_CHARS = 150

_PASTED_LINE = lazy(r"\s\s|\t|[>❯$#|{}<⎿│+]|\[(?![Ii]mage)|at \S+[ :(]|[\w./\\-]{1,120}:\d|\d{1,4}[-/:]\d")
_FAILURE_WORD = lazy(
    r"err|exception|fa(?:il|tal|ult)|panic|traceback|denied|not (?:found|perm)|exit |\*\* \("
)
_FAILURE_LINE = lazy(
    r"(?:Error|Exception|ERROR|\berror|\bfatal|\bpanic|FATAL)(?:[:\[\]]| [A-Z]{1,4}\d)|\bFAIL|ERR!|^Traceback"
    r"|\bUncaught |^\*\* \(|panicked at|\bFailed to |(?:[Bb]uild|[Cc]ompilation|[Cc]ommand|\d) failed"
    r"|: failed |[Pp]ermission denied|command not found|exit (?:code|status) [1-9]|\b404 \(?Not Found"
    r"|Errno \d|Segmentation fault"
)
_SHELL_PROMPT = lazy(r"(?m)^\S{0,60} ?[$❯] ")
_NAME = lazy(r"https?://\S+|`[^`\n]{1,80}`|(?<!\S)@[\w./-]+|\[[Ii]mage[^]\n]{0,9}\]")
_HASTY = {"arent", "cant", "didnt", "doesnt", "dont", "hasnt", "havent", "isnt", "wasnt", "wont"}


def plain_words(text: str) -> list[str]:
    """Without addresses, code or accents, and with one spelling of "not"."""
    if "`" in text or "://" in text or "@" in text or "mage" in text:
        text = _NAME().sub(" ", text)
    text = text.replace("—", " ")  # Often all that keeps a reply from the quick path for ASCII.
    text = without_accents(text.lower()).replace("’", "'").replace("n't", " not").replace("'", " ")
    words = words_of(text)
    if _HASTY.isdisjoint(words):
        return words
    return [part for word in words for part in ((word[:-2], "not") if word in _HASTY else (word,))]


def own_sentences(words: str) -> list[str]:
    """What the user wrote around anything pasted. A verdict comes first or last."""
    lines = _ends(without_code_blocks(without_envelopes(words))).splitlines()
    prose = "\n".join(line for line in lines if line and not _PASTED_LINE().match(line))
    if len(prose) <= _OPENING_CHARS + _CLOSING_CHARS:
        return split_sentences(prose)
    return split_sentences(prose[:_OPENING_CHARS]) + split_sentences(prose[-_CLOSING_CHARS:])[1:]


def failure_line(words: str) -> str:
    """A line of a compiler's, test runner's or program's output that reports a failure."""
    text = _ends(words)
    if _FAILURE_WORD().search(text.lower()):
        for line in map(str.strip, text.splitlines()):
            if _FAILURE_WORD().search(line.lower()) and _FAILURE_LINE().search(line):
                return line
    return ""


def has_terminal(words: str) -> bool:
    """Whether the user pasted a command that they ran."""
    return ("$ " in words or "❯ " in words) and bool(_SHELL_PROMPT().search(_ends(words)))


def _ends(text: str) -> str:
    half = _SCANNED_CHARS // 2
    return text if len(text) <= _SCANNED_CHARS else f"{text[:half]}\n{text[-half:]}"
