"""Reads when something is owed: before a commit, a push or a pull request, or after a change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beast_ledger.models.check_language.check import ANY_EDIT, Action, Actions
from beast_ledger.models.rules.compiling.files import listed_globs
from beast_ledger.models.rules.compiling.naming import LIST_BREAK, Names

OPENING = (
    r"(?:before|after|whenever|when|once|if|upon|(?:every|each|any) time|at the end of"
    r"|(?:on|for|with) (?=every|each)|during (?=every|each)|for (?=(?:\S+ ){1,3}(?:changes|projects))) ?\b"
)
_END = re.compile(
    r"$|[,:]| (?=[-–—(]|(?:and|or|by|with|using|via|always|run|make sure|ensure"
    r"|(?:you )?(?:must|should|need)) "
    r"|to (?:ensure|verify|check|catch|make|avoid|keep|confirm|validate|prevent|maintain|format"
    r"|fix|see|detect"
    r"|guarantee|mimic|match|mirror|surface|spot|clean|enforce|identify|apply|sync|rebuild"
    r"|(?:re)?generate|update|auto)\w*\b(?<!s))"
)
_IDLE = re.compile(
    r"\b(?:an?|any|all|every|each|the|your|you're|you've|you|we|are|is|it's|it|its|has|have|been"
    r"|that|new|code"
    r"|single|source|files?|work|anything|something|git|of|as|to|given|set|series|batch|round|final|codebase"
    r"|repo(?:sitory)?|project|mak(?:e|ing)|made|creat(?:e|ing)|do|doing|tasks?|features?|product|me|user"
    r"|them|their|creation|in|on|this|here|now|yourself|coding|current|requested|whole|for|review)\b"
)
_CHANGE = r"(?:chang|edit|modif|writ|wrote|touch|updat|implement|add|fix|generat|refactor|apply|coding)\w*"
_STEPS = {
    r"(?:stag\w+ )?commit(?:s|t?ing|ted)?": "git commit",
    r"push(?:es|ing|ed)?(?: (?:remote|origin|github|branch|commits))?": "git push",
    r"(?:(?:open|suggest|submit|rais|send|fil|propos|updat|finali[sz])\w* )?"
    r"(?:pr|pull request)s?": "gh pr create",
    r"merg(?:e|ing)(?: (?:pr|pull request)s?)?": "gh pr merge",
}
# Beside a step that a call shows, as in "before committing or merging", these take nothing away.
_UNSEEN_STEP = re.compile(r"(?:deploy|releas|ship|updat|request|review|tag|publish)\w*(?: \w+)?")
_DONE = (
    r"(?:finish\w*|complet\w*|done|end(?:ing)?|stop(?:ping)?|hand(?:ing)?[- ]?(?:off|back|over)|finali[sz]\w+"
    r"|submi\w+|land\w*|requesting|ship\w*|clos\w+|moving|proceeding|wrap\w* up|conclud\w+"
    r"|deliver\w*|respond\w*|returning|yielding|ready|success)"
)
_AT_THE_END = re.compile(
    rf"(?:(?:consider|declar|mark|call|report|propos|claim|assum|say|tell|present|send)\w* )?(?:{_DONE}\b ?)+"
    r"(?:turn|session|response|results?|control|answer|issue)?"
)
_STARTING = re.compile(rf"(?:(?:{_CHANGE}|start\w*|begin\w*|or|(?<=/)docs|(?<=or )docs)\b[ /]{{0,2}})*")
_EDITED = re.compile(
    r"(?:you )?(?:(?:(?:making|make|any|all|every|each|an?) )*(?:change|edit|modification)s? "
    rf"(?:to|in)|{_CHANGE}) (.+?)"
    rf"|(?:(?:making|any|all|every|each|an?) )*(.+?) (?:(?:is|are) {_CHANGE}|changes?|edits?|projects)"
)


class Moment(NamedTuple):
    before: Actions = ()
    after: Actions = ()


AT_THE_END = Moment(after=(ANY_EDIT,))
BEFORE_CHANGES = Moment(before=(ANY_EDIT,))


def splits(words: str, names: Names) -> Iterator[tuple[Moment, str]]:
    """Each stretch that says when, longest first, with the rest."""
    for start in list(re.finditer(rf"\b{OPENING}", words))[:3]:
        for end in reversed(list(_END.finditer(words, start.end()))[:8]):
            if re.match(r" (?:or|and) \w+ing (?!`)", words[end.start() :]):
                continue  # As in "after adding or changing a dependency".
            if moment := _moment(start[0].strip(), words[start.end() : end.start()].strip(), names):
                rest = f"{words[: start.start()].rstrip(', ')} {words[end.end() :].lstrip(' -–—')}"
                yield moment, rest.strip()


def is_routine(lead: str) -> bool:
    """Whether it names a moment that all work comes to, and so narrows nothing under it."""
    moments = splits(lead.replace("`", ""), Names([]))
    return any(moment.before or moment == AT_THE_END for moment, _ in moments)


def _gist(words: str) -> str:
    return " ".join(_IDLE.sub("", words.replace('"', "")).split())


def _after_editing(files: str, names: Names) -> Actions:
    return tuple(Action("edit", glob) for glob in listed_globs(files, names))


def _moment(opening: str, words: str, names: Names) -> Moment | None:
    if opening == "before":
        return _before(words, names)
    gists = [_gist(part) for part in LIST_BREAK.split(words)]
    if _gist(words) in ("commit", "commits", "committing"):
        commit = (Action("run", "git commit"),)
        return Moment(after=commit) if opening in ("after", "once") else Moment(before=commit)
    is_any_change = all(
        re.fullmatch(rf"(?:(?:{_DONE}|{_CHANGE}|turn|session|run|tests)\b ?)*", gist) for gist in gists
    )
    is_of_some = "tests" in gists[0] or re.search(rf"{_CHANGE} (?:it|them)$", words)
    if is_any_change and (any(gists) or "task" in words) and not is_of_some:
        return AT_THE_END
    edited = _EDITED.fullmatch(words)
    edits = _after_editing(edited[1] or edited[2], names) if edited else ()
    return Moment(after=edits) if edits else None


def _before(words: str, names: Names) -> Moment | None:
    listed = re.sub(r"^(?:you )?(?:run(?:ning)? )?", "", words)
    of_files = re.fullmatch(
        r"(commit\w*|push\w*) (?:any )?(?:changes (?:to|in) (.+)|(.+?)(?: changes)?)", listed
    )
    if of_files and (edits := _after_editing(of_files[2] or of_files[3], names)):
        return Moment((Action("run", "git commit" if "commit" in of_files[1] else "git push"),), edits)
    found: list[Action] = []
    is_at_the_end = False
    for part in LIST_BREAK.split(listed):
        if names.span(part) and not listed.startswith("`"):
            return None  # In "before committing, `make`" that is what to run.
        whole = _gist(names.spelled(part))
        gist = _gist(re.sub(r"\b(?:changes?|edits|implementation)\b", "", whole))
        steps = [Action("run", run) for step, run in _STEPS.items() if re.fullmatch(step, gist)]
        found += steps or (names.commands(part, False) if names.span(part) else ())
        if _AT_THE_END.fullmatch(gist):
            is_at_the_end = True
        elif not (
            steps
            or (not whole and part != listed)
            or (names.span(part) and found)
            or _UNSEEN_STEP.fullmatch(gist)
        ):
            return BEFORE_CHANGES if listed and _STARTING.fullmatch(_gist(listed)) else None
    return Moment(before=tuple(found)) if found else AT_THE_END if is_at_the_end else None
