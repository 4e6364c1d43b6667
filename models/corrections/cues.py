"""Weighs the signs that some words of the user's correct the agent."""

from __future__ import annotations

from beast_ledger.models.corrections import prompt_words as said
from beast_ledger.models.corrections import reply_words as answered
from beast_ledger.models.corrections import tone_words as tone
from beast_ledger.models.patterns import lazy
from beast_ledger.models.phrasebook import Sentence, sentences_of, without_code_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.phrasebook import Phrases

ENOUGH = 5
WEIGHTS = {
    # What the user reports.
    "still_broken": 6,
    "wrong": 6,
    "blame": 6,
    "fault": 4,
    "error_log": 3,
    # How the user puts it.
    "no": 4,
    "negation": 2,
    "observation": 2,
    "still": 2,
    "dissent": 1,
    "contrast": 1,
    # How the agent replies.
    "admission": 6,
    "concession": 4,
    "diagnosis": 2,
    "own_work": 2,
    "rethinking": 2,
    # What happened around it.
    "refusal": 5,
    "interrupted": 2,
    "mid_turn": 1,
    "just_changed": 1,
    "changed_again": 1,
    "just_corrected": 1,
    # Signs of something else.
    "question": -2,
    "request": -2,
    "answer": -2,
    "long": -2,
    "own_doing": -3,
    "review": -6,
}
REPORTS = ("still_broken", "wrong", "blame", "fault", "error_log")
ADMISSIONS = frozenset({"admission", "concession", "own_work"})

_SCANNED_CHARS = 3_000
_OPENING_CHARS = 400
_CLOSING_CHARS = 200
_LONG_CHARS = 300
_REPLY_CHARS = 200
_VERDICTS = {"still_broken": said.STILL_BROKEN, "wrong": said.WRONG, "blame": said.BLAME, "fault": said.FAULT}
_ANSWERS = {
    "admission": answered.ADMISSION,
    "concession": answered.CONCESSION,
    "diagnosis": answered.DIAGNOSIS,
    "own_work": answered.OWN_WORK,
    "rethinking": answered.RETHINKING,
}

_PASTED_LINE = lazy(r"\s\s|\t|[>❯$#|{}<⎿│+@]|\[(?![Ii]mage)|at \S+[ :(]|[\w./\\-]{1,120}:\d|\d{1,4}[-/:]\d")
_FAILURE_WORD = lazy(r"err|exception|fa(?:il|tal)|panic|traceback|denied|not found|exit |\*\* \(")
_FAILURE_LINE = lazy(
    r"(?:Error|Exception|ERROR|\berror|\bfatal|\bpanic|FATAL)(?:[:\[\]]| [A-Z]{1,4}\d)|\bFAIL|ERR!|^Traceback"
    r"|\bUncaught |^\*\* \(|panicked at|\bFailed to |(?:[Bb]uild|[Cc]ompilation|[Cc]ommand|\d) failed"
    r"|: failed |[Pp]ermission denied|command not found|exit (?:code|status) [1-9]|\b404 \(?Not Found"
)


def cues_in(words: str, reply: str, context: set[str]) -> dict[str, Sentence]:
    """The cues in the user's words and the start of the reply, each with the sentence that holds it."""
    own = _own_sentences(words)
    statements = [sentence for sentence in own if not sentence.is_question]
    opening = [Sentence(reply[:_REPLY_CHARS])]
    found = {name: _reported(phrases, own) for name, phrases in _VERDICTS.items()}
    found |= {name: phrases.first(opening) for name, phrases in _ANSWERS.items()}
    found |= {
        "error_log": _failure_line(words),
        "no": tone.NO.first(own[:1]),
        "negation": _reported(tone.NEGATION, statements),
        "observation": tone.OBSERVATION.first(statements[:2]),
        "still": _reported(tone.STILL, statements),
        "dissent": tone.DISSENT.first(own[:1]),
        "contrast": tone.CONTRAST.first(own),
    }
    # The signs against matter only where those in favour would be enough.
    if weight_of(context | {name for name in found if found[name]}) >= ENOUGH:
        found |= {
            "question": next((sentence for sentence in own if sentence.is_question), None),
            "request": tone.REQUEST.first(own),
            "long": own[-1] if _is_long(own) and own[0] not in map(found.get, REPORTS) else None,
            "own_doing": tone.OWN_DOING.first(own),
            "review": tone.REVIEW.first(own),
        }
    return {name: sentence for name, sentence in found.items() if sentence}


def weight_of(cues: set[str]) -> int:
    """Add up the cues, leaving out those that another explains or overrules."""
    moot = set()
    if not cues.isdisjoint(("still_broken", "wrong", "blame", "admission")):
        moot |= {"question", "request", "answer", "own_doing"}
    if "fault" in cues:
        moot |= {"negation", "error_log", "request", "answer"}
    if "error_log" in cues:
        moot.add("negation")
    if "answer" in cues:
        moot.add("no")
    if "concession" in cues:
        moot |= {"rethinking", "just_changed"}
    # A failure just after the agent changed something is probably that change's doing.
    is_regression = "just_changed" in cues and not cues.isdisjoint(("fault", "error_log"))
    # And to stop the agent, then say what it should do instead, is to say that it was going wrong.
    is_redirection = "interrupted" in cues and "contrast" in cues
    return sum(WEIGHTS[cue] for cue in cues - moot) + is_regression + is_redirection


def _is_long(sentences: list[Sentence]) -> bool:
    """Specifications and reviews are long, and mention faults in passing."""
    return sum(len(each.text) for each in sentences if each.text.endswith((".", "。"))) > _LONG_CHARS


def _reported(phrases: Phrases, sentences: list[Sentence]) -> Sentence | None:
    """The first sentence that states this as a fact, and not in a clause that only supposes it."""
    for sentence in sentences:
        if match := phrases.find(sentence):
            supposing = tone.SUPPOSING.find(sentence)
            if not supposing or supposing.start() > match.start():
                return sentence
            if not {",", "，"}.isdisjoint(sentence.plain[supposing.end() : match.start()]):
                return sentence
    return None


def _own_sentences(words: str) -> list[Sentence]:
    """What the user wrote around anything pasted. A verdict comes first or last."""
    lines = _ends(without_code_blocks(words)).splitlines()
    prose = "\n".join(line for line in lines if not _PASTED_LINE().match(line))
    if len(prose) <= _OPENING_CHARS + _CLOSING_CHARS:
        return sentences_of(prose)
    return sentences_of(prose[:_OPENING_CHARS]) + sentences_of(prose[-_CLOSING_CHARS:])[1:]


def _failure_line(words: str) -> Sentence | None:
    """A line of a compiler's, test runner's or program's output that reports a failure."""
    for line in _ends(words).splitlines():
        if _FAILURE_WORD().search(line.lower()) and _FAILURE_LINE().search(line.strip()):
            return Sentence(line.strip())
    return None


def _ends(text: str) -> str:
    half = _SCANNED_CHARS // 2
    return text if len(text) <= _SCANNED_CHARS else f"{text[:half]}\n{text[-half:]}"
