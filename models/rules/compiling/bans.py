"""Clauses that forbid a command or a path, or put one command in the place of another."""

import re

from beast_ledger.models.check_language.check import ANY_EDIT, Action, Actions
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.naming import LIST_BREAK, OPEN_END, Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import ALWAYS, SUBJECT

NEVER = re.compile(
    SUBJECT + r"(?:(?:must|should|shall|may|will) (?:not|never)|mustn't|shouldn't|never|do not|don't|dont"
    r"|no|avoid|(?:are|is) (?:not allowed|not permitted|forbidden) to) (.+)"
)
_BLOCKS = re.compile(r"(?:(?:this|the) (?:hook|script) )?(?:blocks?|denies|prevents?|rejects?|refuses) (.+)")
_IS_BANNED = re.compile(
    r"(.+) (?:(?:is|are) (?:forbidden|prohibited|banned|disallowed|(?:not|never) (?:allowed|permitted))"
    r"|(?:must|should) (?:not|never) be (?:used|run))"
)
_IS_READ_ONLY = re.compile(
    r"(.+?) (?:(?:is|are) (?:auto-?)?generated,? and )?"
    r"(?:(?:is|are) (?:read-only|off[- ]limits)"
    r"|(?:must|should) (?:not|never) be (?:hand-)?(?:edited|modified))"
)
_PURPOSE_WORD = (
    r"(?:all|any|the|our|your|and|package|packages|dependency|dependencies|deps|environment|manager|management"
    r"|managing|manage|python|javascript|js|node|commands?|scripts?|operations|tests?|testing|everything"
    r"|run|running|install|installing|installs|add|adding|search|searching|searches|finding|files?|code|codebase"
    r"|project|builds?|building|linting|formatting|tasks|compile|compiling|start|lint|format|app"
    r"|application|this|new|libraries|modules|execution|executing|related|work|virtual|environments)"
)
# Any other purpose may leave the unwanted command its uses.
_PURPOSE = rf"(?: (?:exclusively|only))?(?: (?:for|as|to|when)(?:[ /]{_PURPOSE_WORD})+)?(?: exclusively)?"
_USE = rf"{ALWAYS}(?:uses?|run|prefer|enforces):? (?:only )?(?:the )?"
_SWAP = re.compile(
    rf"{_USE}(.+?){_PURPOSE}(?:,| [-–—]{{1,2}})? ?"
    r"(?:[ (—](?:instead of|rather than|over|in place of|(?:and )?(?:not|never)(?: use)?))"
    rf" ([^()]+?)\)?{_PURPOSE}"
)
_ONE_TOOL = re.compile(rf"{_USE}({SPAN}|\w+)({_PURPOSE})")
_INSTEAD = re.compile(
    rf"(?:and )?{ALWAYS}(?:instead,? )?(?:use|run|prefer) (.+?){_PURPOSE}(?: instead)?{_PURPOSE}"
)
_NO_CHANGES = re.compile(
    r"(?:edit|modify|change|write)(?:(?:,| or|, or) \w+)* (?:any (?:files?|code)|files|anything)"
)
_RUN = re.compile(r"(use|using|run|running|call|invoke|do|pass|start or run|start):? (?:the |any |an? )?(.+)")
# "Start the dev server with `npm run dev`" forbids the command, where "run slow tests with" would not.
_BY_MEANS_OF = re.compile(
    r"(?:(?:start|restart|run|launch|build|install|add|stage|deploy|format|the|a|any|all|new|dev|development"
    r"|local|servers?|app|application|project|packages|dependencies|files|code|changes|tests|or),? ){1,6}"
    r"(?:with|using|via|by running) (.+)"
)
_EDIT = r"(?:(?:hand[- ])?edit(?:s to|ing)?|modify(?:ing)?|change|touch(?:ing)?|writes? to|alter|overwrite)"
_READ = r"(?:read(?:s of|ing)?|open|access|view|cat)"
_OTHER = r"(?:delete|commit|print|create|stage|remove|move|rename|expose|update|write)"
_ON_PATHS = re.compile(
    rf"((?:{_EDIT}|{_READ}|{_OTHER})(?:(?:,? or |,? and |, |/)(?:{_EDIT}|{_READ}|{_OTHER}))*):? (.+)"
)
_OF_IT = re.compile(rf"{_EDIT}(?: or {_OTHER})?(?: (?:it|them|(?:this|these|those)(?: files?)?))?")
# What "it" is in "`dist/` is generated; never edit it".
_GENERATED = re.compile(
    r"(.+?)(?: (?:is|are|contains?|holds?) |: | [-–—]{1,2} |—| \()(?:(?:an?|the|all|fully|auto) )?"
    r"(?:(?:auto-?)?generated|vendored|managed by|build (?:output|artifacts)|compiled output)\b"
    rf"(?:[^`]|(?<=by ){SPAN}|(?<=from ){SPAN}|(?<=via ){SPAN})*"
)
_DESCRIBED = re.compile(
    rf"({SPAN})(?:(?::| [-–—]{{1,2}})"
    r"(?: (?!(?:some|parts?|existing|old|applied|and|with|if|once)\b)[\w-]+){1,5})?\W*"
)
_ATTRIBUTION = re.compile(
    r"(?:(?:add|include|put|use|append) (?:an? |any |the )?(?:\S+ ){0,6}?)?['\"]?"
    r"(?:co-?authored[- ]by|generated with \[?claude|"
    r"(?:claude|claude code|ai|yourself) (?:attribution|as (?:an? )?co-?author))"
    r"\S*(?: \S+){0,14}"
)
_TRAILERS = {
    "generated": "*generated?with*claude*",
    "author|^(?!.*generated).*attribution": "*co-authored-by:*{who}",
}


