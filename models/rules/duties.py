"""Clauses that require a call, before or after something else."""

import re
from collections.abc import Sequence

from beast_ledger.models.rules import vocabulary
from beast_ledger.models.rules.naming import LIST_BREAK, Names
from beast_ledger.models.rules.rule import ANY_EDIT, Action, Actions, Check
from beast_ledger.models.rules.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, SUBJECT

_WORK = r"(?: (?:any |your |the |all )?(?:code changes|changes?|code|anything|work))?"
_STEPS = {
    r"(?:(?:mak|creat)(?:e|ing) )?(?:every |each |any |an? )?"
    rf"(?:git )?commit(?:s|ting)?{_WORK}": "git commit",
    rf"(?:every |each |any |a )?(?:git )?push(?:es|ing)?{_WORK}"
    r"(?: to (?:the )?(?:remote|origin|github))?": "git push",
    r"(?:(?:open|creat|suggest|submitt?|rais|mak|send)(?:e|ing)? )?(?:an? |any |the |every |each |your )?"
    r"(?:pr|pull request)s?": "gh pr create",
}
# Beside a step that a call shows, as in "before committing or merging", these take nothing away.
_UNSEEN_STEP = re.compile(rf"(?:merg|deploy|releas|submitt?|finali[sz]|finish|shipp?)(?:e|ing)?{_WORK}")
_EVERY = r"(?:(?:making|make|finishing|completing|every|each|any|all|your|an?|the) )*"
_CHANGE = r"(?:code |file )?(?:changes?|edits?|modifications?|implementation|task)"
_EDITING = r"(?:editing|modifying|changing|writing|touching|updating|edit|modify|change|touch)"
_THE_WORK = r"(?: (?:a|any|the|your|each))?(?: (?:task|work|changes?|turn|it))?"
_AT_THE_END = re.compile(
    rf"after (?:you )?{_EVERY}{_CHANGE}(?: to (?:the )?code(?:base)?)?"
    rf"|after (?:you )?{_EDITING} (?:any |the |a )?(?:code|files?)"
    rf"|(?:after|when|once) (?:you(?: are|'re)? )?(?:finish(?:ed|ing)?|done|completing){_THE_WORK}"
    rf"|before (?:you )?(?:finish(?:ing)?|complet(?:e|ing|ion)|ending|handing (?:off|back)"
    rf"|finali[sz]ing|submitting){_THE_WORK}(?: or (?:submitting|finali[sz]ing|finishing){_THE_WORK})?"
    rf"|before (?:you )?(?:consider|declar|mark|call|report|claim)(?:e|ing)?{_THE_WORK}"
    r"(?: as| is)? (?:done|complete|completed|finished|completion)"
)
_AFTER_EDITING = re.compile(
    rf"after (?:you )?(?:{_EDITING}|{_EVERY}{_CHANGE} (?:to|in)) (.+)|after {_EVERY}(\S+) {_CHANGE}"
)
_BEFORE_CHANGES = re.compile(
    rf"before (?:you )?(?:{_EDITING}(?: (?:any )?(?:code|files?|anything))?|{_EVERY}{_CHANGE}"
    r"|start(?:ing)?(?: (?:any |a )?(?:work|task))?)"
)
MOMENT = r"(?:before|after|when|once) "
_DO_AT = re.compile(rf"{ALWAYS}(run|read|check|use):? (.+?),? ({MOMENT}.+)")
_AT_DO = re.compile(
    rf"({MOMENT}[^,:]+?)(?:[,:]| [-–—]|(?= (?:always |run ))) {ALWAYS}(?:(run|read|check):? )?(.*)"
)
_DO_FIRST = re.compile(
    rf"{SUBJECT}(?:must always|must|always) (?:first run|start by running|run) ({SPAN})(?: first)?"
)
_WHAT_FOLLOWS = re.compile(r"(?:all (?:of )?)?(?:the following|these|this|both|run)?(?: commands?| checks?)?")


def required(words: str, names: Names, kind: str, sample: Sequence[str]) -> tuple[Check, ...]:
    """`sample` holds the lines of the code block that the clause introduces."""
    if kind in ("skill", "agent") and (first := _DO_FIRST.fullmatch(words)):
        return tuple(Check(require=(action,)) for action in names.commands(first[1], True))
    if match := _DO_AT.fullmatch(words):
        verb, listed, moment = match.groups()
    elif match := _AT_DO.fullmatch(words):
        moment, verb, listed = match.groups()
    else:
        return ()
    if verb == "read":
        paths = names.paths(listed) if " or " not in listed and _BEFORE_CHANGES.fullmatch(moment) else []
        if any(re.search(r"CLAUDE|AGENTS|\*", path) for path in paths):
            return ()  # It is loaded anyway, or is no one file.
        return tuple(Check(require=(Action("read", path),), before=(ANY_EDIT,)) for path in paths)
    is_introduction = sample and (verb or listed) and _WHAT_FOLLOWS.fullmatch(listed)
    needs = _sampled(sample) if is_introduction else _needs(listed, names, verb == "run")
    before, after = _before(moment, names), _after(moment, names)
    if not (before or after) or any(set(need) & set(before) for need in needs):
        return ()
    return tuple(Check(require=need, before=before, after=() if before else after) for need in needs)


def _chained(line: str, is_sure: bool) -> list[Action | None]:
    """A `cd` makes it the duty of one part of the project."""
    parts = [part.strip() for part in line.split("&&")]
    return [None if part.startswith("cd ") else vocabulary.command_in(part, is_sure) for part in parts]


def _sampled(lines: Sequence[str]) -> list[Actions]:
    if any(
        re.search(r"(?i)#.*\b(?:or|if|when|for|only|optional\w*|alternative\w*)\b", line) for line in lines
    ):
        return []
    commands = filter(None, (line.partition("#")[0].strip() for line in lines))
    needs = [need for command in commands for need in _chained(command, True)]
    return [(need,) for need in needs if need] if all(needs) else []


def _needs(listed: str, names: Names, is_sure: bool) -> list[Actions]:
    """Each is needed, and any action of one will do."""
    needs: list[Action | None] = []
    for item in LIST_BREAK.split(listed):
        if span := names.span(item):
            needs += _chained(span, is_sure or " " in span)
        else:
            needs.append(vocabulary.check_named(item) if is_sure else None)
    found = tuple(need for need in needs if need)
    if len(found) < len(needs):
        return []
    return [found] if re.search(r" or |/", listed) else [(need,) for need in found]


def _before(moment: str, names: Names) -> Actions:
    if not moment.startswith("before "):
        return ()
    found: list[Action] = []
    for part in LIST_BREAK.split(re.sub(r"^before (?:you )?(?:run(?:ning)? )?", "", moment)):
        spelled = names.spelled(part)
        steps = tuple(Action("run", run) for step, run in _STEPS.items() if re.fullmatch(step, spelled))
        steps = steps or (names.commands(part, False) if names.span(part) else ())
        if not steps and not _UNSEEN_STEP.fullmatch(part):
            return ()
        found += steps
    return tuple(found)


def _after(moment: str, names: Names) -> Actions:
    if _AT_THE_END.fullmatch(moment):
        return (ANY_EDIT,)
    edited = _AFTER_EDITING.fullmatch(moment)
    listed = edited[1] or edited[2] if edited else ""
    globs = vocabulary.files_named(names.spelled(listed)) or names.paths(listed)
    return tuple(Action("edit", glob) for glob in globs)
