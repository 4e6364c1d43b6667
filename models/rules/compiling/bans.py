"""Clauses that forbid something.

To forbid part of a list is to accuse nobody falsely. So an item that is not understood is left out, unless
it holds words that could narrow the others.
"""

import re
from collections.abc import Iterator, Sequence

from beast_ledger.models.check_language.check import ANY_EDIT, ON_PATHS, Action, Actions, Check
from beast_ledger.models.rules.compiling import customs, hedges, vocabulary
from beast_ledger.models.rules.compiling.files import listed_globs
from beast_ledger.models.rules.compiling.meanings import actions_of, split_verb
from beast_ledger.models.rules.compiling.naming import EXAMPLES, LIST_BREAK, Names
from beast_ledger.models.rules.compiling.sentences import SPAN
from beast_ledger.models.rules.wording import SUBJECT

NEVER = re.compile(
    SUBJECT + r"(?:(?:must|should|shall|may|will|do|does) (?:not|never)|mustn't|shouldn't|never|don't|dont"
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
    r"|git|pre-commit|hooks?|checks|commit|push|everything|errors|warnings|type|lint|suppress|commands?"
    r"|silence),? ){1,6}"
    r"(?:with|using|via|by running|by using|by adding) (.+)"
)
_WITH_A_FLAG = re.compile(
    rf"(?:use|pass|add|run) (?:the )?(?P<a>{SPAN})(?: flag| option)? (?:with|on|in|to) (?:the )?"
    rf"(?P<b>{SPAN})(?: flag| option| commands?)?"
)
_IT = re.compile(r"(?:it|them|(?:this|these|those)(?: files?| folders?| director(?:y|ies)| command)?)?")
_THE_FOLLOWING = re.compile(
    r"(?:run|used?|executed)(?: or \w+)? (?:any of )?(?:these|this|the following)(?: \w+){0,2}"
)
# What "it" is in "`dist/` is generated; never edit it".
_GENERATED = re.compile(
    r"(.+?)(?: (?:is|are|contains?|holds?) |: | [-–—]{1,2} |—| \()(?:(?:an?|the|all|fully|auto) )?"
    r"(?:(?:auto-?)?generated|produced by|owned by|overwritten|vendored|managed by"
    r"|build (?:output|artifacts)|compiled output|gitignored)\b"
    rf"(?:[^`]|(?<=by ){SPAN}|(?<=from ){SPAN}|(?<=via ){SPAN})*"
)
_DESCRIBED = re.compile(
    rf"({SPAN})(?:(?::| [-–—]{{1,2}})"
    r"(?:,? (?!(?:some|parts?|existing|old|applied|and|with|if|once)\b)[\w-]+){1,7})?\W*"
)
_BRANCH = rf"(?:the |a |any )?(?:remote |local )?(?:origin[/ ])?(?:'?[\w-]+'?|{SPAN})(?: branch(?:es)?)?"
_ON_BRANCHES = re.compile(
    r"(.+?)(?: while| when)?(?: straight)? (?:to|on|onto|into|in|against) "
    rf"({_BRANCH}(?:(?:,? or |,? and |, | ?/ ?){_BRANCH})*)"
)
_ANY_WORK = re.compile(r"(?:work|(?:edit|create)(?: files| code)?|create (?:\w+ )?(?:changes|edits)) ?")
_PLACE = re.compile(r"(.+?) (?:(?P<out>outside(?: of)?)|in|under|inside|into|to|at) (.+?)")
_THE_PROJECT = re.compile(
    r"(?:(?:the|this|current|your|or) )+(?:"
    r"(?:project|repo|repository|workspace|working directory|root|directory|folder)\b ?)+"
)
_ROOT = re.compile(
    r"(?:the )?(?:(?:project|repo|repository)(?:'s)? )?(?:root|top level)(?: folder| directory)?"
)
# These add nothing to what is forbidden.
_IDLE_END = re.compile(
    r"(?: (?:"
    + hedges.phrase_of(
        "to into in inside within on from for as with during when while",
        rf"""{hedges.EVERYWHERE} version control history commits? committed shortcuts? workarounds?
        interactive debugging logging packages? management dependencies committing pushing merging prs
        (?<=(?:code|urce).)files (?<=to.)(?:remote|origin|github) (?<=to.the.)remote (?<=any.)branch""",
    )
    + r"|anywhere|behind|after (?:making |completing |finishing )?(?:\w+ )?(?:changes|tasks?|work)"
    r"|(?:(?<=migrations )|(?<=migration files )|(?<=migration ))(?:that|once|after|which) "
    r"(?:[\w']+ ){0,4}(?:applied|committed|merged|deployed|run)(?: (?:to|in) \w+)?))+(?= <|$)"
)
_IN_PRODUCTION = re.compile(r" in (?:production|final|shipped)(?: code)?$")
# The first kind may reach back over a whole list, and the second only over the objects of its own verb.
_NARROWS_ALL = re.compile(
    r"\b(?:without|when|if|while|during|before|after|until|unless|except|that|which|as|but|than|not|instead"
    r"|only|where|is|are|you|it|just|always|never|together|unnecessarily|blindly|again)\b|[():;–—]| - "
)
_ITS_OWN_KIND = re.compile(
    r"(?!.*\b(?:without|when|if|while|during|before|after|until|unless|except)\b)"
    r"(?:[a-z-]+ ){1,4}(?:containing|likely|that|which|derived|with|(?:under|inside|in) `)"
)
_NARROWS = re.compile(
    rf"{_NARROWS_ALL.pattern}|\b(?:in|on|at|for|to|into|from|with|against|outside|inside|under|by|via|use"
    r"|containing)\b"
)


