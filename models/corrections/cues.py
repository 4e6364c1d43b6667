"""Weighs the signs that some words of the user's correct the agent."""

from __future__ import annotations

from beast_ledger.models.corrections import prompt_words as said
from beast_ledger.models.corrections import reply_words as answered
from beast_ledger.models.corrections import tone_words as tone
from beast_ledger.models.patterns import lazy
from beast_ledger.models.phrasebook import Sentence, sentences_of, share_languages, without_code_blocks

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
    "halt": 4,
    "undo": 4,
    "bare": 1,
    "negation": 2,
    "observation": 2,
    "still": 2,
    "dissent": 1,
    "contrast": 1,
    # How the agent replies.
    "admission": 6,
    "concession": 4,
    "diagnosis": 3,
    "own_work": 2,
    "rethinking": 2,
    "inquiry": 1,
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
    "asked_for": -2,
    "own_doing": -3,
    "satisfied": -5,
    "closing": -2,
    "assent": -3,
    "new_matter": -4,
    "review": -8,
}
REPORTS = ("still_broken", "wrong", "blame", "fault", "error_log")
ADMISSIONS = frozenset({"admission", "concession", "own_work"})

_SCANNED_CHARS = 2_000
_OPENING_CHARS = 300
_CLOSING_CHARS = 150
_LONG_CHARS = 250
_REPLY_CHARS = 160
_BARE_BYTES = 30  # Bytes even out the scripts: a Chinese character says as much as three letters.
_SUSPICIOUS = 2

_PASTED_LINE = lazy(r"\s\s|\t|[>❯$#|{}<⎿│+@]|\[(?![Ii]mage)|at \S+[ :(]|[\w./\\-]{1,120}:\d|\d{1,4}[-/:]\d")
_FAILURE_WORD = lazy(r"err|exception|fa(?:il|tal)|panic|traceback|denied|not found|exit |\*\* \(")
_FAILURE_LINE = lazy(
    r"(?:Error|Exception|ERROR|\berror|\bfatal|\bpanic|FATAL)(?:[:\[\]]| [A-Z]{1,4}\d)|\bFAIL|ERR!|^Traceback"
    r"|\bUncaught |^\*\* \(|panicked at|\bFailed to |(?:[Bb]uild|[Cc]ompilation|[Cc]ommand|\d) failed"
    r"|: failed |[Pp]ermission denied|command not found|exit (?:code|status) [1-9]|\b404 \(?Not Found"
)


def cues_in(words: str, reply: str, context: set[str], before: str) -> dict[str, Sentence]:
    """The cues in the user's words and the replies around them, each with the sentence that holds it."""
    own = _own_sentences(words)
    opening = [Sentence(reply[:_REPLY_CHARS])]
    share_languages(own + opening)
    cues = _present(_main_cues(words, own, opening))
    if halt := _halt(own[:1], context):
        cues["halt"] = halt
    if "just_changed" in context and len(own) == 1 and tone.UNDO.find(own[0]):
        cues["undo"] = own[0]
    # Most prompts have no sign of a correction, and need no more reading.
    if not cues and sum(WEIGHTS[cue] for cue in context) < _SUSPICIOUS:
        return cues
    cues |= _present(_supporting_cues(own, opening))
    if weight_of(context | cues.keys()) >= ENOUGH:
        cues |= _present(_cues_against(own, opening, before))
        if _is_long(own) and own[0] not in map(cues.get, REPORTS):
            cues["long"] = own[-1]
    return cues


def weight_of(cues: set[str]) -> int:
    """Add up the cues, leaving out those that another explains or overrules."""
    moot = set()
    if not cues.isdisjoint(("still_broken", "wrong", "blame", "admission")):
        moot |= {"question", "request", "answer", "own_doing", "asked_for", "satisfied", "assent"}
    if "fault" in cues:
        moot |= {"negation", "error_log", "request", "answer"}
    if "error_log" in cues:
        moot.add("negation")
    if "undo" in cues:
        moot.add("request")
    if not cues.isdisjoint(("answer", "closing")):
        moot.add("no")
    if not cues.isdisjoint(("fault", "diagnosis")):
        moot.add("assent")
    if "concession" in cues:
        moot |= {"rethinking", "just_changed", "changed_again"}
    if "review" in cues:
        moot.add("admission")
    if "just_changed" not in cues:
        moot.add("inquiry")
    # A failure just after the agent changed something is probably that change's doing.
    is_regression = "just_changed" in cues and not cues.isdisjoint(("fault", "error_log"))
    # And to stop the agent, then say what it should do instead, is to say that it was going wrong.
    is_redirection = "interrupted" in cues and "contrast" in cues
    return sum(WEIGHTS[cue] for cue in cues - moot) + is_regression + is_redirection


