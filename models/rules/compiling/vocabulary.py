"""Reads the things that a rule names as actions. What could as well be source code is not read."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.reading.commands import programs
from beast_ledger.models.reading.commands.programs import PACKAGE_MANAGERS
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, WRAPPERS
from beast_ledger.models.transcript.excerpts import word_set

# Programs that a rule can name in plain words, or after "use", and mean only the command.
_PLAIN_PROGRAMS = PACKAGE_MANAGERS | word_set("sudo docker-compose podman pkill killall")
_SWAPPED_PROGRAMS = word_set(
    "python python3 grep rg find fd rm trash pytest make just mvn gradle gh curl wget"
)
_UNMISTAKABLE = ({*programs.CHECKERS, "node"} | programs.FORMATTERS | _SWAPPED_PROGRAMS) - word_set(
    "find trash make just unittest prove robot behave flow standard tap chrome chromium firefox"
)
_ALSO_CODE = word_set(
    """case declare echo eval exec exit export for local read return set test time type next call watch source
    break continue function if end select install yes builtin readonly
    open start sleep wait flow task standard tap unittest"""
)
_KNOWN_PROGRAMS = (
    {*programs.RUNNERS, *programs.CHECKERS, *WRAPPERS}
    | programs.FORMATTERS
    | programs.INERT
    | INTERPRETERS
    | _PLAIN_PROGRAMS
    | _SWAPPED_PROGRAMS
    | word_set("kubectl aws gcloud supabase vercel alembic psql flyctl pulumi virtualenv")
) - _ALSO_CODE
_COMMAND = re.compile(r"[\w./][\w./-]*(?: [\w./:@=*~+,-]+)*")
_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|(?<!/)\.\.\.|…|\b(?:package|file)[-_]name\b")
_PATH = re.compile(r"[\w.*@/-]+")
FILE_ENDING = (
    r"\.(?:lock|json|ya?ml|toml|md|txt|sql|sum|mod|env|[cm]?[jt]sx?|pyi?|go|rs|rb|css|html|xml|dart|pbxproj|pem"
    r"|key|proto|prisma|graphql|sh|swift|kt|java|cs|cpp|vue|nix|tf|snap)"
)
_NAMED_FILES = word_set("Makefile Dockerfile LICENSE .gitignore .npmrc")
_LANGUAGES = {
    "python": "py",
    "go": "go",
    "rust": "rs",
    "typescript": "ts tsx",
    "javascript": "js jsx",
    "ruby": "rb",
    **{name: name for name in ("swift", "dart", "java", "proto", "nix")},
}
_FROM_THE_ROOT = re.compile(r"^\./|^/(?=(?:src|apps|dist|build|docs|packages|prisma|public|vendor|tests)/)")
_ANYWHERE = re.compile(r"\.env.*|.*[.-]lock(?:\.\w+)?|go\.sum|node_modules/")

# Words that can stand around "commit" or "push" and leave it every commit or push.
_AROUND_A_DEED = re.compile(
    r"^(?:(?:perform|mak|do|creat|run)(?:e|ing)? )?(?:(?:an?|any|new|git) )*(?:auto-?)?"
    r"|(?: (?:(?:any|your|the) )?(?:changes|code|work|anything|operations?|commands?))?"
    r"(?: (?:to|with|in|into) (?:the |a )?"
    r"(?:git|remote|origin|github|repo|repository)(?: repo(?:sitory)?)?)?$"
)
_GIT_DEEDS = {
    r"force[- ]push(?:ing|es)?(?: to any branch)?|push(?:ing)? with force": ["git push --force"],
    r"commit(?:t?ing|s)?": ["git commit"],
    r"push(?:ing|es)?(?: commits)?": ["git push"],
    r"rebas(?:e|ing)": ["git rebase"],
    r"stash(?:ing)?": ["git stash"],
    r"merg(?:e|ing) (?:a |any )?(?:pr|pull request)s?": ["gh pr merge"],
    r"(?:open(?:ing)? (?:a |any )?)?(?:pr|pull request)s?": ["gh pr create"],
    r"branch(?:es)?": ["git checkout -b", "git switch -c"],
    r"amend(?:ing)?(?: (?:a |any |existing |previous )?commits?)?": ["git commit --amend"],
    r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )?hooks?"
    r"(?: (?:with|using|via) --no-verify)?": ["git commit --no-verify", "git push --no-verify"],
}
_PUSH_TO = re.compile(
    r"(?:direct |git )?(force[- ])?push(?:ing|es)?( --force| -f)?(?: changes| code| straight)* (?:to|on) "
    r"(?:the )?(?:origin/)?(main|master|develop)(?:(?:/| or )(main|master|develop))?(?: branch(?:es)?)?"
)
_CHECK_NAMES = {
    "test": r"(?:(?:full |entire |unit |existing |relevant )?tests?(?: suites?)?)",
    "lint": r"lint(?:ers?|ing|s)?(?: checks?)?",
    "types": r"type[- ]?check(?:ers?|s|ing)?",
    "build": r"build",
}


def command_in(span: str, is_surely_command: bool) -> Action | None:
    """`is_surely_command` where the sentence says "run", or swaps one program for another."""
    text = " ".join(_PLACEHOLDER.sub("", span).removeprefix("$ ").split())
    if not _COMMAND.fullmatch(text) or len(text) > 150:
        return None
    program = text.split()[0]
    if " " in text or program.startswith("./"):
        is_command = program in _KNOWN_PROGRAMS or program.startswith("./") or is_surely_command
    else:
        is_named = program in _KNOWN_PROGRAMS or re.search(r"\.sh$|\bgit-", program) is not None
        is_command = program in _PLAIN_PROGRAMS or (is_surely_command and is_named)
    return Action("run", text) if is_command and not program.startswith("/") else None


def rivals_of(manager: str) -> Actions:
    """What "always use pnpm" rules out. Only installing, as npm has other uses."""
    node = {
        "npm": ["npm install"],
        **{name: [f"{name} add", f"{name} install"] for name in ("yarn", "pnpm", "bun")},
    }
    others = [command for name, commands in node.items() if name != manager for command in commands]
    commands = others if manager in node else ["pip install"] if manager in ("uv", "poetry") else []
    return tuple(Action("run", command) for command in commands)


def is_program(word: str, is_surely_command: bool) -> bool:
    """For a word with no backticks."""
    return word in _PLAIN_PROGRAMS or (is_surely_command and (word in _UNMISTAKABLE or word == "find"))


def can_be_swapped(span: str) -> bool:
    program, _, rest = span.partition(" ")
    is_whole_command = bool(rest) and program in _KNOWN_PROGRAMS
    return is_whole_command or program in _PLAIN_PROGRAMS | _SWAPPED_PROGRAMS or program.startswith("./")


def files_named(words: str) -> list[str]:
    """The globs for "any Go files" or ".py files"."""
    named = re.fullmatch(r"(?:any |a |the )?(?:(\w+)|\*?\.(\w{1,6}))(?: (?:source )?(?:files?|code))?", words)
    endings = (named[2] or _LANGUAGES.get(named[1], "")) if named else ""
    return [f"*.{ending}" for ending in endings.split()]


def path_in(span: str, is_folder: bool = False) -> str | None:
    path = _FROM_THE_ROOT.sub("", span)
    if not _PATH.fullmatch(path) or path.startswith(("/", "@", "..")) or len(path) > 150:
        return None
    if is_folder and "*" not in path:
        path = path.rstrip("/") + "/"
    if not (
        "/" in path or path.startswith(".env") or path in _NAMED_FILES or re.search(f"{FILE_ENDING}$", path)
    ):
        return None
    anywhere = "**/" if "/" not in path.rstrip("/") and _ANYWHERE.fullmatch(path) else ""
    return anywhere + (f"{path}**" if path.endswith("/") else path)


def git_deed(words: str) -> Actions:
    """What "force-push" or "push to main" is as commands."""
    if push := _PUSH_TO.fullmatch(words):
        flag = " --force" if push[1] or push[2] else ""
        return tuple(Action("run", f"git push{flag} {branch}") for branch in push.groups()[2:] if branch)
    deed = _AROUND_A_DEED.sub("", words)
    if re.match("pr|pull|branch", deed) and not words.startswith("creat"):
        return ()  # "No PRs" may as well mean to commit without one.
    for pattern, commands in _GIT_DEEDS.items():
        if re.fullmatch(pattern, deed):
            return tuple(Action("run", command) for command in commands)
    return ()


def check_named(words: str) -> Action | None:
    words = re.sub(r"^(?:all )?(?:the |a )?", "", words)
    if words in _UNMISTAKABLE:
        return Action("run", words)
    return next(
        (Action("check", kind) for kind, name in _CHECK_NAMES.items() if re.fullmatch(name, words)), None
    )
