"""Clauses that require a call, before or after something else.

To require part of what a rule does is to accuse nobody falsely. So what an order is for, and what follows it,
are left out. Any word that could narrow the order itself stops it from compiling.
"""

import re
from collections.abc import Sequence

from beast_ledger.models.check_language.check import Action, Actions, Check
from beast_ledger.models.rules.compiling import moments, vocabulary
from beast_ledger.models.rules.compiling.files import LANGUAGE, globs_of, listed_globs
from beast_ledger.models.rules.compiling.moments import AT_THE_END, BEFORE_CHANGES, Moment
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, SUBJECT

_DO_FIRST = re.compile(
    rf"{SUBJECT}(?:must always|must|always) (?:first run|start by running|run) ({SPAN})(?: first)?"
)
_PASSES = (
    r"(?:pass(?:es|ing)?|succeeds?|green|clean(?:ly)?"
    r"|be(?:en)? (?:run|executed|formatted|linted|checked|tested)"
    r"|(?:it|code|project|everything|app|still|must) (?:compiles?|builds?))"
)
_TOLD_TO = rf"{ALWAYS}(?:(?:\w+ ){{1,5}}(?:must|should) (?:always )?)?"
_ORDER = re.compile(
    rf"{_TOLD_TO}(?:run|trigger|use|check|ensure|make sure|verify|validate|confirm|(?:auto-?)?format|lint"
    r"|test|build|compile|rebuild|regenerate|generate|type-?check|apply|perform)\b"
    rf"|.*\b(?:{_PASSES}|required|mandatory|(?:and|then) run)\b|{SPAN}(?:$|,| and | or | to | \()"
)
_NAMES_A_STEP = re.compile(
    r"(?:\w+ )?(?:validation|verification|checks?)\b|(?!.*\b(?:is|are) ).*\b(?:with|using|via|run) `"
)
_FOLLOW_UP = re.compile(
    r",? (?:(?:and|then|&) (?:then )?(?:fix|address|resolve|ensure|make sure|verify|confirm|include|paste"
    r"|report|commit|push|correct|review|keep|update|stage|mention|note|show|check that)\b"
    r"|(?:fixing|ensuring|addressing) |and (?:that )?there (?:are|is) no ).*"
)
_PURPOSE = re.compile(r",? (?:(?:in order )?to (?!(?:the|your|all|any) )|so ).*")
_ON_FILES = re.compile(
    r" (?:on|for|against|over) (?:(?:all|any|the|every|each|your|changed|modified|touched|edited"
    r"|new|affected) )*"
    rf"(?:({LANGUAGE}|{SPAN}) |c(?:\+\+|#)? )?(?:files?|code|changes|sources)"
    r"(?: (?:that )?you(?:'ve| have)? \w+)?"
)
_IDLE = re.compile(
    r"\b(?:(?:from|in|at|on|for|across) (?:the |this )?"
    r"(?:(?:entire|whole|full|repo|repository|project|workspace) )*"
    r"(?:root(?: directory)?|workspace|codebase|project|repo|repository)"
    r"|in (?:this )?(?:order|sequence)|if any|in the (?:terminal|shell)|at least(?: once)?"
    r"|(?:with no|with zero|without(?: any)?|(?:there are )?no) (?:new )?"
    r"(?:errors?|warnings?|failures?|issues)"
    r"(?: (?:or|and) (?:errors|warnings))?"
    r"|for (?:linting|formatting|type[- ]check\w*|errors|regressions|issues)"
    r"|for (?:type|lint\w*|compil\w+) errors|by running)\b"
    r"|\b(?:(?:and|or) (?:before|after)|or when) [^,]*|\b(?:before|after) [^,]* (?:and|or)$"
)
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|unless|except|only|where|while|until|but|optional\w*|feasible|possible|needed"
    r"|necessary|applicable|available|appropriate|as required)\b"
)
_NARROWS = re.compile(
    r"\b(?:not|no|never|don't|without|may|can|could|might|consider|try|skip\w*|for|in|inside|from"
    r"|under|on|against"
    r"|before|after|running|ci(?!-)|will|would|hooks?|ask|manual|browser|i|write|add|writing|adding"
    r"|have|has|exists?"
    r"|coverage|instead|rather|e\.g|runs|covered|include[sd]?|encouraged|recommended)\b"
)
_CHECKS = {
    "test": r"tests?|tested|test suites?|specs",
    "lint": r"lint(?:ers?|ing|s)?|clippy",
    "types": r"type[- ]?check\w*|types",
    "build": r"builds?|rebuild|compiles?|compilation",
}
_ANY_CHECK = re.compile(
    rf"{_TOLD_TO}(?:check|(?:test|verify|check|validate) (?:all )?(?:your |the |its |their )?"
    r"(?:work|changes|code))"
    r"|.*\b(?:checks|verification|validation)\b.*"
)
_FIRM = re.compile(
    r"\b(?:always|must|should)\b|\band (?:ensure|make sure|fix|confirm|verify)\b|^(?:ensure|make sure)\b"
    r"|^run .* to (?:verify|ensure|make sure|confirm|validate) "
)
_HOW = re.compile(r"\b(?:with|using|via|through|use)\b")