def _main_cues(words: str, own: list[Sentence], opening: list[Sentence]) -> dict[str, Sentence | None]:
    statements = [sentence for sentence in own if not sentence.is_question]
    fault = _reported(said.FAULT, own)
    return {
        "still_broken": _reported(said.STILL_BROKEN, own),
        "wrong": _reported(said.WRONG, own),
        "blame": _reported(said.BLAME, own),
        "fault": fault,
        # A fault that names nothing can only be about the last turn.
        "bare": fault if fault and len(words.encode(errors="replace")) <= _BARE_BYTES else None,
        "error_log": _failure_line(words),
        "no": tone.NO.first(own[:1]),
        "negation": _reported(tone.NEGATION, statements),
        "observation": tone.OBSERVATION.first(statements[:2]),
        "still": _reported(tone.STILL, statements),
        "admission": answered.ADMISSION.first(opening),
        "concession": answered.CONCESSION.first(opening),
        "diagnosis": answered.DIAGNOSIS.first(opening),
    }


def _halt(first: list[Sentence], context: set[str]) -> Sentence | None:
    """Words that stop an agent at work. Before it has changed anything, a "don't" is only one more rule."""
    if context.isdisjoint(("mid_turn", "interrupted")):
        return None
    if context.isdisjoint(("just_changed", "interrupted")):
        return tone.HALT.first(first)
    return tone.HALT.first(first) or tone.PROHIBITION.first(first)


def _supporting_cues(own: list[Sentence], opening: list[Sentence]) -> dict[str, Sentence | None]:
    return {
        "dissent": tone.DISSENT.first(own[:1]),
        "contrast": tone.CONTRAST.first(own),
        "own_work": answered.OWN_WORK.first(opening),
        "rethinking": answered.RETHINKING.first(opening),
        "inquiry": answered.INQUIRY.first(opening),
    }


def _cues_against(own: list[Sentence], opening: list[Sentence], before: str) -> dict[str, Sentence | None]:
    satisfied = tone.SATISFIED.first(own[:2])
    goes_on = tone.BUT.first(own) or said.FAULT.first([each for each in own if each is not satisfied])
    return {
        "question": next((each for each in own if each.is_question or tone.ASKING.find(each)), None),
        "request": tone.REQUEST.first(own),
        "asked_for": answered.ASKS_FOR_OUTPUT.first([Sentence(before[-_REPLY_CHARS:])]),
        "own_doing": tone.OWN_DOING.first(own),
        "satisfied": None if goes_on else satisfied,
        "closing": tone.CLOSING.first(own[:2]) if len(own) <= 2 and not goes_on else None,
        "assent": answered.ASSENT.first(opening),
        "new_matter": tone.NEW_MATTER.first(own[:2]) or tone.TICKET.first(own[:1]),
        "review": tone.REVIEW.first(own),
    }


def _present(cues: dict[str, Sentence | None]) -> dict[str, Sentence]:
    return {name: sentence for name, sentence in cues.items() if sentence}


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
    prose = "\n".join(line for line in lines if line and not _PASTED_LINE().match(line))
    if len(prose) <= _OPENING_CHARS + _CLOSING_CHARS:
        return sentences_of(prose)
    return sentences_of(prose[:_OPENING_CHARS]) + sentences_of(prose[-_CLOSING_CHARS:])[1:]


def _failure_line(words: str) -> Sentence | None:
    """A line of a compiler's, test runner's or program's output that reports a failure."""
    text = _ends(words)
    if not _FAILURE_WORD().search(text.lower()):
        return None
    for line in text.splitlines():
        if _FAILURE_WORD().search(line.lower()) and _FAILURE_LINE().search(line.strip()):
            return Sentence(line.strip())
    return None


def _ends(text: str) -> str:
    half = _SCANNED_CHARS // 2
    return text if len(text) <= _SCANNED_CHARS else f"{text[:half]}\n{text[-half:]}"
