"""Clauses that require a call, before or after something else."""

import re
from collections.abc import Iterator, Sequence

from beast_ledger.models.check_language.check import ANY_EDIT, Action, Actions, Check
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.naming import LIST_BREAK, Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, SUBJECT
from beast_ledger.models.transcript.excerpts import word_set

_WORK = r"(?: (?:any |your |the |all )?(?:code changes|changes?|code|anything|work))?"
_STEPS = {
    r"(?:(?:mak|creat)(?:e|ing) )?(?:every |each |any |an? )?"
    rf"(?:git )?commit(?:s|t?ing)?{_WORK}(?: to git)?": "git commit",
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
    rf"|before (?:you )?(?:consider|declar|mark|call|report|claim|assum|say)(?:e|ing)?"
    rf"(?: that)?{_THE_WORK}"
    r"(?: as| is|'s| you are| you're)? (?:done|complete|completed|finished|completion)"
)
_AFTER_EDITING = re.compile(
    rf"after (?:you )?(?:{_EDITING}|{_EVERY}{_CHANGE} (?:to|in)) (.+)|after {_EVERY}(\S+) {_CHANGE}"
)
_BEFORE_CHANGES = re.compile(
    rf"before (?:you )?(?:{_EDITING}(?: (?:any )?(?:code|files?|anything))?|{_EVERY}{_CHANGE}"
    r"|start(?:ing)?(?: (?:any |a )?(?:work|task))?)"
)
MOMENT = r"(?:before|after|when|once) "
_DO_FIRST = re.compile(
    rf"{SUBJECT}(?:must always|must|always) (?:first run|start by running|run) ({SPAN})(?: first)?"
)
_MOMENT_END = re.compile(r"$|[,:]| (?=[-–—]|(?:and|to (?:ensure|verify|check|catch|make)|always|run|you) )")
_ORDER = re.compile(
    rf"{ALWAYS}(?:run|use|check|ensure|make sure|verify|validate|confirm|format|lint|test|build"
    r"|type-?check)\b|.*\b(?:must|should|needs? to) "
)
# An order made only of these words and its commands says no more than to run them.
_HARMLESS = word_set(
    """a address all also always an analysis analyze and any are at automated be both broken build builds by
    can catch changes check checker checking checks clean cleanly code codebase command commands compilation
    compile compiles complete completes confirm consistency consistent correct correctly directory ensure
    ensuring entire errors everything existing failures files first fix fixing flagged following format
    formatted formatter formatting from full green introduced is issues it least lint linted linter linters
    linting make minimum must need needs no nothing of once order our pass passes passing problems project
    properly quality regressions relevant remain remember repo reported repository resolve resolved root run
    runs script scripts should standards static steps still style succeed succeeds successfully suite sure
    test tests that the them then there these they this to type type-check typecheck types unit use using
    validate verify via violations warnings we with without work works you your"""
)
_CHECK_NAME = re.compile(r"\b(?:tests?|lint\w*|type[- ]?check\w*|build)\b")
_NOISE = re.compile(r"\bif any\b|\bby running\b|\bor (?=errors|warnings|failures)|[,:&]| - ")


def required(words: str, names: Names, kind: str, sample: Sequence[str]) -> tuple[Check, ...]:
    """`sample` holds the lines of the code block that the clause introduces."""
    if kind in ("skill", "agent") and (first := _DO_FIRST.fullmatch(words)):
        return tuple(Check(require=(action,)) for action in names.commands(first[1], True))
    for moment, order in _splits(words):
        if (read := re.fullmatch(rf"{ALWAYS}read (.+)", order)) and _BEFORE_CHANGES.fullmatch(moment):
            paths = names.paths(read[1]) if " or " not in order else []
            if any(re.search(r"CLAUDE|AGENTS|\*", path) for path in paths):
                return ()  # It is loaded anyway, or is no one file.
            return tuple(Check(require=(Action("read", path),), before=(ANY_EDIT,)) for path in paths)
        before, after = _before(moment, names), _after(moment, names)
        if before or after:
            needs = _needs(order, names, sample)
            if any(set(need) & set(before) for need in needs):
                return ()
            return tuple(Check(require=need, before=before, after=() if before else after) for need in needs)
    return ()