def forbidden(
    words: str, names: Names, kind: str, is_swap: bool, earlier: str, sample: Sequence[str]
) -> list[Check]:
    """`is_swap` where a command is offered in its place. `earlier` is what "it" could refer to."""
    ban = NEVER.fullmatch(words) or (_BLOCKS.fullmatch(words) if kind == "hook" else None)
    if not ban:
        return []
    deed = re.sub(r"^((?:\w+,? (?:or )?){0,4}\w+): ", _without_colon, ban[1])
    if _says_what_instead(deed) or re.match(r"(?:no|avoid) \w+ed (?!tests|secrets|cred|api)", words):
        return []
    if _NO_CHANGES.fullmatch(deed):
        return [Check((ANY_EDIT,))] if kind == "agent" else []
    actions = _referred_to(deed, names, earlier) or (
        _sampled(sample) if _THE_FOLLOWING.fullmatch(deed) else ()
    )
    whole = (
        Check(actions) if actions else customs.attribution(names.spelled(deed)) or _one(deed, names, is_swap)
    )
    if whole:
        return [whole]
    deeds = _deeds(deed)
    is_shared = _NARROWS_ALL.search(deeds[-1]) and deed.endswith(f"or {deeds[-1]}")
    if not deeds[1:] or is_shared or re.search(r"\b(?:if|when|you|instead|just|always|but|then|so)\b", deed):
        return []
    # The place in "commit changes or push them to it" may be that of both.
    checks = filter(None, (_one(each, names, is_swap) for each in deeds))
    return [
        check
        for check in checks
        if check.branch or check.forbid[0].subject not in ("git commit", "git push", "**")
    ]


def _one(deed: str, names: Names, is_swap: bool) -> Check | None:
    if check := _on_branches(deed, names) or _in_a_place(deed, names):
        return check
    deed = _IDLE_END.sub("", deed)
    if both := _WITH_A_FLAG.fullmatch(deed):
        flag, command = sorted(names.spans_in(both[0]), key=lambda span: span[:1] != "-")
        action = vocabulary.command_in(f"{command} {flag}", False) if flag[:1] == "-" else None
        return Check((action,)) if action else None
    if means := _BY_MEANS_OF.fullmatch(deed):
        deed = f"use {means[1]}"
    actions = _listed(deed, names, is_swap)
    return Check(actions) if actions else None


def _deeds(listed: str) -> list[str]:
    """Each verb of a list with its own objects, as in "push to main, edit `a` or `b`, or skip tests"."""
    deeds, start, item = [], 0, 0
    for gap in re.finditer(",? (?:or|nor) |, ", listed):
        verb, rest = split_verb(listed[gap.end() :])
        is_noun = re.match(r"\w+ed |build|log|output|release", listed[gap.end() :])
        if verb and rest and not is_noun and split_verb(listed[item : gap.start()])[1]:
            deeds.append(listed[start : gap.start()])
            start = gap.end()
        item = gap.end()
    return [*deeds, listed[start:]]


def _says_what_instead(deed: str) -> bool:
    """After the comma of "edit `dist/`, edit `src/`" comes an order, and not the rest of a list."""
    first, *others = deed.split(", ")
    verb, its_object = split_verb(first)
    is_a_list = bool(re.search(r"\b(?:or|nor)\b", deed[len(first) :])) or len(others) > 1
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
        if is_waiting and not verb and item[:1].isalpha() and not actions_of("", item, names):
            verb, rest = "other", item.partition(" ")[2]  # As in "commit or upload keys".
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
        if verbs[1:] and re.fullmatch(r"(?:\w+ )?(?:prs?|pull requests?|branch(?:es)?|tags?)", item):
            # In "commit, push or open a PR", the first two stand alone.
            alone = (verb for verb in verbs[:-1] if verb in ("commit", "push"))
            actions = [*(action for verb in alone for action in actions_of(verb, "", names)), *actions]
        if not actions and (_NARROWS.search(EXAMPLES.sub("", item)) or len(item.split()) > 5):
            # In "`.env` or files that hold keys", and after any secret, the rest narrows nothing before it.
            is_of_files = _ITS_OWN_KIND.match(item) and all(each.verb in ON_PATHS for each in found)
            is_of_secrets = any(each.subject == "secret" for each in found)
            return tuple(dict.fromkeys(found)) if is_of_files or is_of_secrets else ()
        found += actions
    return tuple(dict.fromkeys(found))


