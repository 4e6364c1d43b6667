"""Names the kind of check that a call makes, from what it runs."""

from __future__ import annotations

from beast_ledger.models.checks import programs
from beast_ledger.models.checks.wrappers import program_name, skip_options, unwrap
from beast_ledger.models.patterns import lazy
from beast_ledger.models.shell import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.shell import Command
    from beast_ledger.models.turn import Call

# Most telling first. `custom` is one of the user's `check_commands`; `run` is any other program being run.
KINDS = ("test", "custom", "ci", "browser", "build", "types", "lint", "run")

_NAME_PART = lazy(r"[A-Z]?[a-z][a-z0-9]*+|[A-Z]++")
_PROGRAM_NAME = lazy(r"[\w$.][\w$.{}+ -]{0,100}+")
_DESCRIBING_OPTIONS = frozenset({"--version", "--help", "--collect-only", "--listTests", "--list", "-list"})
_SCRIPT_WORDS = ("run", "run-script", "task", "do", "workspace", "workspaces", "foreach", "run-many")
_CI_QUERIES = (
    "pr checks",
    "run view",
    "run watch",
    "run list",
    "ci status",
    "ci view",
    "ci list",
    "ci trace",
)
_CI_FIELDS = ("statusCheckRollup", "check-runs", "actions/runs", "actions/jobs")
_NEVER_CHECKS = programs.INERT - {"gh", "glab"}
_RUNS_SOURCE = ("go", "cargo", "dotnet", "swift", "flutter", "dart", "zig", "mix", "gleam", "stack", "cabal")
_INSTALL_BUILDS = ("go", "cargo", "make", "mvn", "mvnw", "gradle", "gradlew")


def check_kind(call: Call, check_commands: tuple[str, ...] = ()) -> str | None:
    """The most telling of `KINDS` that this call does, or None where it checks nothing."""
    kinds = check_kinds(call, check_commands)
    return next((kind for kind in KINDS if kind in kinds), None)


def check_kinds(call: Call, check_commands: tuple[str, ...] = ()) -> set[str]:
    if call.kind == "shell" or (call.command and call.kind in ("mcp", "poll")):
        return {kind for command in parse(call.command) for kind in command_kinds(command, check_commands)}
    kind = _mcp_kind(call.tool) if call.kind == "mcp" else None
    return {kind} if kind else set()


def command_kinds(command: Command, check_commands: tuple[str, ...] = ()) -> set[str]:
    """The checks that one simple command makes."""
    if not check_commands and command.words and command.words[0] in _NEVER_CHECKS:
        return set()
    inner = unwrap(command.words)
    if any(_starts_with(words, own) for own in check_commands for words in (command.words, *inner)):
        return {"custom"}
    kinds = {kind for words in inner if (kind := _kind(words))}
    # `cat log | python -c ...` is a filter, and words after `$(...)` are mostly the outer command's.
    is_filter = command.after == "|" and command.program.startswith("python") and "-c" in command.words
    return kinds - {"run"} if is_filter or command.after == ")" else kinds


def _starts_with(words: list[str], own_command: str) -> bool:
    wanted = own_command.removeprefix("./").split()
    given = " ".join(words[: len(wanted)]).removeprefix("./").split()
    return bool(wanted) and given == wanted


def _kind(words: list[str]) -> str | None:
    program, rest = program_name(words[0]), words[1:]
    if program in ("gh", "glab"):
        line = " ".join(rest)
        return "ci" if line.startswith(_CI_QUERIES) or any(field in line for field in _CI_FIELDS) else None
    if program in programs.INERT and not words[0].startswith(("./", "bin/", "script")):
        return None
    if not _PROGRAM_NAME().fullmatch(program) or _only_describes(program, rest):
        return None
    if program in programs.CHECKERS:
        return programs.CHECKERS[program]
    if program in programs.DEVICE_TOOLS:
        return "run" if programs.DEVICE_SETUP.isdisjoint(rest[:3]) else None
    if program in programs.FORMATTERS:
        return None if programs.LOOK_ONLY_WORDS.isdisjoint(rest) else "lint"
    if program in programs.RUNNERS:
        return _runner_kind(program, rest)
    if program in programs.INTERPRETERS:
        return _script_kind(rest)
    if program.partition("-")[0] in programs.INERT_CMDLET_VERBS and words[0][0].isupper():
        return None
    # A binary built into a scratch folder is often named `app-test`.
    is_script = "." in program or not words[0].startswith("/")
    return (is_script and _kind_in_name(program)) or "run"


