"""Names the kinds of check that a command makes, from what it runs."""

from __future__ import annotations

from beast_ledger.models.reading.commands import programs
from beast_ledger.models.reading.commands.looks import LOOKS
from beast_ledger.models.reading.commands.selection import describe_selection, skips_tests
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS, program_name, skip_options
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands.effect import Effect

_NAME_PART = lazy(r"[A-Z]?[a-z][a-z0-9]*+|[A-Z]++")
_PROGRAM_NAME = lazy(r"[\w$][\w${}+ -]{0,100}+(?:\.[\w.-]{1,40}+)?")
_DESCRIBING_OPTIONS = word_set(
    "--version --help -h --collect-only --co --listTests --list -list --list-tests --dry-run --showConfig"
)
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
_RUNS_SOURCE = ("go", "cargo", "dotnet", "swift", "flutter", "dart", "zig", "mix", "gleam", "stack", "cabal")
_TAKES_MANY_TARGETS = word_set("make gmake mvn mvnw gradle gradlew xcodebuild turbo rake sbt just task")
_INSTALL_BUILDS = ("go", "cargo", "make", "mvn", "mvnw", "gradle", "gradlew")
_COMPILING_LINTERS = ("clippy", "analyze", "vet")
_VALIDATORS = ("terraform", "tofu", "nix", "prisma")  # They evaluate the code, as a compiler would.
_CLIENTS = word_set("curl wget http xh grpcurl psql mysql sqlite3 redis-cli")
# In the name of a script these say too little, as a script named `verify` may be about anything.
_VAGUE_WORDS = word_set("verify ci bench smoke validate check all release archive dist package type types")
_UNKNOWN = "unknown"
_MOST_WORDS = 60


def describe_check(effect: Effect) -> None:
    words = effect.words[:_MOST_WORDS]
    kinds = set(_kinds(words).split())
    if not kinds or (
        effect.after == "|" and effect.program in INTERPRETERS and kinds == {"run"} and _is_inline(words)
    ):
        return  # `cat log | python -c ...` is a filter.
    if _UNKNOWN in kinds or (kinds == {"run"} and any("/skills/" in word for word in words[:2])):
        kinds, effect.is_unknown = {"run"}, True
    if not kinds.isdisjoint(("test", "build")) and skips_tests(effect.program, words):
        kinds, effect.skips_tests = kinds - {"test"} | {"build"}, True
    effect.kinds = frozenset(kinds)
    if "test" in kinds:
        describe_selection(effect)


def _is_inline(words: list[str]) -> bool:
    return "-c" in words or "-e" in words


def _kinds(words: list[str]) -> str:
    """The kinds, with spaces between them."""
    program, rest = program_name(words[0]), words[1:]
    if program in ("gh", "glab"):
        line = " ".join(rest)
        return "ci" if line.startswith(_CI_QUERIES) or any(field in line for field in _CI_FIELDS) else ""
    is_local = "/" in words[0].replace("\\", "/") and not words[0].startswith(("/usr/", "/bin/", "/opt/"))
    if (program in programs.INERT or program in LOOKS) and not words[0].startswith(("./", "bin/", "script")):
        return ""
    if not _PROGRAM_NAME().fullmatch(program) or _only_describes(program, rest):
        return ""
    if program in programs.CHECKERS:
        return (
            ""
            if rest[:1] in (["install"], ["autoupdate"], ["init"], ["--init"])
            else programs.CHECKERS[program]
        )
    if program in programs.DEVICE_TOOLS:
        return "run" if programs.DEVICE_SETUP.isdisjoint(rest[:3]) else ""
    if program in programs.FORMATTERS:
        return "" if programs.LOOK_ONLY_WORDS.isdisjoint(rest) else "lint"
    if program in programs.RUNNERS:
        return _runner_kinds(program, rest)
    if program in INTERPRETERS:
        return _script_kinds(rest)
    if program in _CLIENTS:  # A request to another machine may be to anything.
        is_afar = any(word.startswith("https://") and "local" not in word for word in rest)
        return _UNKNOWN if is_afar else "run"
    if not is_local and _is_powershell(words):
        return ""
    # A binary built into a scratch folder is often named `app-test`.
    is_script = program.endswith((".sh", ".py", ".ps1")) or not words[0].startswith(("/", "$"))
    return (is_script and _kind_in_name(program, _VAGUE_WORDS)) or ("run" if is_local else _UNKNOWN)


def _is_powershell(words: list[str]) -> bool:
    """A cmdlet or an expression, or else prose from a string that we took for commands."""
    if words[0][0] == "$":
        return len(words) == 1 or words[1] in ("in", "+=", "-eq", "-ne", "-gt", "-lt", "-match", "-split")
    return words[0][0].isupper() and not words[0].startswith(("Invoke-", "Start-Process"))


