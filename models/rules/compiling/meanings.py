"""What one verb and its object come to as actions: "skip tests", "commit `.env`", "use `--no-verify`"."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.rules.compiling import vocabulary
from beast_ledger.models.rules.compiling.files import globs_of
from beast_ledger.models.rules.compiling.naming import EXAMPLES, Names
from beast_ledger.models.rules.compiling.sentences import SPAN

# Each verb, with those that mean the same in a rule. The last mean nothing here, but may stand in a list.
_SYNONYMS = {
    "run": "run, execute, invoke, do, perform, issue, trigger",
    "start": "start, restart, launch, spin up",
    "use": "use, call, pass, rely on",
    "add": "add, introduce, include, put, insert, leave, append, bring in, pull in, import",
    "install": "install",
    "embed": "embed, hardcode, hard-code, hard code, store, paste, keep, save, place",
    "edit": "edit, hand-edit, modify, change, touch, alter, overwrite, update, rewrite, write to, write into"
    ", mess with, regenerate, auto-update, otherwise alter, otherwise modify, manually edit",
    "read": "read, open, access, view, cat, look at, inspect",
    "create": "create, generate, write, hand-write, make, produce, submit, raise",
    "delete": "delete, remove, drop",
    "commit": "commit, auto-commit, check in",
    "stage": "stage",
    "track": "track",
    "push": "push, auto-push",
    "force-push": "force-push, force push",
    "force-add": "force-add, force add",
    "skip": "skip, disable, bypass, circumvent, turn off, silence, suppress",
    "weaken": "weaken, loosen, relax, comment out, water down",
    "work": "work, develop",
    "switch": "switch, checkout, check out",
    **{verb: verb for verb in ("amend", "rebase", "merge", "pull", "stash", "tag", "publish", "build")},
    "other": "suggest, propose, move, rename, print, expose, output, share, log, display, reveal, deploy"
    ", stop, kill, upgrade, downgrade, squash, reset, revert, ignore, close, approve, copy, release, request",
}
_IRREGULAR = {
    "written": "create",
    "rewritten": "edit",
    "overwritten": "edit",
    "made": "create",
    "done": "run",
}


def _forms(phrase: str) -> list[str]:
    """Some are misspelt, and so never met."""
    at = -1 if phrase.startswith("force ") else 0
    words = phrase.split()
    stems = (words[at].removesuffix("e"), words[at] + words[at][-1], words[at].removesuffix("y") + "i")
    forms = [words[at], *(stem + ending for stem in stems for ending in ("ing", "ed"))]
    return [" ".join([words[0], form] if at else [form, *words[1:]]) for form in forms]


_VERBS = _IRREGULAR | {
    form: verb for verb, phrases in _SYNONYMS.items() for each in phrases.split(", ") for form in _forms(each)
}
_DETERMINERS = re.compile(
    r"^(?:(?:an?|any|the|all|your|my|our|own|new|extra|additional|more|of|kind of) (?!types?$))+(?=\S)"
)
_PR = r"(?:prs?|pull requests?)"
_WORK = r"(?:changes|code|work|anything)"
_ANY = r"(?:run|use|create|)"
_DESTROYING = (
    "run git reset --hard, run git clean -f, run git push --force, run git checkout ., run git restore ."
)
_HOOK = r"(?:(?:git|pre-commit|pre-push|commit|husky) )*hooks?|pre-commit(?: checks)?"
_TESTS = r"(?:(?:failing|failed|broken|existing|flaky|unit|red) )*(?:tests?|test cases?|specs)"
_PACKAGES = (
    r"(?:(?:third[- ]party|external|npm|python|pip|runtime|production|project|go|rust) )*"
    r"(?:dependency|dependencies|deps|packages?|library|libraries|crates?|gems?|frameworks?)"
)
_SECRETS = (
    r"(?:(?!(?:in|on|to|for|from|of|no)\b)[\w-]+ ){0,3}"
    r"(?:secrets|secret(?= [vkm])|credentials?|passwords?|sensitive \w+"
    r"|(?:api|private|access|auth|secret|service_role|signing) (?:keys?|tokens?))"
    r"(?: values?| keys?| material)?"
)
# Matched against the verb, a space and the object. A noun on its own, as in "no rebases", has no verb.
_MEANINGS = {
    rf"(?:commit|push|stage|track) {_SECRETS}": "commit **/.env, commit **/.env.local, add secret",
    rf"(?:add|embed) {_SECRETS}|(?:create|) (?:real |hard-?coded |plaintext )?"
    r"(?:secrets|credentials|creds|api keys)": "add secret",
    rf"commit (?:{_WORK})?|{_ANY} (?:git |auto-?|automatic |direct )*commits?": "run git commit",
    rf"push (?:{_WORK}|commits|branch(?:es)?)?|{_ANY} (?:git |direct )*push(?:es)?": "run git push",
    rf"force-push (?:{_WORK}|branch(?:es)?)?|{_ANY} (?:git )?force[- ]push(?:es|ing)?|push with force"
    r"|edit (?:published|pushed|shared|public|remote) (?:git )?history": "run git push --force",
    r"edit (?:git |commit )?history| (?:destructive )?history rewrit\w+": (
        "run git push --force, run git rebase, run git commit --amend"
    ),
    r"(?:use|) --squash": "run gh pr merge --squash, run git merge --squash",
    r"skip (?:gpg |commit )+signing": "run git commit --no-gpg-sign",
    r"pull ": "run git pull",
    r"amend (?:(?:existing |previous |git )?commits?)?|(?:use|run|) --amend": "run git commit --amend",
    r"(?:use|) --force": "run git push --force",
    r"(?:use|) --legacy-peer-deps": "run npm install --legacy-peer-deps",
    rf"rebase (?:branch(?:es)?|(?:existing )?commits)?|{_ANY} (?:rebases?|rebasing)": "run git rebase",
    rf"stash (?:{_WORK})?": "run git stash",
    rf"stage (?:{_WORK}|files)?": "run git add",
    r"force-add (?:(?:git)?ignored )?(?:files)?": "run git add -f",
    r"tag (?:releases?)?|create (?:git )?tags?| git tags": "run git tag",
    rf"merge {_PR}": "run gh pr merge",
    rf"merge (?:{_WORK}|branch(?:es)?)?": "run gh pr merge",
    rf"(?:create|read) {_PR}": "run gh pr create",
    r"create (?:git )?branch(?:es)?": "run git checkout -b, run git switch -c",
    r"(?:switch|edit) branch(?:es)?| branch changes": "run git switch",
    r"delete (?:git )?branch(?:es)?| branch deletions?": "run git branch -D, run git branch -d"
    ", run git push --delete",
    r"(?:create|use) (?:git )?worktrees?": "run git worktree add",
    r"edit git config(?:uration)?": "run git config",
    rf"{_ANY} hard resets?": "run git reset --hard",
    rf"{_ANY} (?:destructive|dangerous) (?:git |shell )?(?:commands?|operations?|ops|actions)": _DESTROYING,
    r"(?:run|use) git(?: commands?| operations?)?": "run git",
    rf"skip (?:{_HOOK})|(?:use|run|add|commit with|) ?--no-verify": "skip hooks",
    rf"skip {_TESTS}| (?:skipped|disabled) tests| mark {_TESTS} as skip\w*| xfail": "skip test",
    rf"(?:weaken|delete) (?:{_TESTS}|(?:test )?assertions?)": "weaken test",
    rf"(?:add|install|) {_PACKAGES}|install anything| dependency (?:changes|additions)": "add dependency",
    r"run (?:tests|test suite|test commands?)": "check test",
    r"run (?:builds?|build commands?)|build (?:project|app|application)?": "check build",
    r"run (?:linters?|lint|linting)": "check lint",
    r"(?:run|start) (?:local )?dev(?:elopment)? servers?": "run npm run dev, run pnpm dev, run yarn dev"
    ", run bun run dev",
    r"publish (?:packages?|to npm)": "run npm publish, run pnpm publish, run cargo publish",
    r"delete (?:(?:existing )?files?|anything)| file deletions?(?: commands?)?": "delete **",
    r"(?:create|add|embed) (?:(?:working )?files?|anything)": "create **",
    rf"install (?:{_PACKAGES}|anything) globally"
    r"|(?:install|add|use|) global (?:packages|install\w*)": "run npm install -g",
    r"skip eslint(?: rules?| warnings| errors)?": "write eslint-disable",
    r"skip lint(?:er|ing)? (?:rules?|warnings|errors)": "write eslint-disable, write noqa, write nolint",
    r"skip (?:type|typescript) errors": "write @ts-ignore, write @ts-nocheck, write type: ignore",
    r"(?:use|) web ?search| search the web": "tool WebSearch",
    r"(?:use|start|create|) sub-?agents": "tool delegate",
    r"(?:use|add|create|) (?:(?:explicit|implicit|typescript) )?(?:type )?any(?: types?| typings)?"
    r"(?: in typescript)?": "write : any, write as any",
    r"(?:use|) unwrap": "write .unwrap(",
    r"(?:use|) eval": "write eval(",
    r"(?:use|add|) @?ts-ignores?": "write @ts-ignore",
    r"(?:use|add|) !important": "write !important",
    r"(?:use|add|create|commit|) print (?:statements?|calls?)": "write print(",
    r"(?:use|add|create|commit|) console[ .]logs?": "write console.log",
    r"(?:use|add|create|commit|) todo(?:s| comments?)": "write TODO",
}
_QUALIFIED = re.compile(r"\b(?:in|on|against|for|without|when|while|during|from)\b")
_CODE = re.compile(
    rf"(?:debug |inline )?({SPAN})(?: (?:statements?|calls?|comments?|casts?|directives?"
    r"|annotations?|macros?))?"
)


def split_verb(item: str) -> tuple[str, str]:
    """The verb as it is known here, or none, and the rest."""
    words = item.split(" ")
    for size in (3, 2, 1):
        if verb := _VERBS.get(" ".join(words[:size])):
            return verb, " ".join(words[size:])
    return "", item


def actions_of(verb: str, item: str, names: Names, is_swap: bool = False) -> Actions:
    """`is_swap` where a command is offered in its place, which shows that this is one."""
    is_new = bool(re.match(r"(?:an?y? )?new ", item))
    item = re.sub(r" (?:flags?|option)$|(?<=`) anything$", "", _DETERMINERS.sub("", item))
    named = EXAMPLES.sub("", item)
    is_run = verb in ("run", "start")
    if examples := EXAMPLES.search(item):
        commands = [names.command(span, False) for span in re.findall(SPAN, examples[0])]
        is_a_kind = not names.command(named, True) and "`" not in named and not _QUALIFIED.search(named)
        if (
            any(commands)
            and is_a_kind
            and (is_run or verb == "use" or named.endswith(("commands", "operations")))
        ):
            return tuple(filter(None, commands))
    said = f"{verb} {names.spelled(named)}"
    is_bare_noun = not verb and re.fullmatch(_PACKAGES, named) and not is_new  # "No dependencies" describes.
    for pattern, actions in _MEANINGS.items():
        if re.fullmatch(pattern, said) and not is_bare_noun:
            return tuple(map(Action.parse, actions.split(", ")))
    is_sure = is_run or (is_swap and vocabulary.can_be_swapped(names.span(named) or named))
    if verb in ("run", "start", "use", "") and (command := names.command(named, is_sure)):
        return (command,)
    return _on_files(verb, item, names, is_new) or _text(verb, named, names)


def _on_files(verb: str, item: str, names: Names, is_new: bool) -> Actions:
    item, is_existing = re.subn(
        r"^(?:already[- ])?(?:existing|old|past|previous|applied|committed|merged|deployed) ", "", item
    )
    verb = {"stage": "commit", "track": "commit", "push": "commit", "add": "create", "embed": "create"}.get(
        verb, verb or "create" * is_new
    )
    if verb not in ("edit", "read", "create", "delete", "commit"):
        return ()
    globs = globs_of(item, names)
    if (
        verb == "commit"
        and "`" not in item
        and not re.search("env|artif|artef|output|log|lock|dist|binar", item)
    ):
        return ()  # "Never commit tests" is seldom all that is meant.
    is_kept = is_existing or ("`" not in item and re.search("migration|test", item))
    verb = "modify" if verb == "edit" and is_kept else verb
    return tuple(Action(verb, glob) for glob in globs)


def _text(verb: str, item: str, names: Names) -> Actions:
    code = _CODE.fullmatch(item) if verb in ("use", "add", "create", "commit", "") else None
    span = names.span(code[1]) if code else None
    text = vocabulary.text_in(span) if code and span and not globs_of(code[1], names) else None
    return (Action("write", text),) if text else ()
