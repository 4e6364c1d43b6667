"""Compiles the common shapes of rule into checks.

A wrong check accuses the agent falsely, while a missing one only leaves a rule unscored. So a clause is
compiled only if all of it is understood, and nothing near it makes an exception or a condition.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beast_ledger.models.check_language.check import Actions, Check
from beast_ledger.models.rules import wording
from beast_ledger.models.rules.compiling import bans, duties
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import is_ban, plain

_CONDITION = re.compile(
    r"^(?:for|in|on|inside|within|under|with|to|before|after)\b"
    r"|\b(?:if|when|whenever|while|during|unless|except|(?<!read-)only|once|until|mode|examples?|bad|wrong|optional"
    r"|windows|macos|linux|ci|production|prod|legacy|deprecated|phase|step|option|case|dockerfiles?)\b"
)
# Under these, a sentence that gives an order may be showing what not to do.
_MISTAKES = re.compile(
    r"(?i)[❌🚫⛔✗]|anti-?pattern|mistake|pitfall|\b(?:never|not|don['’]?ts?|avoid|forbidden)\b"
)
# What one part of a project requires is not required of work on another.
_ONE_PART = re.compile(
    r"(?i)`|\w/(?!\w)|\b(?:front-?end|back-?end|server|client|web|mobile|ios|android|api|ui|docs|database"
    r"|python|rust|go|java|typescript|javascript|swift|kotlin|terraform|release|deployment)\b"
)
_EXCEPTION = re.compile(
    r"(?<!\bno )(?<!\bnot )(?<!\bwithout )\b(?:unless|except|exceptions?|ok|okay|fine|acceptable|allowed"
    r"|permitted|optional|however|otherwise|fall ?back|you (?:may|can)|only (?:if|when|for|in)"
    r"|if (?:you|it is|it's|needed|necessary|asked|available|possible|the user))\b"
)
# A clause like this narrows the one beside it, where any other explains it or says something new.
_NARROWING = re.compile(
    r"^(?:for|in|on|at|from|inside|within|under|outside|against|with|before|after|during|or|not|skip"
    r"|to(?! \w+ ))\b"
    r"|\b(?:if|when|whenever|while|where|without|until|but|only|first|ask|sparingly)\b"
)
_THING = re.compile(
    r"(?i)`[^` ]*`|secret|credential|\b(?:env\w*|keys?|tokens?|files?|data|artifacts?|outputs?)\b"
)
_PLAIN_LABEL = re.compile(
    r"|.*\b(?:git|commits?|important|critical|rules?|note|warning|never|version control)\b.*"
)
_LETS_OFF = re.compile(
    r"(?<!\bno )(?<!\bnot )\b(?:exceptions?|ok|okay|fine|acceptable|allowed|permitted|fall ?back"
    r"|only (?:use|run)|(?:may|can) (?:use|run|skip|edit)|no need)\b"
)
_MOST_CLAUSES = 8


class Setting(NamedTuple):
    """Where a sentence stands."""

    kind: str = "rules"
    headings: Sequence[str] = ()
    leads: Sequence[str] = ()
    listed_under: str = ""  # The heading or lead that it completes, such as "Never:".
    neighbours: Sequence[str] = ()
    previous: str = ""  # The sentence before it.
    sample: Sequence[str] = ()  # The lines of the code block that it introduces.
    siblings: Sequence[str] = ()  # The blocks around its own, under the same heading.


def compile_rule(sentence: str, setting: Setting) -> tuple[Check, ...]:
    over = [text for text in (*setting.headings, *setting.leads) if text != setting.listed_under]
    if any(len(text) > 300 for text in over):
        return ()
    scopes = [plain(text).words for text in over]
    is_waived = any(map(wording.can_be_waived, [*scopes, plain(setting.listed_under).words]))
    scopes = [scope for scope in scopes if not duties.is_routine(scope) or _is_narrowed(scope)]
    if any(map(_CONDITION.search, scopes)):
        return ()
    if any(_EXCEPTION.search(plain(text).words) for text in setting.neighbours):
        return ()
    previous, spans = plain(wording.with_backticks(setting.previous))
    words, spans = plain(wording.with_backticks(sentence), spans)
    words = re.sub(r"^(never|do not|don't|avoid): ", r"\1 ", words)
    label, colon, rest = words.partition(": ")
    if colon and re.fullmatch(r"[\w /&-]{1,30}", label) and not re.search(duties.MOMENT, f"{label} "):
        if _CONDITION.search(label):
            return ()
        words = f"never {rest}" if is_ban(label) else words if bans.NEVER.match(label) else rest
    else:
        label = ""
    words = wording.without_emphasis(words)
    if setting.listed_under:
        words = _completed(words, plain(setting.listed_under).words)
    is_warned = any(map(_MISTAKES.search, (*over[-1:], sentence[:4])))
    is_for_a_part = any(map(_ONE_PART.search, (*scopes[len(setting.headings) > 1 :], label)))
    has_a_topic = (
        sentence.rstrip("*_ ").endswith(":")
        or not _PLAIN_LABEL.fullmatch(label)
        or any(map(_THING.search, (*over[-1:], wording.with_backticks(setting.previous))))
    )
    checks = _Sentence(words, Names(spans), setting, previous, has_a_topic).checks()
    return tuple(
        check.replace(unless_asked=True) if is_waived and check.forbid else check
        for check, is_order in dict.fromkeys(checks)
        if not (is_order and is_warned) and not (check.require and is_for_a_part)
        if not any(_makes_an_exception(text, check) for text in setting.siblings)
    )


def _makes_an_exception(text: str, check: Check) -> bool:
    """As "npm is fine for global tools" does, a few items from "never use npm"."""
    said = text.lower()
    actions = check.forbid or check.require
    names = (re.search(r"(?!git\b)\b\w[\w.-]*", action.subject.lower()) for action in actions)
    is_named = any(re.search(rf"\b{re.escape(name[0])}\b", said) for name in names if name)
    return (
        is_named
        and bool(_LETS_OFF.search(said))
        and not re.search(r"\b(?:never|not?|don't) (?!need)", said[:25])
    )


def _is_narrowed(routine: str) -> bool:
    return bool(re.search(r"\b(?:if(?! any)|(?:for|in)(?! this repo)|on|only|unless|except)\b", routine))


def _completed(words: str, lead: str) -> str:
    has_its_own = re.search(r"\b(?:before|after)\b", words)
    if "`" in lead:
        return words if has_its_own and duties.is_routine(lead) and not _is_narrowed(lead) else ""
    if not is_ban(lead):
        moment = re.search(rf"{duties.MOMENT}.+?(?=,|$| (?:always |you must )?run\b| check)", lead)
        rest = lead.replace(moment[0], "") if moment else lead
        if re.search(r"\b(?:for|in|on|not|never|one of|either)\b", rest) or _is_scope(rest):
            return ""
        return words if has_its_own else f"{moment[0]}, {words}" if moment else ""
    if bans.NEVER.match(words):
        return words
    verb = re.search(r"\b(?:edit|modify|touch|run|read|commit)\b", lead)
    return f"never {verb[0]} {words}" if verb and not words.startswith(verb[0]) else f"never {words}"


class _Sentence:
    """`has_a_topic` where the words around it could say what is not to be committed or pushed."""

    def __init__(self, words: str, names: Names, setting: Setting, previous: str, has_a_topic: bool) -> None:
        self._has_a_topic = has_a_topic
        self._words, self._can_be_waived = wording.simplified(words)
        self._names, self._setting, self._previous = names, setting, previous

    def checks(self) -> list[tuple[Check, bool]]:
        """Each comes with whether it was worded as something to do, rather than as a ban."""
        clauses = wording.clauses_of(self._words)
        if len(clauses) > _MOST_CLAUSES:
            return []
        texts = [self._words[start:end] for start, end in clauses]
        found: list[tuple[Check, bool]] = []
        asides: list[str] = []
        first = 0
        while first < len(clauses):
            # The longest run of clauses that is understood, as "use pnpm (not npm)" has two.
            runs = ((last, self._read(clauses, first, last, texts)) for last in range(len(texts), first, -1))
            last, checks = next((run for run in runs if run[1]), (first + 1, []))
            if not checks and not bans.offered(texts[first], self._names):
                asides.append(texts[first])
            if not checks and not found and self._sets_the_scene(texts[first]):
                return []
            found, first = found + checks, last
        has_a_ban = any(check.forbid for check, _ in found)
        if any(_is_qualifier(aside, has_a_ban) for aside in asides) or any(
            self._spares_some(check, asides) for check, _ in found
        ):
            return []
        # "Always use uv" says less than the "never pip" beside it.
        stated = [(check, is_order) for check, is_order in found if check.require or not is_order]
        offers = {action for check, _ in stated for action in check.instead}
        return [each for each in found if each in stated or offers.isdisjoint(each[0].instead)]

    def _sets_the_scene(self, clause: str) -> bool:
        """As "`web/`" does in "`web/`: never use npm", unless a path is then forbidden."""
        is_short = len(clause.split()) <= 3 and bool(_ONE_PART.search(clause))
        return (
            is_short and not bans.offered(clause, self._names) and not re.search("edit|modify", self._words)
        )

    def _spares_some(self, check: Check, asides: list[str]) -> bool:
        """Whether a longer form of the forbidden command is named nearby, perhaps as the right one."""
        near = [span for text in self._setting.neighbours for span in plain(text).spans]
        near += [span for aside in asides for span in self._names.spans_in(aside)]
        known = {action.subject for action in (*check.forbid, *check.instead)}
        return any(
            span.startswith(f"{action.subject} ") and span not in known and " " in action.subject
            for action in check.forbid
            for span in near
        )

    def _read(
        self, clauses: list[wording.Clause], first: int, last: int, texts: list[str]
    ) -> list[tuple[Check, bool]]:
        names, kind, waived = self._names, self._setting.kind, self._can_be_waived
        words = self._words[clauses[first].start : clauses[last - 1].end].removeprefix("and ")
        instead = next(filter(None, self._offers([*texts[last:], *texts[:first]])), ())
        earlier = self._words[: clauses[first].start].strip(" ,;(-–—") or self._previous
        is_open = self._words[clauses[last - 1].end :].startswith((":", " ("))
        if bans.may_have_an_object(words) and (first or is_open or self._has_a_topic):
            return []
        if first and words.startswith("no "):  # "(no `git reset`)" describes.
            return []
        if forbid := bans.forbidden(words, names, kind, bool(instead), earlier):
            is_swap = all(action.verb == "run" for action in forbid) and set(forbid).isdisjoint(instead)
            return [(Check(forbid, instead if is_swap else (), unless_asked=waived), False)]
        if swap := bans.swapped(words, names) or bans.implied(words, names):
            return [(Check(*swap, unless_asked=waived), True)]
        sample = self._setting.sample if last == len(clauses) else ()
        return [] if waived else [(check, True) for check in duties.required(words, names, kind, sample)]

    def _offers(self, clauses: list[str]) -> Iterator[Actions]:
        yield from (bans.offered(clause, self._names) for clause in clauses)
        for neighbour in self._setting.neighbours:
            words, spans = plain(wording.with_backticks(neighbour))
            if re.search("instead|always", words):
                yield bans.offered(wording.without_emphasis(words), Names(spans))


def _is_qualifier(aside: str, is_of_a_ban: bool) -> bool:
    if _EXCEPTION.search(aside) or _NARROWING.search(aside):
        return True
    if aside.startswith("to "):  # "Never run it to check types" leaves it other uses.
        return is_of_a_ban and not re.match("to (?:avoid|prevent|keep|ensure|maintain) ", aside)
    is_label = len(aside.split()) <= 3 and not re.search(r"`| is |s ", aside)  # "(Windows)", "(frontend)".
    return is_label and _is_scope(aside)


def _is_scope(words: str) -> bool:
    return bool(_CONDITION.search(words) or _ONE_PART.search(words))