def forbidden(words: str, names: Names, kind: str, is_swap: bool, earlier: str) -> Actions:
    """`is_swap` where a command is offered in its place. `earlier` is what "it" could refer to."""
    if fixed := _IS_READ_ONLY.fullmatch(words):
        return tuple(Action("edit", path) for path in names.paths(fixed[1]))
    ban = NEVER.fullmatch(words) or _IS_BANNED.fullmatch(words)
    if not ban and kind == "hook":
        ban = _BLOCKS.fullmatch(words)
    if not ban:
        return ()
    deed = ban[1]
    if _NO_CHANGES.fullmatch(deed) and kind == "agent":
        return (ANY_EDIT,)
    if re.fullmatch(r"run(?:ning)? (?:the |any )?tests", deed):
        return (Action("check", "test"),)
    if _OF_IT.fullmatch(deed):
        subject = _GENERATED.fullmatch(earlier) or (None if " " in deed else _DESCRIBED.fullmatch(earlier))
        return tuple(Action("edit", path) for path in names.paths(subject[1])) if subject else ()
    if (on := _ON_PATHS.fullmatch(deed)) and (paths := names.paths(on[2])):
        verbs = [verb for verb, cue in (("edit", _EDIT), ("read", _READ)) if re.search(cue, on[1])]
        return tuple(Action(verb, path) for verb in verbs for path in paths)
    if (means := _BY_MEANS_OF.fullmatch(deed)) and (commands := names.commands(means[1], False)):
        return commands
    if run := _RUN.fullmatch(deed):
        is_sure = "run" in run[1] or (is_swap and _are_programs(run[2], names))
        if commands := names.commands(run[2], is_sure):
            return commands
    return _git_deeds(deed, names)


def may_have_an_object(words: str) -> bool:
    """Whether it could be the "never commit" of "`.env`: never commit", or of "Never commit:" over a list."""
    return bool((ban := NEVER.fullmatch(words)) and re.fullmatch(r"commit|push|commit or push", ban[1]))


def offered(words: str, names: Names) -> Actions:
    """The command in "use `pnpm` instead"."""
    offer = _INSTEAD.fullmatch(words)
    return names.commands(offer[1], True) if offer else ()


def swapped(words: str, names: Names) -> tuple[Actions, Actions] | None:
    """What is forbidden, and what to use instead."""
    if not (swap := _SWAP.fullmatch(words)):
        return None
    is_sure = any(_are_programs(side, names) for side in swap.groups())
    wanted, unwanted = (names.commands(side, is_sure) for side in swap.groups())
    return (unwanted, wanted) if wanted and unwanted and set(wanted).isdisjoint(unwanted) else None


def implied(words: str, names: Names) -> tuple[Actions, Actions] | None:
    """The same for "always use pnpm", which names no rival."""
    if not (one := _ONE_TOOL.fullmatch(words)) or "prefer" in words:
        return None
    tool, purpose = names.span(one[1]) or one[1], one[2]
    is_firm = re.search(r"\b(?:always|only|must|exclusively|all)\b", words)
    if tool == "uv run":
        is_for_all = is_firm and re.search(r"python(?: commands)?$", purpose)
        return ((Action("run", "python"),), (Action("run", tool),)) if is_for_all else None
    is_manager = re.search("package|depend|deps|everything", purpose)
    is_meant = is_manager or (is_firm and not re.search("test|script|run", purpose))
    rivals = vocabulary.rivals_of(tool) if is_meant else ()
    return (rivals, (Action("run", tool),)) if rivals else None


def _are_programs(listed: str, names: Names) -> bool:
    return all(vocabulary.can_be_swapped(names.span(item) or item) for item in names.items(listed))


def _git_deeds(deed: str, names: Names) -> Actions:
    spelled = names.spelled(deed)
    if _ATTRIBUTION.fullmatch(spelled):
        if re.search(r"\b(?:if|when|unless|except|for|without|(?:to|in) (?:pull|prs?|code))\b", spelled):
            return ()
        who = "claude*" if re.search(r"\b(?:claude|ai|yourself)\b", spelled) else ""
        globs = [glob.format(who=who) for cue, glob in _TRAILERS.items() if re.search(cue, spelled)]
        return tuple(Action("run", f"git commit {glob}") for glob in globs)
    if whole := vocabulary.git_deed(OPEN_END.sub("", spelled)):
        return whole
    # In "commit or push to main" the branch goes with both, and a commit's branch is not in its call.
    has_words = not all(map(names.span, LIST_BREAK.split(deed)))
    return () if has_words and re.search(r"\b(?:main|master|and)\b", spelled) else names.commands(deed, False)
