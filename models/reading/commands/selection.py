"""Tells which tests a test command is told to run, and which to leave out."""

from __future__ import annotations

from itertools import pairwise

from beast_ledger.models.reading.commands.wrappers import VALUE_OPTIONS
from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands.effect import Effect

_FILTERS = word_set(
    """-k -m -t -g -R -run --run --grep --filter --tests --testNamePattern --test-name-pattern --plain-name
    --testPathPattern --testPathPatterns --example --only --test --match -Dtest -Dit.test"""
)
_RERUNS = word_set("--lf --last-failed --onlyFailures --only-failures --failed --rerun-failed --changed")
_EXCLUDERS = word_set(
    """--deselect --ignore --ignore-glob --testPathIgnorePatterns --grep-invert --skip -skip --exclude
    --test-skip-pattern"""
)
_OUTPUT_OPTIONS = word_set(
    """--cov --config --reporter --tb --timeout --junitxml --rootdir -o -r -count --features --bin --target
    -tags -timeout"""
)
_FILE_MARKS = ("::", ".test.", ".spec.", "_test.", "_spec.", "/test_", "Test.", "Tests.", ".bats", ".test_")
_WHOLE_SUITES = word_set(". ./... ... test tests spec specs src run discover nextest t all __tests__")
_PATH_RUNNERS = word_set("pytest py.test jest vitest mocha rspec phpunit unittest go bun cargo")
_SKIPS = ("-dskiptests", "-dmaven.test.skip", "--no-run", "--skip-tests", "--no-tests")
_GRADLE_EXCLUDERS = ("-x", "--exclude-task")


def describe_selection(effect: Effect) -> None:
    words = effect.words
    # Options before `test` pick a package instead.
    rest = words[words.index("test") + 1 :] if "test" in words else words[1:]
    picked: list[str] = []
    left_out: list[str] = []
    before = ""
    for word in rest:
        flag, _, value = word.partition("=") if word[:1] == "-" else (before, "", word)
        if word.startswith(("-only-testing:", "-skip-testing:")):
            (picked if word[1] == "o" else left_out).append(word.partition(":")[2])
        elif word in _RERUNS:
            picked.append(word)
        elif value and flag in _EXCLUDERS:
            left_out.append(value)
        elif value and flag in _FILTERS:
            negated = [part.split()[0].strip("()") for part in value.split("not ")[1:] if part.strip()]
            left_out += negated if flag == "-k" else []
            picked += [] if value.startswith("not ") else [value]
        elif word[:1] != "-" and _names_tests(effect.program, word, before):
            picked.append(word)
        before = word if word[:1] == "-" and "=" not in word else ""
    effect.picked, effect.left_out = picked, left_out


def _names_tests(program: str, word: str, before: str) -> bool:
    if "*" not in word and any(mark in f"/{word}" for mark in _FILE_MARKS):
        return True
    if (before in VALUE_OPTIONS and before not in ("-v", "-x")) or before in _OUTPUT_OPTIONS:
        return False
    if word.removeprefix("./").rstrip("/") in _WHOLE_SUITES or not word[:1].strip("0123456789"):
        return False
    return before == "--" or program in _PATH_RUNNERS


def skips_tests(program: str, words: list[str]) -> bool:
    """Whether a command that would run tests is told to run none."""
    for before, word in pairwise(words):
        flag, _, value = (f"-D{word}" if before == "-D" else word).lower().partition("=")
        if flag.startswith(_SKIPS) and value in ("", "true"):
            return True
        is_excluded = before in _GRADLE_EXCLUDERS or flag.startswith(_GRADLE_EXCLUDERS)
        if (
            program.startswith("gradle")
            and is_excluded
            and (value or flag.removeprefix("-x")).rpartition(":")[2] in ("test", "check")
        ):
            return True
        if program == "go" and (word == "-c" or word.endswith("^$")):
            return "-bench" not in " ".join(words)
    return False