def _only_describes(program: str, rest: list[str]) -> bool:
    """`pytest --version` checks nothing, but `./app --version` shows that the app starts."""
    if program in INTERPRETERS:
        return rest in (["--version"], ["-v"], ["-V"], ["-version"])
    if program == "make" and "-n" in rest:
        return True
    is_known = program in programs.CHECKERS or program in programs.RUNNERS
    own = rest[: rest.index("run")] if "run" in rest and program in _RUNS_SOURCE else rest
    return is_known and not _DESCRIBING_OPTIONS.isdisjoint(own)


def _runner_kinds(program: str, rest: list[str]) -> str:
    is_look_only = not programs.LOOK_ONLY_WORDS.isdisjoint(rest)
    targets: list[str] = []
    while (rest := skip_options(rest)) and len(targets) < 4:
        target, *rest = rest
        if target == "run" and program in _RUNS_SOURCE and not targets:
            return "run"
        if target not in _SCRIPT_WORDS:
            targets.append(target)
    if not targets:
        return programs.RUNNERS[program]
    first = targets[0]
    if program in _TAKES_MANY_TARGETS:
        return " ".join(_target_kinds(program, [target], is_look_only) for target in targets).strip()
    if program_name(first) in programs.CHECKERS:
        return programs.CHECKERS[program_name(first)]
    if first in ("t", "ci") and program == "npm":
        return "test" if first == "t" else ""
    return _target_kinds(program, targets, is_look_only)


def _target_kinds(program: str, targets: list[str], is_look_only: bool) -> str:
    first = targets[0]
    parts = _parts(first)
    if first in programs.FORMATTERS or parts[:1] in (["fmt"], ["format"]):
        return "lint" if is_look_only or "check" in parts else ""
    if first == "install" and program in _INSTALL_BUILDS:
        return "build"
    if not programs.IDLE_TARGETS.isdisjoint(parts[:1]) and "check" not in parts:
        return ""
    if first in _COMPILING_LINTERS or (
        program in _VALIDATORS and not {"validate", "check"}.isdisjoint(targets)
    ):
        return "lint types"
    if first == "check":
        return "types" if program in ("cargo", "deno", "astro") else "test"  # Most often it runs everything.
    if "/" in first and "." in first.rpartition("/")[2] and program in ("bun", "deno"):
        return _script_kinds([first])
    # Later words name a script, as in `yarn workspace shop test`, unless they are paths or containers.
    names = [] if program.startswith(("docker", "podman")) else [word for word in targets if "/" not in word]
    kind = _kind_in_name(first) or _kind_in_name(" ".join(names))
    if not kind and program in ("playwright", "cypress"):
        return "browser"
    return kind or ("" if programs.GENERATOR_WORDS.intersection(parts) else "run")


def _script_kinds(rest: list[str]) -> str:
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
                return _kinds(rest[rest.index(word) :])
            return _kind_in_name(name, _VAGUE_WORDS) or "run"
    return "run"


def _parts(name: str) -> list[str]:
    return [part.lower() for part in _NAME_PART().findall(name[:200])]


def _kind_in_name(name: str, ignored: frozenset[str] = frozenset()) -> str:
    kinds = {programs.TARGET_WORDS.get(part) for part in _parts(name) if part not in ignored}
    return next((kind for kind in ("test", "types", "lint", "build") if kind in kinds), "")


def tool_kind(tool: str) -> str:
    """The kind of check that an MCP tool makes, by its name, or ""."""
    action = tool.rpartition("__")[2]
    parts = _parts(action)
    if "diagnostics" in parts or "problems" in parts:
        return "types"
    if not programs.CI_WORDS.isdisjoint(parts):
        return "ci"
    is_action = parts and parts[0] not in ("get", "list", "search", "create", "read")
    if is_action and (kind := _kind_in_name(action)):
        return kind if not programs.BROWSER_WORDS.intersection(parts[:1]) else "browser"
    if not programs.BROWSER_WORDS.isdisjoint(_parts(tool)):
        return "browser"
    return "" if programs.RUN_WORDS.isdisjoint(parts) else "run"


def task_kind(name: str) -> str:
    """The kind of check that a git hook's task makes, by a name such as `mypy`, `go test` or `unit-tests`."""
    words = name.lower().split()[:12]
    if not words:
        return ""
    if len(words) > 3 and words[0] not in programs.CHECKERS and words[0] not in programs.RUNNERS:
        # A description, such as "check that files end in a newline".
        return "test" if words[0].startswith("run") and not {"test", "tests"}.isdisjoint(words) else ""
    if words[0] in programs.CHECKERS:
        return programs.CHECKERS[words[0]].split()[0]
    parts = set(_parts(name)) - (_VAGUE_WORDS - {"type", "types"}) - {"precommit", "spec"}
    return "" if parts & {"naming", "name", "annotations", "ignore"} else _kind_in_name(" ".join(parts))