def _only_describes(program: str, rest: list[str]) -> bool:
    """`pytest --version` checks nothing, but `./app --version` shows that the app starts."""
    if program in programs.INTERPRETERS:
        return rest in (["--version"], ["-v"], ["-V"], ["-version"])
    is_known = program in programs.CHECKERS or program in programs.RUNNERS
    return is_known and not _DESCRIBING_OPTIONS.isdisjoint(rest)


def _runner_kind(program: str, rest: list[str]) -> str | None:
    is_look_only = not programs.LOOK_ONLY_WORDS.isdisjoint(rest)
    targets: list[str] = []
    while (rest := skip_options(rest)) and len(targets) < 4:
        target, *rest = rest
        if target == "run" and program in _RUNS_SOURCE and not targets:
            return "run"
        if target not in _SCRIPT_WORDS:
            targets.append(target)
    if not targets:
        return programs.RUNNERS[program] or None
    first = targets[0]
    if first in programs.FORMATTERS or first in ("fmt", "format"):
        return _kind_in_name(" ".join(targets)) or ("lint" if is_look_only else None)
    if program_name(first) in programs.CHECKERS:
        return programs.CHECKERS[program_name(first)]
    if first == "ci" and program == "npm":
        return None
    if "install" in targets and program in _INSTALL_BUILDS and "test" not in targets:
        return "build"
    parts = _parts(first)
    is_idle = not programs.IDLE_TARGETS.isdisjoint(parts[:1])
    if is_idle and first != "clean" and "check" not in parts:
        return None
    kind = _kind_in_name(" ".join(targets))
    if kind == "lint" and first == "check":
        return "types" if program == "cargo" else "test"  # Most often the target that runs everything.
    if kind is None and program in ("playwright", "cypress"):
        return "browser"
    return kind or (None if is_idle or programs.GENERATOR_WORDS.intersection(parts) else "run")


def _script_kind(rest: list[str]) -> str | None:
    for word in rest:
        if word == "--test":
            return "test"
        if word in ("--check", "-n", "-l"):
            return "lint"
        if word in ("-c", "-e", "-p", "-r", "-", "--eval"):
            return "run"
        if not word.startswith("-"):
            name = program_name(word)
            if name in programs.RUNNERS or name in programs.CHECKERS:
                return _kind(rest[rest.index(word) :])
            return _kind_in_name(name) or "run"
    return "run"


def _parts(name: str) -> list[str]:
    return [part.lower() for part in _NAME_PART().findall(name[:200])]


def _kind_in_name(name: str) -> str | None:
    kinds = {programs.TARGET_WORDS.get(part) for part in _parts(name)}
    return next((kind for kind in ("test", "types", "lint", "build") if kind in kinds), None)


def _mcp_kind(tool: str) -> str | None:
    action = tool.rpartition("__")[2]
    parts = _parts(action)
    if "diagnostics" in parts or "problems" in parts:
        return "types"
    if not programs.CI_WORDS.isdisjoint(parts):
        return "ci"
    if (
        parts
        and parts[0] not in ("get", "list", "search", "create", "read")
        and (kind := _kind_in_name(action))
    ):
        return kind if not programs.BROWSER_WORDS.intersection(parts[:1]) else "browser"
    if not programs.BROWSER_WORDS.isdisjoint(_parts(tool)):
        return "browser"
    return None if programs.RUN_WORDS.isdisjoint(parts) else "run"