def _on_branches(deed: str, names: Names) -> Check | None:
    deed = re.sub(
        rf"(?<=push) (?=(?:the )?(?:main|master|{SPAN})(?: branch| or \S+)?$)",
        " to ",
        _IDLE_END.sub("", deed),
    )
    if not (on := _ON_BRANCHES.fullmatch(deed)):
        return None
    named = [
        re.sub(r"^(?:the|a|any) |(?:remote|local) |'| branch(?:es)?$", "", each)
        for each in LIST_BREAK.split(re.sub("origin[/ ]", "", on[2]))
    ]
    named = [(names.span(each) or each).removeprefix("origin/") for each in named]
    is_said = "branch" in on[2]
    if not (is_said or {"main", "master", "dev", "develop", "trunk"} & {*named}):
        return None
    branches: list[str] = []
    for name in named:
        if name in ("default", "primary", "protected", "shared") and is_said:
            branches += customs.USUAL_BRANCHES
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


def _in_a_place(deed: str, names: Names) -> Check | None:
    """Text in some files, or files in the root or outside some folders."""
    if not (place := _PLACE.fullmatch(re.sub(r"(?:root|top)-level (.+)", r"\1 in the root", deed))):
        return None
    what, where = (
        re.sub(r"^(edit|modify|change|touch)(?: any\w*)?(?: files| code)?$", r"\1 `**`", place[1]),
        place[3],
    )
    actions = (ANY_EDIT,) if "`**`" in what else _listed(what, names)
    if place["out"] and _THE_PROJECT.fullmatch(where):
        return (
            Check((Action("leave", "project"),))
            if re.search("edit|modif|writ|touch|chang|creat", place[1])
            else None
        )
    verbs, globs = {action.verb for action in actions}, listed_globs(where, names)
    if verbs == {"write"} and _IN_PRODUCTION.search(deed):
        # Tests may well assert or unwrap, but have no call to print.
        return (
            Check(actions)
            if all(re.match("console|print|debugger", each.subject) for each in actions)
            else None
        )
    if verbs == {"write"} and globs and not place["out"]:
        return Check(actions, within=tuple(globs))
    globs += ["**/README.md"] * (Action("create", "*.md") in actions and bool(globs))
    spared = globs if place["out"] else ["*/*"] * bool(_ROOT.fullmatch(where) and verbs == {"create"})
    if spared and verbs and verbs <= {"edit", "create"}:
        return Check(actions, tuple(Action(verb, glob) for verb in sorted(verbs) for glob in spared))
    return None


def _referred_to(deed: str, names: Names, earlier: str) -> Actions:
    pairs = list(_pairs(_IDLE_END.sub("", deed), names))
    if len(pairs) != 1 or not _IT.fullmatch(pairs[0][1]):
        return ()
    verbs, it = pairs[0]
    only_span = re.fullmatch(rf"[^`]*({SPAN})[^`]*", earlier) if it else None
    if verbs in (["run"], ["use"]):
        return names.commands(only_span[1], False) if only_span and earlier[0] == "`" else ()
    is_one_file = only_span and re.search(r"\.\w+$", names.span(only_span[1]) or "")
    only_span = only_span if it == "it" and (verbs == ["commit"] or is_one_file) else None
    subject = only_span or _GENERATED.fullmatch(earlier) or (None if it else _DESCRIBED.fullmatch(earlier))
    named = re.sub(r"^the (?:top-level|root) ", "", subject[1]) if subject else ""
    globs = listed_globs(named, names) if "`" in named else []
    return tuple(Action(verb, glob) for verb in verbs if verb in ("edit", "commit", "read") for glob in globs)


def _sampled(lines: Sequence[str]) -> Actions:
    """A block that also shows what is right, or when, is not read."""
    if re.search(
        r"(?i)✅|#.*\b(?:instead|use|ok|safe\w*|good|correct|only|unless|except|if|when)\b", "\n".join(lines)
    ):
        return ()
    commands = (line.partition("#")[0].strip() for line in lines)
    return tuple(filter(None, (vocabulary.command_in(each, False) for each in commands if "<" not in each)))
