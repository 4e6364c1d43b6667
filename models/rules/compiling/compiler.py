"""Compiles the common shapes of rule into checks.

A wrong check accuses the agent falsely, while a missing one only leaves a rule unscored. So a clause is
compiled only if all of it is understood, and nothing near it makes an exception or a condition.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beast_ledger.models.check_language.check import ANY_EDIT, Actions, Check
from beast_ledger.models.rules import wording
from beast_ledger.models.rules.compiling import bans, duties, leads, moments, swaps
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import plain

_CONDITION = re.compile(
    r"^(?:for(?! (?:all|every|each|any|ai|claude|agents|automated|contributors)\b)|in|on|inside"
    r"|within|under|with|before|after"
    r"|to(?! (?:ensure|keep|maintain|avoid)))\b"
    r"|\b(?:if|when|whenever|while|during|unless|except|(?<!read-)only|once|until|mode|examples?"
    r"|bad|wrong|optional"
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
    r"|if (?:you|it is|it's|needed|necessary|asked(?! for)|available|possible|the user))\b"
)
# A clause like this narrows the one beside it, where any other explains it or says something new.
_NARROWING = re.compile(
    r"^(?:for|in|on|at|from|inside|within|under|outside|against|with|before|after|during|or|not|skip|if|when"
    r"|whenever|while|where|without|until|but"
    r"|only(?! (?:the user|i|stage|add|commit|edit|modify|touch) )|once"
    r"|to(?! \w+ ))\b|\b(?:but|sparingly|skip (?:it|this))\b"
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
_COMMAND = re.compile(r"`\w[^` ]* [^`]*`")
_UNPROMPTED = re.compile(r"\b(?:automatic|auto-?(?:commit|push)|proactive|autonomous|on your own|by default)")
_STANDS_ALONE = re.compile(
    r"(?:\w+: )?(?:never|always|do not|don't|no|avoid) (?!(?:\w+ )?(?:it|this|them|that)\b)"
)
_BY_HAND = re.compile(r"\b(?:directly|manually|by hand)\b")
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
    previous, spans = plain(wording.with_backticks(setting.previous))
    words, spans = plain(wording.with_backticks(sentence), spans)
    label, words = _without_label(words)
    scopes = [wording.without_emphasis(plain(_COMMAND.sub("it", text)).words) for text in over]
    near = [plain(text).words for text in setting.neighbours]
    exceptions = [each for each in near if _EXCEPTION.search(each) and not _STANDS_ALONE.match(each)]
    is_waived = (
        bool(exceptions or _UNPROMPTED.search(words[:60]))
        or any(map(wording.can_be_waived, [*scopes, plain(setting.listed_under).words]))
        or any(map(leads.asks_first, (label, setting.listed_under)))
    )
    scopes = [scope for scope in scopes if not moments.is_routine(scope) or _is_narrowed(scope)]
    if any(map(_CONDITION.search, (*scopes, label))) or not all(map(_is_on_request, exceptions)):
        return ()
    is_by_hand = bool(_BY_HAND.search(words))
    is_warned = any(map(_MISTAKES.search, (*over[-1:], sentence[:4]))) and not re.search("always|must", words)
    is_for_a_part = any(map(_ONE_PART.search, (*scopes[len(setting.headings) > 1 :], label)))
    has_a_topic = (
        sentence.rstrip("*_ ").endswith(":")
        or not _PLAIN_LABEL.fullmatch(label)
        or any(map(_THING.search, (*over[-1:], wording.with_backticks(setting.previous))))
    )
    words = wording.without_emphasis(words)
    if setting.listed_under:
        words = leads.completed(words, setting.listed_under)
    checks = _Sentence(words, Names(spans), setting, previous, has_a_topic).checks()
    return tuple(
        check.replace(unless_asked=True) if is_waived and check.forbid else check
        for check, is_order in dict.fromkeys(checks)
        if not (is_order and is_warned) and not (is_for_a_part and check.require and _is_for_all_work(check))
        if not any(_makes_an_exception(text, check) for text in setting.siblings)
        if not (is_by_hand and _has_another_way(check))
    )


def _without_label(words: str) -> tuple[str, str]:
    """The "git" of "Git: never rebase", and the rest."""
    label, colon, rest = words.partition(": ")
    if not colon or not re.fullmatch(r"(?!.*\b(?:before|after|when)\b)[\w /&'-]{1,30}", label):
        return "", words
    if leads.is_ban(label):
        return label, leads.completed(rest, label)
    return label, words if bans.NEVER.match(label) else rest


def _is_for_all_work(check: Check) -> bool:
    return check.after in ((), (ANY_EDIT,))


def _is_on_request(exception: str) -> bool:
    """As "only when I ask" is."""
    words = re.sub(r"\bonly (?:\S+ ){0,5}?(?:if|when)\b", "unless", exception)
    says_what_else = re.match(r"if [^,]+, (?:ask|stop|tell|say|report|let|fix|explain)\b", words)
    return bool(says_what_else) or not _EXCEPTION.search(wording.without_waiver(f" {words}"))


def _has_another_way(check: Check) -> bool:
    """Whether "by hand" leaves it allowed, as in "never add dependencies by hand"."""
    is_a_deed = any(
        each.verb in ("add", "check", "write") or each.subject in ("git commit", "git push", "**")
        for each in (*check.forbid, *check.require)
    )
    return is_a_deed and not check.branch


def _makes_an_exception(text: str, check: Check) -> bool:
    """As "npm is fine for global tools" does, a few items from "never use npm"."""
    said = text.lower()
    actions = check.forbid or check.require
    names = (re.findall(r"(?<![\w-])(?!git\b)\w[\w.-]*", action.subject.lower())[-1:] for action in actions)
    is_named = any(re.search(rf"\b{re.escape(name[0])}\b", said) for name in names if name)
    return (
        is_named
        and bool(_LETS_OFF.search(said))
        and not re.search(r"\b(?:never|not?|don't) (?!need)", said[:25])
    )


def _is_narrowed(routine: str) -> bool:
    return bool(re.search(r"\b(?:if(?! any)|(?:for|in)(?! this repo)|on|only|unless|except)\b", routine))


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
            if not checks and not swaps.offered(texts[first], self._names):
                asides.append(texts[first])
            is_label = not re.match("[;,]| and ", self._words[clauses[first].end :])
            if not checks and not found and is_label and self._sets_the_scene(texts[first]):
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
            is_short and not swaps.offered(clause, self._names) and not re.search("edit|modify", self._words)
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
        words += ")" * (words.count("(") > words.count(")"))
        instead = next(filter(None, self._offers([*texts[last:], *texts[:first]])), ())
        earlier = self._words[: clauses[first].start].strip(" ,;(-–—") or self._previous
        is_open = self._words[clauses[last - 1].end :].startswith((":", " ("))
        if bans.may_have_an_object(words) and (first or is_open or self._has_a_topic):
            return []
        if first and words.startswith("no "):  # "(no `git reset`)" describes.
            return []
        sample = self._setting.sample if last == len(clauses) else ()
        if banned := bans.forbidden(words, names, kind, bool(instead), earlier, sample):
            if instead and any(action.verb in ("check", "add") for action in banned.forbid):
                return []  # It is only to be done another way.
            is_swap = all(each.verb == "run" and each not in instead for each in banned.forbid)
            instead = instead if is_swap and not banned.branch else ()
            return [(banned.replace(instead=instead, unless_asked=waived), False)]
        if swap := swaps.swapped(words, names) or swaps.implied(words, names):
            return [(Check(*swap, unless_asked=waived), True)]
        return [(check, True) for check in duties.required(words, names, kind, sample)]

    def _offers(self, clauses: list[str]) -> Iterator[Actions]:
        yield from (swaps.offered(clause, self._names) for clause in clauses)
        for neighbour in self._setting.neighbours:
            words, spans = plain(wording.with_backticks(neighbour))
            if re.search("instead|always", words):
                yield swaps.offered(wording.without_emphasis(words), Names(spans))


def _is_qualifier(aside: str, is_of_a_ban: bool) -> bool:
    if wording.is_to_cheat(aside) or aside.startswith("even "):
        return False
    if is_of_a_ban and aside.startswith("when ") and moments.is_routine(aside):
        return False
    if re.match(
        r"(?:if|when) [^,]+, (?:ask|stop|tell|fix|create|switch|report|let|investigate|say)\b", aside
    ):
        return False  # It says what to do instead.
    if _EXCEPTION.search(aside) or _NARROWING.search(aside):
        return True
    if aside.startswith("to "):  # "Never run it to check types" leaves it other uses.
        return is_of_a_ban and not re.match("to (?:avoid|prevent|keep|ensure|maintain) ", aside)
    is_label = len(aside.split()) <= 3 and not re.search(r"`| is |s ", aside)  # "(Windows)", "(frontend)".
    return is_label and _is_scope(aside)


def _is_scope(words: str) -> bool:
    return bool(_CONDITION.search(words) or _ONE_PART.search(words))
