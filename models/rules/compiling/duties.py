"""Clauses that require a call, before or after something else.

To require part of what a rule does is to accuse nobody falsely. So what an order is for, and what follows it,
are left out. Any word that could narrow the order itself stops it from compiling.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

from beast_ledger.models.check_language.check import ANY_EDIT, Action, Actions, Check
from beast_ledger.models.rules.compiling import hedges, moments, vocabulary
from beast_ledger.models.rules.compiling.files import LANGUAGE, globs_of, listed_globs, path_in
from beast_ledger.models.rules.compiling.moments import AT_THE_END, BEFORE_CHANGES, Moment
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, SUBJECT

_DO_FIRST = re.compile(
    rf"{SUBJECT}(?:must always|must|always) (?:first run|start by running|run) ({SPAN})(?: first)?"
)
_PASSES = (
    r"(?:pass(?:es|ing)?|succeeds?|green|(?:is|are|stays?|be|builds|`) clean|cleanly"
    r"|(?:be|been|is|are) (?:run|executed|formatted|linted|sorted|checked|tested)"
    r"|(?:it|code|project|workspace|everything|app|still|must|should) (?:compiles?|builds?))"
)
_TOLD_TO = rf"{ALWAYS}(?:(?:\w+ ){{1,5}}(?:must|should) (?:always )?)?"
_ORDER = re.compile(
    rf"{_TOLD_TO}(?:run|trigger|use|check|ensure|make sure|verify|validate|confirm|(?:auto-?)?format|lint"
    r"|test|build|compile|rebuild|regenerate|generate|type-?check|apply|perform|analy[sz]e|review"
    r"|invoke|do|attempt|fix (?:all|any)(?= lint| type))\b"
    rf"|.*\b(?:{_PASSES}|required|mandatory|(?:and|then) run)\b|{SPAN}(?:$|[,:]| and | or | to | \()"
)
_NAMES_A_STEP = re.compile(
    r"(?:\w+ )?(?:validation|verification|checks?)\b|(?!.*\b(?:is|are) ).*\b(?:with|using|via|run) `"
)
_FOLLOW_UP = re.compile(
    r",? (?:(?:and|then|&) (?:then )?(?:fix|address|resolve|ensure|make sure|verify|confirm|include|paste|add"
    r"|report|commit|push|correct|review|keep|update|stage|mention|note|show|share|respect"
    r"|check that|get|iterate)\b"
    r"|(?:fixing|ensuring|addressing) |and (?:that )?there (?:are|is) no ).*"
)
_PURPOSE = re.compile(r",? (?:(?:in order )?to (?!(?:the|your|all|any) )|so ).*")
_ON_FILES = re.compile(
    r"(?: (?:on|for|against|over)|(?<=format)|(?<=lint)|(?<=ensure)|^all(?= (?!code|changes)))"
    r" (?:(?:all|any|the|every|each|your|that"
    rf"|those|changed|modified|touched|edited|new|affected) )*(?:({LANGUAGE}|{SPAN}) )?"
    r"(?:files?|code|changes|sources|scripts?)(?: (?:that )?you(?:'ve| have)? \w+)?"
)
_IDLE = re.compile(
    hedges.phrase_of(
        "from in at on for across against with without",
        rf"""{hedges.EVERYDAY} entire whole full root directory order sequence least once no zero errors?
        warnings? failures? issues problems regressions lint lints linting format formatting style quality
        static analysis type types type-?check\w* checks? checking compil\w+ tests? testing unit validation
        verification affected relevant changed modified touched part process modifications""",
    )
    + r"(?=$|[,:;)]| [(`]| (?:and|or|to|before|after|with|using|via|by|in|on|for|from|must|should)\b)"
    r"|\b(?:if any|(?:relevant|related) to (?:the |your )?(?:change|modif)\w*(?: code| files)?"
    r"|(?<=run )available|by running|once more|again|as part of [a-z ]+"
    r"|(?:there (?:are|is) )?no (?:\w+ ){0,2}(?:errors|warnings))\b"
    r"|\b(?:(?:and|or) (?:before|after)|or when) [^,]*|\b(?:before|after) [^,]* (?:and|or)$"
)
_NARROWS = re.compile(
    r"\b(?:not|no|never|don't|without|may|can|could|might|try|skip\w*|for|in|inside|from|under|on|against|but"
    r"|before|after|running|ci(?!-)|will|would|hooks?|ask|single|manual|browser|i|write|add|writing|adding"
    r"|have|has|exists?|instead|rather|e\.g|runs|covered|include[sd]?)\b"
)
_CHECKS = {
    "test": r"tests?|tested|test suites?|specs",
    "lint": r"lint(?:ers?|ing|s)?|clippy",
    "types": r"type[- ]?check\w*|types",
    "build": r"builds?|rebuild|compiles?|compilation",
}
_ANY_CHECK = re.compile(
    rf"{_TOLD_TO}(?:check|validate|verify|(?:test|verify|check|validate) (?:all )?(?:your |the |its |their )?"
    r"(?:work|changes|code))"
    r"|.*\b(?:checks|check (?:pipeline|suite)|verification|validations?)\b.*"
)
# What is owed besides checks.
_CHORES = {
    r"commit(?:(?: and push)?(?: (?:the|your|all|changes|work|code))*"
    r"(?: with [a-z ,]+ messages?)?)": "run git commit",
    r"push(?: (?:the|your|all|changes|work|to|git|remote|origin))*": "run git push",
    r"pull(?: (?:the|latest|changes|first))*": "run git pull, run git fetch",
    r"(?:update|add (?:an? )?(?:\w+ )?(?:entry|line|note) (?:to|in)) "
    r"(?:the )?changelog(?:\.md)?": "edit CHANGELOG.md",
}
_FIRM = re.compile(
    r"\b(?:always|must|should)\b|\band (?:ensure|make sure|fix|confirm|verify)\b|^(?:ensure|make sure)\b"
    r"|^(?:run|attempt|use) .* to (?:verify|ensure|make sure|confirm|validate|check that) "
)
_TIDY = r"(?:format|lint|apply (?:\w+ )?formatting|ensure .* (?:formatted|sorted))"
_TIDIES = re.compile(
    rf"^{ALWAYS}use (\S+(?: and \S+)?) (?:for|to) (?:format(?:ting)? (?:your |the |all )?)?({LANGUAGE} )?"
    r"(?:(?:code )?formatting|(?<!for )(?<!to )code)$"
)
_BY_SUBJECT = {
    r"(?:all|every|each) (?:prs?|pull requests?) ": Moment(before=(Action("run", "gh pr create"),)),
    r"(?:all|every|each) commits? ": Moment(before=(Action("run", "git commit"),)),
}
_HOW = re.compile(r"\b(?:with|using|via|through|use)\b")


class Firmness(IntEnum):
    """What the heading makes of an order that names no moment."""

    NONE = 0
    ORDERS = 1  # It holds, unless it is worded as a way to do something.
    CHECKLIST = 2


def required(
    words: str, names: Names, kind: str, sample: Sequence[str], firmness: Firmness
) -> tuple[Check, ...]:
    """`sample` holds the lines of the code block that the clause introduces."""
    if kind in ("skill", "agent") and (first := _DO_FIRST.fullmatch(words)):
        return tuple(Check(require=(action,)) for action in names.commands(first[1], True))
    for moment, order in () if words.startswith("to ") else moments.splits(words, names):
        if checks := _owed(order, moment, names, sample):
            return checks
    if re.search(r"\b(?:before|after)\b", words):
        return ()
    if read_first := re.fullmatch(r"(.+) first(?: for [^`]+)?", words):
        return _reading(read_first[1], names) if kind == "rules" else ()
    words = _TIDIES.sub(r"format \2code with \1", words)
    moment = next((each for cue, each in _BY_SUBJECT.items() if re.match(cue, words)), AT_THE_END)
    checks = _owed(words, moment, names, sample) if _is_owed_anyway(words, firmness) else ()
    return checks if all(vocabulary.is_a_check(each) for check in checks for each in check.require) else ()


def _is_owed_anyway(words: str, firmness: Firmness) -> bool:
    """With no moment, a check is owed by the end. But "always run the tests with X" only says how."""
    if re.search(r"(?:relevant|related) to", words) or (
        (on := _ON_FILES.search(words)) and re.search("chang|modif|touch|edit", on[0])
    ):
        return True
    if firmness and re.match(
        rf"{ALWAYS}{_TIDY} (?:.* )?(?:with|using|via|by) ",
        words,
    ):
        return True
    if firmness == Firmness.CHECKLIST and re.match(rf"{ALWAYS}(?:run|(?:verify|validate|build) .*`)", words):
        return "always" not in words or not _HOW.search(words)
    is_how = _HOW.search(words.removeprefix("use " * (" to " in words))) and not re.search(
        rf"\b{_PASSES}\b", words
    )
    is_bare = firmness and re.fullmatch(rf"{ALWAYS}run {SPAN}(?:(?:,|,? and|,? then) {SPAN})*", words)
    return not is_how and bool(is_bare or _FIRM.search(words))


def _reading(order: str, names: Names) -> tuple[Check, ...]:
    read = re.fullmatch(
        rf"{ALWAYS}(?:read|review|consult)(?: and \w+)?:? (?:the \w+ in )?(.+?)"
        r"(?: first| in full| carefully)?(?: (?:for|to) [^`]+)?",
        order,
    )
    paths = listed_globs(read[1], names) if read and " or " not in read[1] and "`" in order else []
    if any(re.search(r"CLAUDE|AGENTS|\*", path) for path in paths):
        return ()  # It is loaded anyway, or is no one file.
    return tuple(Check(require=(Action("read", path),), before=BEFORE_CHANGES.before) for path in paths)


def _owed(order: str, moment: Moment, names: Names, sample: Sequence[str]) -> tuple[Check, ...]:
    if moment == BEFORE_CHANGES and (checks := _reading(order, names)):
        return checks
    # As in "after changing Go files, run it before you commit".
    for second, rest in moments.splits(order, names):
        if second.after and not (second.before or moment == BEFORE_CHANGES or second.after[0].verb == "run"):
            is_narrower = second != AT_THE_END and moment.after in ((), (ANY_EDIT,))
            order, moment = rest, moment._replace(after=second.after) if is_narrower else moment
            break
    chore = next(
        (each for cue, each in _CHORES.items() if re.fullmatch(f"{_TOLD_TO}{cue}", names.spelled(order))), ""
    )
    if noted := re.fullmatch(rf"{ALWAYS}update ({SPAN})(?: with (?:\w+ ?){{1,3}})?", order):
        path = names.span(noted[1]) or ""
        chore = f"edit {path}" if path.endswith(".md") and path_in(path) == path else ""
    order = _FOLLOW_UP.sub("", order)
    if on := _ON_FILES.search(order):
        order = order.replace(on[0], "")
        edits = tuple(Action("edit", glob) for glob in globs_of(on[1] or "", names))
        if edits and moment.after not in ((), (ANY_EDIT,), edits):
            return ()  # Each command is for its own files.
        moment = moment._replace(after=edits or moment.after)
    order = " ".join(_IDLE.sub("", order).split())
    if hedges.CONDITION.search(order) or re.search(r"(?<!any )(?<!all )available", order) or not any(moment):
        return ()
    needs = (
        [tuple(map(Action.parse, chore.split(", ")))]
        if chore
        else _needs(_PURPOSE.sub("", order), names, sample)
    )
    if moment == BEFORE_CHANGES:  # What sets a project up has often been done already.
        needs = [
            need
            for need in needs
            if vocabulary.is_a_check(need[0]) or re.match("git (?:pull|fetch|status)", need[0].subject)
        ]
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
    if not all(found) and any(" -e " in span or " -c " in span for span in spans):
        found = [*_named(order, is_run)]  # The script that it quotes cannot be matched.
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
        rf"{ALWAYS}(?:fix|lint|test|build|rebuild|compile|type-?check|format,? (?:and )?lint)\b", order
    ):
        found += [
            Action("check", kind)
            for kind, name in _CHECKS.items()
            if re.search(rf"(?<!-)\b(?:{name})\b", order)
        ]
    return found


def _is_a_program(span: str) -> bool:
    return vocabulary.is_program(span, True) or (span.endswith(".sh") and bool(path_in(span)))


def _chained(line: str, is_sure: bool) -> list[Action | None]:
    """A `cd` makes it the duty of one part of the project. Variables and quoted operands are not required."""
    parts = [
        re.sub(r"^(?:\w+=\S* )+| (?:-\S+ )?[\"'$].*| \d?[|>].*", "", part.strip())
        for part in re.split("&&|;", line)
    ]
    if re.match(r"(?:R|Rscript|python3?|node|julia|(?:ba)?sh)(?: -\S+)* -[ec] ", line):
        return [None]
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
