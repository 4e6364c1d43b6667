"""Clauses that forbid something.

To forbid part of a list is to accuse nobody falsely. So an item that is not understood is left out, unless
it holds words that could narrow the others.
"""

import re
from collections.abc import Iterator, Sequence

from beast_ledger.models.check_language.check import ANY_EDIT, Action, Actions, Check
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.files import listed_globs
from beast_ledger.models.rules.compiling.meanings import actions_of, split_verb
from beast_ledger.models.rules.compiling.naming import EXAMPLES, LIST_BREAK, Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import SUBJECT

NEVER = re.compile(
    SUBJECT + r"(?:(?:must|should|shall|may|will) (?:not|never)|mustn't|shouldn't|never|do not|don't|dont"
    r"|no|avoid|cannot|(?:are|is) (?:(?:not|never) (?:allowed|permitted)|forbidden|not) to) (.+)"
)
_BLOCKS = re.compile(r"(?:(?:this|the) (?:hook|script) )?(?:blocks?|denies|prevents?|rejects?|refuses) (.+)")
_NO_CHANGES = re.compile(
    r"(?:edit|modify|change|write)(?:(?:,| or|, or) \w+)* (?:any (?:files?|code)|files|anything)"
)
# "Start the dev server with `npm run dev`" forbids the command, where "run slow tests with" would not.
_BY_MEANS_OF = re.compile(
    r"(?:(?:start|restart|run|launch|build|install|add|stage|deploy|format|the|a|any|all|new|dev|development"
    r"|local|servers?|app|application|project|packages|dependencies|files|code|changes|tests|or|skip|bypass"
    r"|git|pre-commit|hooks?|checks|commit|push|everything|errors|warnings|type|lint|suppress"
    r"|silence),? ){1,6}"
    r"(?:with|using|via|by running|by using|by adding) (.+)"
)
_IT = re.compile(r"(?:it|them|(?:this|these|those)(?: files?| folders?| director(?:y|ies))?)?")
_THE_FOLLOWING = re.compile(
    r"(?:run|used?|executed)(?: or \w+)? (?:any of )?(?:these|this|the following)(?: \w+){0,2}"
)
# What "it" is in "`dist/` is generated; never edit it".
_GENERATED = re.compile(
    r"(.+?)(?: (?:is|are|contains?|holds?) |: | [-–—]{1,2} |—| \()(?:(?:an?|the|all|fully|auto) )?"
    r"(?:(?:auto-?)?generated|vendored|managed by|build (?:output|artifacts)|compiled output|gitignored)\b"
    rf"(?:[^`]|(?<=by ){SPAN}|(?<=from ){SPAN}|(?<=via ){SPAN})*"
)
_DESCRIBED = re.compile(
    rf"({SPAN})(?:(?::| [-–—]{{1,2}})"
    r"(?: (?!(?:some|parts?|existing|old|applied|and|with|if|once)\b)[\w-]+){1,5})?\W*"
)
_ATTRIBUTION = re.compile(
    r"(?:(?:add|include|put|use|append|mention|list|credit|reference|sign|attribute)(?:ing)? "
    r"(?:\S+ ){0,6}?)?\W*"
    r"(?:co-?author|generated (?:with|by) \[?claude"
    r"|(?:claude|claude code|ai)(?:[-/ ]\w+)? (?:attribution|signature)"
    r"|attribution (?=lines|footers|trailers|.*\b(?:claude|commit))"
    r"|(?:claude|claude code|ai|yourself),? (?:as (?:an? |the )?co-?author|(?=.*\bin (?:\w+ )?commit)))"
    r"\S*(?: \S+){0,18}"
)
_TRAILERS = {
    "generated": "*generated?with*claude*",
    "author|attribution|^(?!.*generated)": "*co-authored-by:*{who}",
}
_USUAL_BRANCHES = ("main", "master")
_BRANCH = rf"(?:the |a |any )?(?:remote |local )?(?:origin[/ ])?(?:'?[\w-]+'?|{SPAN})(?: branch(?:es)?)?"
_ON_BRANCHES = re.compile(
    r"(.+?)(?: while| when)?(?: straight)? (?:to|on|onto|into|in) "
    rf"({_BRANCH}(?:(?:,? or |,? and |, | ?/ ?){_BRANCH})*)"
)
_ANY_WORK = re.compile(r"(?:work|(?:edit|create)(?: files| code)?|create (?:\w+ )?(?:changes|edits)) ?")
# These add nothing to what is forbidden.
_IDLE_END = re.compile(
    r"(?: (?:to|into|in|on|from) (?:the |a |any |this |your )?"
    r"(?:git|remote|origin|github|repo|repository|project"
    r"|(?:version|source) control|code|codebase|source code|commits|committed code|any branch)(?: repo\w*)?"
    r"| as (?:an? )?(?:shortcut|workaround|fix|escape hatch)s?| anywhere"
    r"| (?:from|in) the (?:shell|terminal)| behind| with git"
    r"| (?:in|inside|during) (?:the |an? )?(?:(?:agent |interactive )+sessions?|development)"
    r"| with (?:git )?commits?"
    r"| for (?:debugging|logging|package management|dependencies|anything)"
    r"| (?:when|while) (?:committing|pushing)(?: or \w+ing)?| after (?:making )?(?:\w+ )?changes"
    r"|(?:(?<=migrations)|(?<=migration files)|(?<=migration)) (?:that|once|after|which) "
    r"(?:[\w']+ ){0,4}(?:applied|committed|merged"
    r"|deployed|run)(?: (?:to|in) \w+)?)+(?= <|$)"
)
_IN_PRODUCTION = re.compile(r" in (?:production|final|shipped)(?: code)?$")
_NARROWS = re.compile(
    r"\b(?:in|on|at|for|to|into|from|with|without|when|if|while|during|before|after|until|unless"
    r"|except|that|which"
    r"|against|outside|inside|under|as|but|by|via|than|not|instead|only|where|containing|is|are|you|it|just"
    r"|always|never|use|together|unnecessarily|blindly|again)\b|[():;–—]| - "
)