def is_routine(lead: str) -> bool:
    """Whether it starts with a moment that all work comes to, and so narrows nothing under it."""
    if re.search(r"^(?:\w+: )?when (?:committing|(?:creating|making|writing) (?:a |git )*commit\w*)", lead):
        return True
    names, moments = Names([]), (moment for moment, _ in _splits(lead) if lead.startswith(moment))
    return any(_AT_THE_END.fullmatch(each) or ("`" not in each and _before(each, names)) for each in moments)


def _splits(words: str) -> Iterator[tuple[str, str]]:
    """Each stretch that could say when, longest first, with the rest."""
    if start := re.search(rf"\b{MOMENT}", words):
        for end in reversed(list(_MOMENT_END.finditer(words, start.end()))):
            rest = f"{words[: start.start()].rstrip(', ')} {words[end.end() :].lstrip(' -–—')}".strip()
            yield words[start.start() : end.start()], re.sub(r"^from the (?:\w+ )?root,? ", "", rest)


def _needs(order: str, names: Names, sample: Sequence[str]) -> list[Actions]:
    """Each is needed, and any action of one will do."""
    if (run := re.fullmatch(rf"{ALWAYS}run:? (.+)", order)) and (needs := _listed(run[1], names)):
        return needs
    if listed := _listed(order, names) if order.startswith("`") else []:
        return listed
    said = re.sub(SPAN, " ", _NOISE.sub(" ", order)).split()
    if (
        not _ORDER.match(order)
        or not _HARMLESS.issuperset(said)
        or re.search(r"\b(?:no|without) (?:need|`)", order)
    ):
        return []
    if spans := names.spans_in(order):
        found = [need for span in spans for need in _chained(span, "run" in said or _is_a_program(span))]
    elif sample and (order.endswith(("with", "using")) or ("run" in said and not _CHECK_NAME.search(order))):
        return _sampled(sample)
    else:
        is_about_running = {"run", "pass", "passes", "succeeds"} & {*said}
        found = [vocabulary.check_named(name) for name in _CHECK_NAME.findall(order) if is_about_running]
    return [(need,) for need in dict.fromkeys(found) if need] if all(found) else []


def _is_a_program(span: str) -> bool:
    return vocabulary.is_program(span, True) or span.endswith(".sh")


def _chained(line: str, is_sure: bool) -> list[Action | None]:
    """A `cd` makes it the duty of one part of the project. Variables and quoted operands are not required."""
    parts = [re.sub(r"^(?:\w+=\S* )+| (?:-\S+ )?[\"'$].*", "", part.strip()) for part in line.split("&&")]
    return [None if part.startswith("cd ") else vocabulary.command_in(part, is_sure) for part in parts]


def _sampled(lines: Sequence[str]) -> list[Actions]:
    if any(
        re.search(r"(?i)#.*\b(?:or|if|when|for|only|optional\w*|alternative\w*)\b", line) for line in lines
    ):
        return []
    commands = filter(None, (line.partition("#")[0].strip() for line in lines))
    needs = [need for command in commands for need in _chained(command, True)]
    return [(need,) for need in needs if need] if all(needs) else []


def _listed(listed: str, names: Names) -> list[Actions]:
    needs: list[Action | None] = []
    for item in LIST_BREAK.split(listed):
        span = names.span(item)
        needs += _chained(span, True) if span else [vocabulary.check_named(item)]
    found = tuple(need for need in needs if need)
    if len(found) < len(needs):
        return []
    return [found] if re.search(r" or |/", listed) else [(need,) for need in found]


def _before(moment: str, names: Names) -> Actions:
    if not moment.startswith("before "):
        return ()
    found: list[Action] = []
    listed = re.sub(r"^before (?:you )?(?:run(?:ning)? )?", "", moment)
    for part in LIST_BREAK.split(listed):
        if names.span(part) and not listed.startswith("`"):
            return ()  # In "before committing, `make`" that is what to run.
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