def required(words: str, names: Names, kind: str, sample: Sequence[str]) -> tuple[Check, ...]:
    """`sample` holds the lines of the code block that the clause introduces."""
    if kind in ("skill", "agent") and (first := _DO_FIRST.fullmatch(words)):
        return tuple(Check(require=(action,)) for action in names.commands(first[1], True))
    for moment, order in moments.splits(words, names):
        is_first = moment == BEFORE_CHANGES
        if checks := _reading(order, names) if is_first else _owed(order, moment, names, sample):
            return checks
    # With no moment, a check is owed by the end. "Always run the tests with X" only says how.
    is_on_files = (on := _ON_FILES.search(words)) and re.search("chang|modif|touch|edit", on[0])
    if re.search(r"\b(?:before|after)\b", words) or not (is_on_files or _FIRM.search(words)):
        return ()
    is_how = _HOW.search(words) and not is_on_files and not re.search(rf"\b{_PASSES}\b", words)
    checks = () if is_how else _owed(words, AT_THE_END, names, sample)
    return checks if all(vocabulary.is_a_check(each) for check in checks for each in check.require) else ()


def _reading(order: str, names: Names) -> tuple[Check, ...]:
    read = re.fullmatch(
        rf"{ALWAYS}(?:read|review|consult)(?: and \w+)?:? (?:the \w+ in )?(.+?)"
        r"(?: first| in full| carefully)?",
        order,
    )
    paths = listed_globs(read[1], names) if read and " or " not in order and "`" in order else []
    if any(re.search(r"CLAUDE|AGENTS|\*", path) for path in paths):
        return ()  # It is loaded anyway, or is no one file.
    return tuple(Check(require=(Action("read", path),), before=BEFORE_CHANGES.before) for path in paths)


def _owed(order: str, moment: Moment, names: Names, sample: Sequence[str]) -> tuple[Check, ...]:
    order = _FOLLOW_UP.sub("", _IDLE.sub("", order))
    if second := next((rest for later, rest in moments.splits(order, names) if later == AT_THE_END), None):
        order = second  # As in "after each change, run it before you finish".
    if on := _ON_FILES.search(order):
        order = order.replace(on[0], "")
        if on[1] and moment == AT_THE_END:
            moment = Moment(after=tuple(Action("edit", glob) for glob in globs_of(on[1], names)))
    if _CONDITION.search(order) or not any(moment):
        return ()
    order = " ".join(order.split())
    needs = _needs(_PURPOSE.sub("", order), names, sample)
    if any(set(need) & set(moment.before) for need in needs):
        return ()
    return tuple(Check(require=need, before=moment.before, after=moment.after) for need in needs)


def _needs(order: str, names: Names, sample: Sequence[str]) -> list[Actions]:
    """Each is needed, and any action of one will do."""
    is_told = _ORDER.match(order) or ("`" in order and _NAMES_A_STEP.match(order))
    if not is_told or _NARROWS.search(order):
        return []
    is_run = bool(
        re.search(rf"\b(?:run|trigger|confirm|validation)\b|\b{_PASSES}\b|\b(?:with|using) `", order)
    )
    found: list[Action | None]
    if spans := names.spans_in(order):
        found = [need for span in spans for need in _chained(span, is_run or _is_a_program(span))]
    elif sample and (sampled := _sampled(sample)):
        return sampled
    else:
        found = [*_named(order, is_run)]
    needs = tuple(dict.fromkeys(filter(None, found))) if all(found) else ()
    is_a_choice = re.search(r"\b(?:or|either)\b|` ?/ ?`", order)
    return [needs] if needs and is_a_choice else [(need,) for need in needs]


def _named(order: str, is_run: bool) -> list[Action]:
    """The checks and programs that it names in plain words."""
    tools = [word for word in re.findall(r"[\w-]+", order) if word in vocabulary.UNMISTAKABLE]
    found = [each for tool in tools if vocabulary.is_a_check(each := Action("run", tool))]
    if not found and _ANY_CHECK.fullmatch(order) and not re.search(r"\b(?:lint|type|build|tests)", order):
        return [Action("check", "any")] if is_run or not re.search("checks|ation", order) else []
    if is_run or re.match(
        rf"{ALWAYS}(?:lint|test|build|rebuild|compile|type-?check|format,? (?:and )?lint)\b", order
    ):
        found += [
            Action("check", kind)
            for kind, name in _CHECKS.items()
            if re.search(rf"(?<!-)\b(?:{name})\b", order)
        ]
    return found


def _is_a_program(span: str) -> bool:
    return vocabulary.is_program(span, True) or span.endswith(".sh")


def _chained(line: str, is_sure: bool) -> list[Action | None]:
    """A `cd` makes it the duty of one part of the project. Variables and quoted operands are not required."""
    parts = [re.sub(r"^(?:\w+=\S* )+| (?:-\S+ )?[\"'$].*", "", part.strip()) for part in line.split("&&")]
    return [None if part.startswith("cd ") else vocabulary.command_in(part, is_sure) for part in parts]


def _sampled(lines: Sequence[str]) -> list[Actions]:
    if re.search(
        r"(?i)#.*\b(?:or|if|when|for(?! \w* ?(?:errors|issues))|only|optional\w*|alternative\w*)\b",
        "\n".join(lines),
    ):
        return []
    commands = filter(None, (line.partition("#")[0].strip() for line in lines))
    needs = [need for command in commands for need in _chained(command, True)]
    return [(need,) for need in needs if need] if all(needs) else []