def forbidden(
    words: str, names: Names, kind: str, is_swap: bool, earlier: str, sample: Sequence[str]
) -> Check | None:
    """`is_swap` where a command is offered in its place. `earlier` is what "it" could refer to."""
    ban = NEVER.fullmatch(words) or (_BLOCKS.fullmatch(words) if kind == "hook" else None)
    if not ban:
        return None
    deed = re.sub(r"^((?:\w+,? (?:or )?){0,4}\w+): ", _without_colon, ban[1])
    if _says_what_instead(deed) or re.match(r"(?:no|avoid) \w+ed (?!tests)", words):
        return None
    if _NO_CHANGES.fullmatch(deed):
        return Check((ANY_EDIT,)) if kind == "agent" else None
    actions = (
        _attribution(names.spelled(deed))
        or _referred_to(deed, names, earlier)
        or (_sampled(sample) if _THE_FOLLOWING.fullmatch(deed) else ())
    )
    if actions:
        return Check(actions)
    if check := _on_branches(deed, names) or _text_in_files(deed, names):
        return check
    deed = _IDLE_END.sub("", deed)
    if means := _BY_MEANS_OF.fullmatch(deed):
        deed = f"use {means[1]}"
    actions = _listed(deed, names, is_swap)
    return Check(actions) if actions else None


def _says_what_instead(deed: str) -> bool:
    """After the comma of "edit `dist/`, edit `src/`" comes an order, and not the rest of a list."""
    first, *others = deed.split(", ")
    verb, its_object = split_verb(first)
    is_a_list = bool(re.search(r"\b(?:or|nor)\b", deed[len(first) :]))
    later = (split_verb(each.removeprefix("just ")) for each in others if verb and its_object)
    return any(
        rest and other not in ("", "other", "build") and (other == verb or not is_a_list)
        for other, rest in later
    )


def _without_colon(lead: re.Match[str]) -> str:
    """After a verb, it only opens the list."""
    return f"{lead[1]} " if split_verb(lead[1].rpartition(" ")[2])[0] else lead[0]


def may_have_an_object(words: str) -> bool:
    """Whether it could be the "never commit" of "`.env`: never commit", or of "Never commit:" over a list."""
    return bool((ban := NEVER.fullmatch(words)) and re.fullmatch(r"commit|push|commit or push", ban[1]))


def _pairs(deed: str, names: Names) -> Iterator[tuple[list[str], str]]:
    """Each object with its verbs: "read or edit A, B, or delete C" has three."""
    verbs: list[str] = []
    is_waiting = False  # The verbs so far have no object.
    for item in names.items(deed):
        verb, rest = split_verb(item)
        is_adjective = bool(verbs) and item.partition(" ")[0].endswith("ed")  # As in "generated files".
        if verb and rest and not is_waiting and (is_adjective or actions_of("".join(verbs[:1]), item, names)):
            verb, rest = "", item  # "Build" is no verb in "commit logs or build artifacts".
        if verb:
            verbs = [*verbs, verb] if is_waiting else [verb]
        elif is_waiting:
            yield verbs, ""
        is_waiting = bool(verb) and not rest
        if not is_waiting:
            yield verbs or [""], rest
    if is_waiting:
        yield verbs, ""


