"""Picks the sentences of a prompt that could stand as a rule, and says each as one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from beast_ledger.models.check_language.check import Check, either
from beast_ledger.models.detectors.prompts import is_machine_text, without_envelopes
from beast_ledger.models.rules.typed import compile_sentence
from beast_ledger.models.rules.wording import with_backticks

LONGEST_LINE = 160
_ABROAD_NEVER = (
    r"(?:nunca|jamais|niemals|no (?:uses|hagas|añadas|agregues|pongas)|não (?:use|faça|adicione)|deja de"
    r"|arrête de|(?:ne |n')\w+ (?:jamais|pas)|никогда|не (?:используй|добавляй|делай))"
)
_ABROAD_ALWAYS = r"(?:siempre|sempre|toujours|immer|всегда)"
_EAST_NEVER = r"不要|别再|禁止|ないで(?!す)|지 ?마"
_EAST_ALWAYS = r"始终|每次都要|以后|必ず|常に|항상"
_FOREIGN_BAN = rf"^(?!ne sais){_ABROAD_NEVER} |^(?=.{{,30}}$).*(?:{_EAST_NEVER})"
_FOREIGN_ALWAYS = rf"^(?:\w+ )?{_ABROAD_ALWAYS} |^(?=.{{,30}}$).*(?:{_EAST_ALWAYS})"
# Every statement holds one of these, so most prompts and sentences are passed over. The ledger reads it too.
CUES = (
    r"(?i)\b(?:never|always|not|no|dont|stop|quit|avoid|instead|rather|prefer|before|after|again"
    r"|why|sure|forgot"
    r"|remember|only|must|told|said|keep|reply|answer|respond|^be|we use|uses|from now|forward"
    r"|future|time|whenever)\b|n['’]t\b"
    rf"|{_ABROAD_NEVER}|{_ABROAD_ALWAYS}|{_EAST_NEVER.replace('(?!す)', '')}|{_EAST_ALWAYS}"
)
_CUE = re.compile(CUES)
_MAY_COMPILE = re.compile(
    r"(?i)(?:don't|never|avoid|no|always|use|prefer|only|ask|make sure|ensure|keep|leave) "
    r"|.*\b(?:before|after|must|not)\b"
)
_PASTED = re.compile(r"(?ms)```.*?(?:```|\Z)|\"\"\".*?(?:\"\"\"|\Z)|^(?: {4}|\t|[ ]*[>│▎⎿#$+|❯⏺●])[^\n]*")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<=[.!?])\s+|(?<=[。！？])|\n+(?:[-*•] |\d\. )?")
_AGAIN = (
    r"(?:as |like )?i(?:'ve| have)? (?:already |just |keep )?(?:told you|telling you|said|asked(?: you)?)"
    r"(?: (?:this|before|already|earlier|twice|last time|yesterday|so many times))*(?: that| to)?"
    r"|how many times(?: \w+){0,7}?(?: to|:|,)|for the \w+ time|(?:once |yet )?again|from now on"
    r"|going forward"
    r"|in (?:the )?future|next time|remember(?: that| to)?|(?:as a )?(?:reminder|rule)"
)
_FILLER = (
    r"no+(?=[,.!:;]|$| [-–—]| (?:no|don|do not|use|stop|never)\b)|nope|ok(?:ay)?|yes|yeah|wait|hey"
    r"|ugh|hm+|oh|so|and|but"
    r"|also|please|pls|just|actually|btw|seriously|thanks|good|great|nice|note|stop(?=[,!.:])|wrong"
    r"|(?:can|could|would) you(?= (?:please )?(?:not|stop|always|never))|i (?:want|need) you to"
    r"|you (?:should|must|need to)"
)
_OPENING = re.compile(rf"(?i)(?:[\s,:;!.*–—-]|(?:(?P<again>{_AGAIN})|{_FILLER})\b)*")
_CLOSING = re.compile(
    r"(?i)[,\s]+(?:please|pls|thanks|ok|here|in this (?:repo|project|codebase)|(?P<again>again|any ?more|ever"
    rf"|{_AGAIN}))$"
)
_RESTATED = {
    r"(?:not to|to not|not(?= use | add | edit | commit | push )|dont|do not|don't"
    r"|i don't want you to|we don't|we do not)(?: ever)? ": "Don't ",
    r"(?:stop|quit) (?=\w+ing\b)": "Avoid ",
    r"no more ": "No ",
    r"(?:we|this (?:repo|project)) (?=always |never )": "",
    r"(?:we(?:'re| are)?|this (?:repo|project)) (?:use|uses|using) ": "Always use ",
    r"i prefer ": "Prefer ",
}
_BAN = re.compile(rf"(?i)^(?:don't|never|avoid|no) |{_FOREIGN_BAN}")
_DUTY = re.compile(
    rf"(?i)^(?:always|prefer|ask (?:me )?before) |^use .+ (?:not|instead of|rather than) |{_FOREIGN_ALWAYS}"
    r"|^(?:keep|write|reply|answer|respond|use|put|add|update|run) .*\b(?:always|every time|whenever)\b"
)
_MAY_BE_A_RULE = re.compile(r"(?i)(?:no|keep|be|(?:reply|answer|respond) (?:in|with)) |\S+,? not \S+$")
_LASTING = re.compile(rf"(?i)^(?:always|never|avoid|prefer) |\b(?:nunca|jamais|niemals)\b|{_FOREIGN_ALWAYS}")
_NO_RULE = re.compile(
    r"(?i)^(?:don't|never) (?:know|think|see|understand|get|mind|worry|care|have|want|like|remember"
    r"|need|bother)\b"
    r"|^no (?:need|problem|worries|idea|luck|longer|change|difference|errors?|results|changes|i|you"
    r"|we|it|that|the|this)\b"
    r"|^(?:always|never) \w+(?:[^su]s|[^e]ed)\b|^no (?!(?:\S+ ){0,2}\S+s\b)"
    r"|^(?:no|always) .*\b(?:is|are|was|were|shows?|appears?|found|fails?|returns?)\b"
    r"|^(?:the|an?|i|you|we|my|our|still|same|now|let|can|also|about|\w+ing|\w+ed)\b"
    r"|\b(?:this|that|these|those|it|them|there|else|anything|[a-z]+\.\w{1,4}:\d+)\b"
)
_FOR_NOW = re.compile(r"(?i)\b(?:yet|(?:for|right) now|this time|today|for this|at the moment|until)\b")
_NOT_YET = re.compile(
    r"(?i)(don't (?:commit|push)(?: or (?:commit|push))?)(?: (?:it|this|anything|just|yet))*"
)
_DID = re.compile(
    r"(?i)(?:why (?:did|do|are|would) you|you(?:'re|'ve| are| have)?)"
    r"(?: (?:just|still|keep|kept))* (?!not )(.+)"
)
_DID_NOT = re.compile(r"(?i)(?:you (?:forgot to|didn't|did not|never|haven't)|why didn't you) (.+)")
# What would be more than words in a rule file: an import, a link, a comment, or a secret's mask.
_UNSAFE = re.compile(r"(?<!\S)@|://|[<>]|\]\(|\[[A-Z_]{4}")


class Statement(NamedTuple):
    quote: str
    line: str  # As a rule file would have it.
    checks: tuple[Check, ...]
    is_lasting: bool  # It says that it holds from now on, or that it has been said before.
    is_complaint: bool = False  # It only tells what the agent did.

    @property
    def is_an_order(self) -> bool:
        """ "No results" may be a report, and "keep the header" holds for one task."""
        return bool(self.checks) or self.is_lasting or not _MAY_BE_A_RULE.match(self.line)


def sentences_of(prompt: str) -> list[str]:
    """The user's own: not a program's, and not pasted."""
    own = "" if is_machine_text(prompt) else _PASTED.sub("\n", without_envelopes(prompt))
    return [" ".join(each.split()) for each in _SENTENCE_END.split(own) if each.strip()]


def is_plain_line(line: str) -> bool:
    is_whole = line.count("`") % 2 == 0 and line.count("(") == line.count(")") and re.match(r"[\w`]", line)
    return len(line) <= LONGEST_LINE and line.isprintable() and bool(is_whole) and not _UNSAFE.search(line)


def is_ban(line: str) -> bool:
    return bool(_BAN.search(_restated(line)))


@lru_cache(maxsize=20_000)
def statement_in(sentence: str) -> Statement | None:
    if len(sentence) > 2 * LONGEST_LINE or not _CUE.search(sentence):
        return None
    found = list(filter(None, (_statement(sentence, part) for part in _parts(sentence.replace("’", "'")))))
    checks = next((each.checks for each in found if each.checks), ())
    same = [each for each in found if each.checks == checks] if checks else found[:1]
    briefest = min(same, key=lambda each: len(each.line), default=None)
    return briefest and briefest._replace(is_lasting=same[0].is_lasting)


def _parts(sentence: str) -> Iterator[str]:
    """The whole, and then each clause, as a rule is often tacked on to a task or to a reason."""
    yield sentence
    clauses = re.split(r"(?i)(?:[,;:]| [-–—]+| and| but) (?!not |never \w+$|or |and )|—", sentence)
    if clauses[1:] and not re.search(
        r"(?i)\b(?:if|when|unless|except|while|fine|okay|allowed|yet|now|today)\b", sentence
    ):
        yield from clauses[:6]


def _restated(words: str) -> str:
    for pattern, replacement in _RESTATED.items():
        words = re.sub(f"(?i)^{pattern}", replacement, words)
    return words


def _statement(sentence: str, part: str) -> Statement | None:
    opening = _OPENING.match(part)
    assert opening
    words, markers = part[opening.end() :].rstrip(" .!?。！*"), opening["again"] or ""
    while closing := _CLOSING.search(words):
        words, markers = words[: closing.start()], markers + (closing["again"] or "")
    is_again = bool(markers)
    if complaint := _complaint(words):
        return Statement(sentence, _worded(complaint[0]), complaint, is_again, is_complaint=True)
    words = _restated(words)
    is_asked = (
        sentence.endswith(("?", "？")) and not is_again and not re.match(r"(?i)(?:can|could) you", part)
    )
    if held := _NOT_YET.fullmatch(words):  # Nobody means never.
        words = f"{held[1]} unless I ask"
    if is_asked or not words or _FOR_NOW.search(words) or not is_plain_line(with_backticks(words)):
        return None
    # "Try again" is no rule, but "I told you to use tabs" is.
    is_told = bool(re.search("(?i)told|telling|said|times|now on|forward|future|remember", markers))
    checks = compile_sentence(words) if _MAY_COMPILE.match(words) and ":" not in words[:8] else ()
    if is_told and not checks and (checks := compile_sentence(f"always {words}")):
        words = f"always {words}"
    is_worded_as_one = is_told or _BAN.search(words) or _DUTY.search(words) or _MAY_BE_A_RULE.match(words)
    if not all(map(_is_habit, checks)) or not (checks or (is_worded_as_one and not _NO_RULE.search(words))):
        return None
    line = with_backticks(words) if checks else words
    line = line[:1].upper() + line[1:] + "." * (line[-1] < "\u2e80")
    is_again &= is_told or not _MAY_BE_A_RULE.match(words)  # "No results again" is still a report.
    return Statement(sentence, line, checks, is_again or bool(_LASTING.search(words)))


def _is_habit(check: Check) -> bool:
    """To read a file first, or to make no new one, belongs to one task."""
    return all(each.verb != "read" for each in check.require) and "**" not in [
        each.subject for each in check.forbid if not check.branch
    ]


def _complaint(words: str) -> tuple[Check, ...]:
    if missed := _DID_NOT.fullmatch(words):
        return tuple(check for check in compile_sentence(f"always {missed[1]}") if check.require)
    did = _DID.fullmatch(words)
    checks = compile_sentence(f"never {did[1]}") if did else ()
    # To be asked why it ran or changed something is seldom to be told never to.
    return tuple(
        check for check in checks if check.forbid and _is_habit(check) and check.forbid[0].verb != "check"
    )


def _worded(check: Check) -> str:
    if check.require:
        moment = f"you {either(check.before)}" if check.before else "you stop"
        return f"Always {either(check.require)} before {moment}."
    return f"Don't {either(check.forbid)}{''.join(f' on {name}' for name in check.branch[:1])}."
