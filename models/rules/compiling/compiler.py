"""Compiles a sentence into checks, clause by clause.

A wrong check accuses the agent falsely, while a missing one only leaves a rule unscored. So nothing is
compiled where a heading, a clause or a neighbour makes an exception or a condition that a check cannot hold.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beast_ledger.models.check_language.check import ANY_EDIT, ON_PATHS, Action, Actions, Check
from beast_ledger.models.rules import wording
from beast_ledger.models.rules.compiling import bans, customs, duties, hedges, leads, moments, swaps
from beast_ledger.models.rules.compiling.files import LANGUAGE, globs_of
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import plain

# Under these, a sentence that gives an order may be showing what not to do.
_MISTAKES = re.compile(
    r"(?i)[❌🚫⛔✗]|anti-?pattern|mistake|pitfall|\b(?:never|not|don['’]?ts?|avoid|forbidden)\b"
)
_BOTH_SIDES = re.compile(r"(?i)\bdo['’]?s?\W+(?:and\W+)?do")
# Under the first, "run `make test`" is owed. Under the second it only says how.
_CHECKLIST = re.compile(
    r"\b(?:checks|checklist|validation|verification|gates?|required|requirements|mandatory|must|always|rules"
    r"|guardrails|expectations)\b"
)
_MANUAL = re.compile(
    r"\b(?:commands?|scripts|usage|set ?up|reference|quick|started|how|running|install\w*|tips)\b"
)
# A command that is run for anything but to check is run when that is wanted.
_FOR_MORE = re.compile(
    r"` to (?!ensure|verify|check|run|format|catch|confirm|validate|make sure"
    r"|match|keep|fix|lint|test|auto|apply)"
)
_THING = re.compile(
    r"(?i)`[^` ]*`|secret|credential|\b(?:env\w*|keys?|tokens?|files?|data|artifacts?|outputs?)\b"
)
_PLAIN_LABEL = re.compile(
    r"|.*\b(?:git|commits?|important|critical|rules?|note|warning|never|ask|version control)\b.*"
)
_COMMAND = re.compile(r"`\w[^` ]* [^`]*`")
_UNPROMPTED = re.compile(r"\b(?:automatic|auto-?(?:commit|push)|proactive|autonomous|on your own|by default)")
_BY_HAND = re.compile(r"\b(?:directly|manually|by hand)\b")
_MOST_CLAUSES = 10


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
    label, words = _without_label(re.sub(r"^\d+[.)] ", "", words))
    scopes = [wording.without_emphasis(plain(_COMMAND.sub("it", text)).words) for text in over]
    is_waived = (
        bool(_UNPROMPTED.search(words[:60]))
        or any(map(wording.can_be_waived, [*scopes, plain(setting.listed_under).words]))
        or any(map(leads.asks_first, (label, setting.listed_under)))
    )
    has_a_title = (
        len(setting.headings) > 1 and not re.match("(?:when|if|for|examples?) ", f"{scopes[0]} ")
        if scopes
        else False
    )
    scopes = [wording.without_waiver(scope) for scope in (*scopes[has_a_title:], label)]
    near = [plain(text).words for text in setting.neighbours if text != setting.previous]
    exceptions = [each for each in near if hedges.is_exception(each) and not hedges.spares_prose(each)]
    scenes = list(filter(_is_conditional, scopes))
    if any(map(hedges.only_shows, scenes)) or not all(map(_is_on_request, exceptions)):
        return ()
    is_warned = not re.search("always|must", words) and any(
        _MISTAKES.search(text) and not _BOTH_SIDES.search(text) for text in (*over[-1:], sentence[:4])
    )
    has_a_topic = (
        sentence.rstrip("*_ ").endswith(":")
        or not _PLAIN_LABEL.fullmatch(label)
        or any(map(_THING.search, (*over[-1:], wording.with_backticks(setting.previous))))
    )
    is_by_hand, words = bool(_BY_HAND.search(words)), wording.without_emphasis(words)
    if setting.listed_under:
        words = leads.completed(words, setting.listed_under)
    read = _Sentence(
        words, Names(spans), setting, previous, has_a_topic, _firmness(sentence, scopes, setting)
    ).checks()
    around = [text.lower() for text in (*setting.siblings, *setting.neighbours)]
    spares_prose = any(map(hedges.spares_prose, (words, *around)))
    checks = (
        _for_its_part(check, scopes, spares_prose) if check.require else check
        for check, is_order in read
        if not (is_order and is_warned) and not (is_by_hand and _has_another_way(check))
        if not any(_makes_an_exception(text, check) for text in around)
        if all(_outlasts(scene, check) for scene in scenes)
    )
    return tuple(
        dict.fromkeys(
            check.replace(unless_asked=True) if check.forbid and (is_waived or exceptions) else check
            for check in filter(None, checks)
        )
    )


def _without_label(words: str) -> tuple[str, str]:
    """The "git" of "Git: never rebase", and the rest."""
    label, colon, rest = words.partition(": ")
    if not colon or not re.fullmatch(r"(?!.*\b(?:before|after|when)\b)[\w /&'#+-]{1,30}", label):
        return "", words
    if leads.is_ban(label):
        return label, leads.completed(rest, label)
    if label.startswith("run ") and rest.startswith("`"):
        return label, f"run {rest}"
    is_a_clause = bans.NEVER.match(label) or re.search("conventional|always|must|branch nam", label)
    return label, words if is_a_clause else rest


def _is_conditional(scope: str) -> bool:
    is_narrowed = re.search(r"\b(?:if(?! any)|for|in|on|only|unless|except)\b", hedges.without_routine(scope))
    return hedges.sets_a_scene(scope) and (bool(is_narrowed) or not moments.is_routine(scope))


def _outlasts(scene: str, check: Check) -> bool:
    """Nobody allows secrets at other times, and `terraform apply` is only run "when using Terraform"."""
    topic = re.fullmatch(r"when (?:using|working with) (\w+)(?: \w+)?", scene)
    is_its_topic = topic and all(each.subject.startswith(f"{topic[1]} ") for each in check.forbid)
    return bool(check.forbid) and bool(is_its_topic or check.forbid[-1].subject == "secret")


def _firmness(sentence: str, scopes: list[str], setting: Setting) -> duties.Firmness:
    nearest = " ".join([*scopes[-2:-1], plain(setting.listed_under).words])
    if not (setting.headings or setting.leads) or setting.kind != "rules" or _MANUAL.search(nearest):
        return duties.Firmness.NONE
    if _CHECKLIST.search(nearest):
        return duties.Firmness.CHECKLIST
    is_a_listing = scopes[-1] and re.search(
        r"^\W*run [^`]*: `|: \W*run `", sentence, re.IGNORECASE
    )  # "Tests: run `tox`".
    return (
        duties.Firmness.NONE if is_a_listing and "format" not in sentence.lower() else duties.Firmness.ORDERS
    )


def _for_its_part(check: Check, scopes: list[str], spares_prose: bool) -> Check | None:
    """Under "Python", a duty is owed only for Python files. Under "Backend" we cannot tell for which."""
    if check.after not in ((), (ANY_EDIT,)):
        return check
    parts = [part for scope in scopes for part in hedges.ONE_PART.findall(scope)]
    if not all(re.fullmatch(LANGUAGE, part) for part in parts) or (parts and check.before == (ANY_EDIT,)):
        return None
    edits = tuple(Action("edit", glob) for part in dict.fromkeys(parts) for glob in globs_of(part, Names([])))
    is_of_code = spares_prose and check.before != (ANY_EDIT,)
    return check.replace(after=edits or ((ANY_EDIT,) if is_of_code else check.after))


def _as_unless(words: str) -> str:
    return re.sub(r"\bonly (?:\S+ ){0,8}?(?:if|when)\b", " unless", words)


def _is_on_request(exception: str) -> bool:
    """As "only when I ask" is."""
    words = _as_unless(exception)
    return hedges.says_what_else(words) or not hedges.is_exception(
        wording.without_waiver(f" {words}").strip()
    )


def _has_another_way(check: Check) -> bool:
    """Whether "by hand" leaves it allowed, as in "never add dependencies by hand"."""
    is_a_deed = any(
        each.verb in ("check", "write") or each.subject in ("dependency", "git commit", "git push", "**")
        for each in (*check.forbid, *check.require)
    )
    return is_a_deed and not check.branch


def _makes_an_exception(text: str, check: Check) -> bool:
    """As "npm is fine for global tools" does, a few items from "never use npm"."""
    said = wording.without_waiver(_as_unless(text))
    if not hedges.lets_off(said) or hedges.spares_prose(said) > bool(check.forbid):
        return False
    subjects = check.branch or [action.subject.lower() for action in check.forbid or check.require]
    names = (name for each in subjects for name in re.findall(r"(?<![\w-])(?!git\b)\w[\w.-]*", each)[-1:])
    is_named = any(re.search(rf"\b{re.escape(name)}\b", said) for name in names)
    return is_named and not re.search(r"\b(?:never|not?|don't) (?!need)", said[:25])


class _Sentence:
    """`has_a_topic` where the words around it could say what is not to be committed or pushed."""

    def __init__(
        self,
        words: str,
        names: Names,
        setting: Setting,
        previous: str,
        has_a_topic: bool,
        firmness: duties.Firmness,
    ) -> None:
        self._words, self._can_be_waived = wording.simplified(words)
        self._names, self._setting, self._previous = names, setting, previous
        self._has_a_topic, self._firmness = has_a_topic, firmness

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
            if not found and self._words[clauses[last - 1].end :].startswith(";") and not checks:
                asides = [each for each in asides if not each.startswith("to ")]  # That was another order's.
            is_label = not re.match("[;,]| and ", self._words[clauses[first].end :])
            if not checks and not found and is_label and self._sets_the_scene(texts[first]):
                return []
            found, first = found + checks, last
        found = [
            (check, is_order)
            for check, is_order in found
            if not any(_is_qualifier(aside, check, is_order, self._names) for aside in asides)
            if not self._spares_some(check, asides)
        ]
        # "Always use uv" says less than the "never pip" beside it.
        stated = [(check, is_order) for check, is_order in found if check.require or not is_order]
        offers = {action for check, _ in stated for action in check.instead}
        has_a_branch = any(check.branch for check, _ in stated)
        return [
            (check, is_order)
            for check, is_order in found
            if (check, is_order) in stated
            or (offers.isdisjoint(check.instead) and not (check.branch and has_a_branch))
        ]

    def _sets_the_scene(self, clause: str) -> bool:
        """As "`web/`" does in "`web/`: never use npm", unless it is what is then forbidden."""
        is_short = len(clause.split()) <= 3 and bool(hedges.ONE_PART.search(clause))
        is_object = re.search(r"edit|modif|chang|regenerat|(?:use|run) (?:this|it)\b", self._words)
        return is_short and not swaps.offered(clause, self._names) and not is_object

    def _spares_some(self, check: Check, asides: list[str]) -> bool:
        """Whether a longer form of the forbidden command is named nearby, perhaps as the right one."""
        near = [span for text in self._setting.neighbours for span in plain(text).spans]
        near += [span for aside in asides for span in self._names.spans_in(aside)]
        known = {action.subject for action in (*check.forbid, *check.instead)}
        return not check.branch and any(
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
        if first and words.startswith("no `"):  # "(no `git reset`)" describes.
            return []
        sample = self._setting.sample if last == len(clauses) else ()
        if banned := bans.forbidden(words, names, kind, bool(instead), earlier, sample):
            if instead and any(
                each.verb == "check" or each.subject == "dependency"
                for check in banned
                for each in check.forbid
            ):
                return []  # It is only to be done another way.
            return [(_with_offer(check, instead).replace(unless_asked=waived), False) for check in banned]
        is_in_a_file = self._firmness > duties.Firmness.NONE
        if swap := swaps.swapped(words, names) or swaps.implied(words, names, is_in_a_file):
            return [(Check(*swap, unless_asked=waived), True)]
        is_one = not re.search("[;(—–]| - ", words)
        if is_one and (custom := customs.custom(words, names, is_in_a_file)):
            return [(custom.replace(unless_asked=waived), True)]
        says_how = self._firmness == duties.Firmness.ORDERS and "` to run " in self._words
        firmness = duties.Firmness.NONE if _FOR_MORE.search(self._words) else self._firmness
        firmness = duties.Firmness.NONE if says_how and words.startswith("run `") else firmness
        return [(check, True) for check in duties.required(words, names, kind, sample, firmness)]

    def _offers(self, clauses: list[str]) -> Iterator[Actions]:
        yield from (swaps.offered(clause, self._names) for clause in clauses)
        for neighbour in self._setting.neighbours:
            words, spans = plain(wording.with_backticks(neighbour))
            if re.search("instead|always", words):
                yield swaps.offered(wording.without_emphasis(words), Names(spans))


def _with_offer(check: Check, instead: Actions) -> Check:
    is_swap = not check.branch and all(each.verb == "run" and each not in instead for each in check.forbid)
    return check.replace(instead=instead) if is_swap else check


def _is_qualifier(aside: str, check: Check, is_order: bool, names: Names) -> bool:
    if wording.is_to_cheat(aside) or (check.require and hedges.spares_prose(aside)):
        return False
    if check.forbid and check.forbid[0].verb == "break":  # What follows mostly spells out the format.
        return bool(re.match("if|when|where|unless|except|but|or|for (?!all|every|commit)", aside))
    if check.require and re.match("before|after", aside):
        return True
    if is_order and re.match(
        r"(?:not|never) (?!if|when|for|in|on(?! (?:main|master)))|with(?:out)? [^`]*$", aside
    ):
        return False  # It says how, or what would be wrong.
    if aside.startswith("to ") and not hedges.narrows(
        aside
    ):  # "Never run it to check types" leaves it other uses.
        return not is_order and not re.match("to (?:avoid|prevent|keep|ensure|maintain) ", aside)
    if hedges.lets_off(aside) and len(aside.split()) > 6 and not hedges.is_exception(aside):
        return _makes_an_exception(names.spelled(aside), check) or bool(hedges.CONDITION.search(aside))
    return hedges.narrows(aside, bool(check.forbid) and check.forbid[0].verb in ON_PATHS)