def _listed(deed: str, names: Names, is_swap: bool = False) -> Actions:
    found: list[Action] = []
    for verbs, item in _pairs(deed, names):
        actions = [action for verb in verbs for action in actions_of(verb, item, names, is_swap)]
        if (
            actions
            and verbs[1:]
            and re.fullmatch(r"(?:\w+ )?(?:prs?|pull requests?|branch(?:es)?|tags?)", item)
        ):
            # In "commit, push or open a PR", the first two stand alone.
            alone = (verb for verb in verbs if verb in ("commit", "push"))
            actions = [*(action for verb in alone for action in actions_of(verb, "", names)), *actions]
        if not actions and (_NARROWS.search(EXAMPLES.sub("", item)) or len(item.split()) > 5):
            return ()
        found += actions
    is_one_act = " and " in deed and any(action.subject in ("git commit", "git push") for action in found)
    return () if is_one_act and " or " not in deed else tuple(dict.fromkeys(found))


def _on_branches(deed: str, names: Names) -> Check | None:
    deed = re.sub(
        rf"(?<=push) (?=(?:the )?(?:main|master|{SPAN})(?: branch)?$)", " to ", _IDLE_END.sub("", deed)
    )
    if not (on := _ON_BRANCHES.fullmatch(deed)):
        return None
    named = [
        re.sub(r"^(?:the|a|any) |(?:remote|local) |'|origin[/ ]| branch(?:es)?$", "", each)
        for each in _branch_items(on[2])
    ]
    named = [(names.span(each) or each).removeprefix("origin/") for each in named]
    is_said = "branch" in on[2]
    if not (is_said or {"main", "master", "develop", "trunk"} & {*named}):
        return None
    branches: list[str] = []
    for name in named:
        if name in ("default", "primary", "protected", "shared") and is_said:
            branches += _USUAL_BRANCHES
        elif re.fullmatch(
            r"main|master|develop|dev|trunk|staging|prod|production|release|gh-pages", name
        ) or (name in names.spans_in(on[2]) and re.fullmatch(r"[\w/*.-]+", name)):
            branches.append(name)
    if any(_ANY_WORK.fullmatch(f"{verb} {item}") for verbs, item in _pairs(on[1], names) for verb in verbs):
        actions: Actions = (ANY_EDIT, Action("run", "git commit"))
    else:
        merge = Action("run", "git merge")  # A pull request's base is not in its call.
        actions = tuple(merge if each.subject == "gh pr merge" else each for each in _listed(on[1], names))
    is_git = all(each.subject.startswith("git ") or each == ANY_EDIT for each in actions)
    return Check(actions, branch=tuple(dict.fromkeys(branches))) if actions and branches and is_git else None


def _branch_items(listed: str) -> list[str]:
    return LIST_BREAK.split(listed.replace("origin/", ""))


def _text_in_files(deed: str, names: Names) -> Check | None:
    what, _, where = deed.rpartition(" in ")
    actions = _listed(what, names) if what else ()
    if not actions or any(action.verb != "write" for action in actions):
        return None
    if _IN_PRODUCTION.search(deed):  # Tests may well assert or unwrap, but have no call to print.
        return (
            Check(actions)
            if all(re.match("console|print|debugger", each.subject) for each in actions)
            else None
        )
    globs = listed_globs(where, names)
    return Check(actions, within=tuple(globs)) if globs else None


def _referred_to(deed: str, names: Names, earlier: str) -> Actions:
    pairs = list(_pairs(deed, names))
    if len(pairs) != 1 or not _IT.fullmatch(pairs[0][1]):
        return ()
    verbs, it = pairs[0]
    only_span = re.fullmatch(rf"[^`]*({SPAN})[^`]*", earlier) if it == "it" and verbs == ["commit"] else None
    subject = only_span or _GENERATED.fullmatch(earlier) or (None if it else _DESCRIBED.fullmatch(earlier))
    named = re.sub(r"^the (?:top-level|root) ", "", subject[1]) if subject else ""
    globs = listed_globs(named, names) if "`" in named else []
    return tuple(Action(verb, glob) for verb in verbs if verb in ("edit", "commit") for glob in globs)


def _sampled(lines: Sequence[str]) -> Actions:
    """A block that also shows what is right, or when, is not read."""
    if re.search(
        r"(?i)✅|#.*\b(?:instead|use|ok|safe\w*|good|correct|only|unless|except|if|when)\b", "\n".join(lines)
    ):
        return ()
    commands = (line.partition("#")[0].strip() for line in lines)
    return tuple(filter(None, (vocabulary.command_in(each, False) for each in commands if "<" not in each)))


def _attribution(deed: str) -> Actions:
    is_narrowed = re.search(r"\b(?:if|when(?! commit| creat)|unless|except|for|without)\b", deed)
    is_elsewhere = "commit" not in deed and re.search(r"\b(?:to|in) (?:pull|prs?|code)\b", deed)
    if is_narrowed or is_elsewhere or not _ATTRIBUTION.fullmatch(deed):
        return ()
    who = "claude*" if re.search(r"\b(?:claude|ai|yourself)\b", deed) else ""
    globs = [glob.format(who=who) for cue, glob in _TRAILERS.items() if re.search(cue, deed)]
    return tuple(Action("run", f"git commit {glob}") for glob in globs)
