"""Whether two rules say the same: by their checks where both have some, else by their words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beast_ledger.models.check_language.check import ON_PATHS, Action, Check
from beast_ledger.models.lessons.statements import is_ban
from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.text.scorers.terms import words_of
from beast_ledger.models.transcript.excerpts import word_set

_EMPTY = word_set(
    """a add adding all always an and any are as ask at avoid be by code create creating do don't dont each
    ever every for from i in include including into is just keep leave leaving make making many me more much
    must my never no not of on only or our please prefer put putting should so stop such sure the to too
    unless unnecessary use using useless want we when with write writing you your de el la las le les los en
    et y o que un una une nunca jamais siempre toujours uses"""
)
# "Don't change the code" holds for a moment, however often it is said.
_ANY_WORK = word_set(
    "chang edit implem modify touch start fix remov delet run fil file work stuff thing going carefu mind"
)
_SAME = {"reply": "answer", "replies": "answer", "respond": "answer", "responses": "answer", "db": "database"}
_INSTALLERS = re.compile(r"(npm|yarn|pnpm|bun|pip)3?(?: (?:install|add))?")
_SWAP = re.compile(r"(?i)\b(?:instead of|rather than|over|not)\b(.*)")


class Gist(NamedTuple):
    topics: frozenset[str]  # What its checks forbid or require.
    terms: frozenset[str]  # Those that it is against start with a minus.

    @classmethod
    def of(cls, line: str, checks: Sequence[Check]) -> "Gist":
        topics = frozenset(topic for check in checks for topic in _topics(check))
        if is_ban(line):
            wanted, unwanted = "", re.split(r"(?i)[,;] (?:use|just)\b| [-–—] | because ", line)[0]
        else:
            wanted, unwanted = (line[: swap.start()], swap[1]) if (swap := _SWAP.search(line)) else (line, "")
        return cls(topics, frozenset([*_terms(wanted), *(f"-{term}" for term in _terms(unwanted))]))

    @property
    def is_vague(self) -> bool:
        return not self.topics and all(term.lstrip("-")[:6] in _ANY_WORK for term in self.terms)

    def is_like(self, other: "Gist") -> bool:
        if self.topics and other.topics:
            return not self.topics.isdisjoint(other.topics)
        shared = len(self.terms & other.terms)
        fewest, most = sorted((len(self.terms), len(other.terms)))
        if self.topics or other.topics:  # The other may be the same deed under a condition.
            return shared == fewest > 0 and most - shared <= 1 and shared > 1
        return shared > 0 and 3 * shared >= 2 * fewest and 3 * shared >= most and (shared > 1 or fewest == 1)


def _terms(text: str) -> Iterator[str]:
    words = [word for word in words_of(text) if word.isalpha() and word not in _EMPTY]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if len(word) > 1:
            word = _SAME.get(word, word)
            yield re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:7]
        elif not word.isascii() and len(following) == 1:  # Two such characters do the work of a word.
            yield word + following


def _topics(check: Check) -> Iterator[str]:
    for action in check.forbid:
        yield f"forbid {_deed(action)}{' on a branch' * bool(check.branch)}"
    for action in check.require:
        kinds = [kind for each in effects_of(action.subject) for kind in each.kinds if kind != "run"]
        yield from (f"require {name}" for name in (action.verb == "run" and kinds) or [action.subject])


def _deed(action: Action) -> str:
    if action.verb in ON_PATHS:
        return f"{action.verb.replace('modify', 'edit')} {action.subject.removeprefix('**/')}"
    if installer := _INSTALLERS.fullmatch(action.subject):
        return f"run {installer[1]}"
    return str(action).replace("weaken", "skip").removesuffix("claude*")
