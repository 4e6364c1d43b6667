"""Tells a command from source code, and either from plain words. What could be both is not read."""

import re

from beast_ledger.models.check_language.check import Action, Actions
from beast_ledger.models.reading.commands import effects_of, programs
from beast_ledger.models.reading.commands.programs import PACKAGE_MANAGERS
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, WRAPPERS
from beast_ledger.models.transcript.excerpts import word_set

_DEPLOYERS = word_set(
    """kubectl aws gcloud supabase vercel alembic psql flyctl act tsx ts-node nodemon pulumi virtualenv
    drizzle-kit"""
)
# Programs that a rule can name in plain words, or after "use", and mean only the command.
_PLAIN_PROGRAMS = (
    PACKAGE_MANAGERS
    | _DEPLOYERS - word_set("act aws supabase vercel alembic")
    | word_set(
        """sudo docker-compose podman pkill killall rm cd grep curl wget sed awk chmod ssh rsync apt apt-get
        xcodebuild mvnw gradlew"""
    )
)
_SWAPPED_PROGRAMS = word_set(
    "python python3 node grep rg find fd rm trash pytest make just mvn gradle gh curl wget cat"
)
_ALSO_WORDS = word_set(
    """find trash make just unittest prove robot behave flow standard tap chrome chromium firefox go next task
    act cross moon rush bundle swift stack mix invoke cat"""
)
UNMISTAKABLE = (
    {*programs.CHECKERS, *programs.RUNNERS, "git"} | programs.FORMATTERS | _SWAPPED_PROGRAMS | _PLAIN_PROGRAMS
) - _ALSO_WORDS | _DEPLOYERS - _ALSO_WORDS
_ALSO_CODE = word_set(
    """case declare echo eval exec exit export for local read return set test time type call watch source
    break continue function if end select install yes builtin readonly
    open start sleep wait flow standard tap unittest"""
)
_KNOWN_PROGRAMS = (UNMISTAKABLE | _ALSO_WORDS | programs.INERT | INTERPRETERS | {*WRAPPERS}) - _ALSO_CODE
_COMMAND = re.compile(r"[\w./][\w./-]*(?: [\w./:@=*~+,-]+)*")
_LOOKS_LIKE_A_COMMAND = re.compile(
    r" --\w|^[a-z-]+ (?:deploy|push|migrate|install|publish|apply|destroy|db|run)\b"
)
_PLACEHOLDER = re.compile(
    r"(?: -[mF])? \"[\w <>.-]*\"|\S{0,80}/<[^<>]*>\S*|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|(?<!/)\.\.\.|…"
    r"|\b(?:package|file|branch)[-_]name\b| \*$"
)
_CODE = re.compile(
    r"(?:// ?|# )?[@#.]?[A-Za-z_][\w.:@!\[\]-]{2,60}(?:\(\))?|(?:# )?(?:type|pylint|pyright): ?[\w-]+"
    r"|!important|as (?:any|unknown(?: as)?)|export default|import \*|from \S+ import \*"
)
_LOOKS_LIKE_CODE = re.compile(
    r"[@#(!*]|^//|\w(?:\.|::)\w|^\.|[a-z][A-Z]|^(?:as|export|type:) |-(?:disable|ignore|nocheck|expect-error)"
    r"|^(?:noqa|nolint|debugger|TODO|FIXME|xfail)$"
)
_RUN_CHECKS = ("pre-commit", "golangci-lint", "vitest", "npx vitest")
_CALLED = word_set("print eval exec unwrap panic alert println printf")


def command_in(span: str, is_surely_command: bool) -> Action | None:
    """`is_surely_command` where the sentence says "run", or swaps one program for another."""
    text = " ".join(_PLACEHOLDER.sub("", span).removeprefix("$ ").split())
    text = text.removesuffix(" HEAD~")
    is_cut = text == "git checkout" and text != span  # Only its operand tells a file from a branch.
    if not _COMMAND.fullmatch(text) or len(text) > 150 or is_cut:
        return None
    program = text.split()[0]
    if " " in text or program.startswith("./"):
        is_known = (
            program in _KNOWN_PROGRAMS or program.startswith("./") or _LOOKS_LIKE_A_COMMAND.search(text)
        )
        is_command = bool(is_known) or is_surely_command
    else:
        is_named = (
            program in _KNOWN_PROGRAMS or re.search(r"\.sh$|\bgit-|^bin/|lint|fmt$", program) is not None
        )
        is_command = program in _PLAIN_PROGRAMS or (is_surely_command and is_named)
    return Action("run", text) if is_command and not program.startswith("/") else None


def text_in(span: str) -> str | None:
    """What to look for in a file, if the span can only be source code. A plain word is also prose."""
    if span in _CALLED:
        return f"{span}("
    text = re.sub(r"\((?:\.\.\.|…)\)$", "()", span)
    if not (_CODE.fullmatch(text) and _LOOKS_LIKE_CODE.search(text)) or "*" in text:
        return None
    return re.sub(r"^(?://|#) ?(?=[^\[!])|(?<=\()\)$", "", text)


def is_a_check(action: Action) -> bool:
    """Whether it tests, lints, builds or formats, and so is owed after any change."""
    if action.verb == "check" or action.subject.split()[0] in programs.FORMATTERS:
        return True
    if re.search(r" (?:run|dev|start|serve)$", action.subject) and not action.subject.startswith(_RUN_CHECKS):
        return False
    is_tidying = re.search(r"\b(?:fmt|format)", action.subject)
    return bool(is_tidying) or any(effect.kinds - {"run"} for effect in effects_of(action.subject))


def rivals_of(manager: str) -> Actions:
    """What "always use pnpm" rules out. Only installing, as npm has other uses."""
    node = {
        "npm": ["npm install"],
        **{name: [f"{name} add", f"{name} install"] for name in ("yarn", "pnpm", "bun")},
    }
    if manager == "rg":  # As a filter, grep is no rival.
        return (Action("run", "grep -r"), Action("run", "grep -R"))
    others = [command for name, commands in node.items() if name != manager for command in commands]
    commands = others if manager in node else ["pip install"] if manager in ("uv", "poetry") else []
    return tuple(Action("run", command) for command in commands)


def is_program(word: str, is_surely_command: bool) -> bool:
    """For a word with no backticks."""
    return word in _PLAIN_PROGRAMS or (
        is_surely_command and word in UNMISTAKABLE | {"find", "cat", "trash", "make"}
    )


def can_be_swapped(span: str) -> bool:
    program, _, rest = span.partition(" ")
    is_whole_command = bool(rest) and program in _KNOWN_PROGRAMS
    return is_whole_command or program in _PLAIN_PROGRAMS | _SWAPPED_PROGRAMS or program.startswith("./")
