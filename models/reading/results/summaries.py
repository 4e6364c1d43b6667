"""Finds the runners' own verdicts in a command's output, with their counts."""

from __future__ import annotations

from beast_ledger.models.reading.results.formats import ANY_HOOK, ANY_RUNNER, BY_NAME, COUNTS, FORMATS, LABELS
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Match

    from beast_ledger.models.reading.results.formats import Format

_COLOUR = lazy(r"\x1b\[[0-9;?]{0,20}+[A-Za-z]")
# What turbo, pnpm, docker compose, mise, `grep -n` and GitHub's logs put before each line.
_PREFIX = lazy(
    r"""(?x)\n(?: [@\w/.-]{1,60}+(?::[\w:-]{1,40}|\ (?:test|build|lint|check|type)[\w:-]{0,30}):(?<!\d:)\ ++
    | \w{1,40}+[\w-]{0,40}-\d\ ++\|\ ++ | \[[a-z][\w:-]{0,30}\]\ ++ | \d{1,6}:(?!\d\d\ \+)\ *+
    | [^\t\n]{1,80}+\t[^\t\n]{1,80}+\t[\d:T.-]{19,30}+Z\ ++ )"""
)
_PREFIX_CUES = (":test", ":build", ":lint", " test: ", " build: ", "-1  |", "-1 |", "[test", "Z ")
_COUNT = lazy(r"(\d{1,7}+) (?:(?:test|spec|check)s? (?=pass|fail|skip|compl))?([a-z]{3,12}+)")
_LABEL = lazy(r"([A-Za-z]{3,12}+)(?:=|:? ++)(\d{1,7}+)")
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "passed": "pass passed passing succeeded xpassed xfailed flaky",
        "failed": "fail failed failing failure failures error errors uncaught invalid cancelled",
        "skipped": "skip skips skipped pending ignored todo excluded incomplete",
        "total": "test tests doctest doctests example examples spec specs run runs completed total",
    }.items()
    for word in words.split()
}
_MOST_MATCHES = 200
_LINE_CHARS = 200


class Summary:
    """One verdict of one runner. A count is None where the runner prints none."""

    __slots__ = ("failed", "kind", "line", "passed", "runner", "skipped", "start", "verdict")

    def __init__(self, form: Format, match: Match[str]) -> None:
        self.runner, self.kind, self.verdict = form.runner, form.kind, form.verdict
        self.start = match.start()
        self.passed: int | None = None
        self.failed: int | None = None
        self.skipped: int | None = None
        end = match.string.find("\n", match.end(), match.end() + _LINE_CHARS)
        text = match.string[self.start + 1 : end if end > 0 else match.end()]
        self.line = ", ".join(filter(None, text.split("\n"))).strip("= ")[:_LINE_CHARS]
        if self.kind == BY_NAME:
            from beast_ledger.models.reading.commands.checks import task_kind

            self.kind = task_kind(match["name"]) or "lint"
        if self.verdict in (COUNTS, LABELS):
            self._count(match[0])

    def _count(self, text: str) -> None:
        pairs = [] if self.verdict == LABELS else [(word, n) for n, word in _COUNT().findall(text)]
        if self.verdict == LABELS or self.runner == "unittest":
            pairs += _LABEL().findall(text.replace("expected failures", "xfailed").removeprefix("\nRan"))
        counts: dict[str, int] = {}
        for word, number in pairs:
            if meaning := _MEANINGS.get(word.lower()):
                counts[meaning] = counts.get(meaning, 0) + int(number)
        if self.runner == "ctest":
            counts["total"] = int("".join(filter(str.isdigit, text.rpartition(" ")[2]))[:7] or 0)
        elif self.runner == "phpunit" and "Assertions: 0" in text:
            counts["total"] = 0
        self.failed, self.skipped = counts.get("failed", 0), counts.get("skipped", 0)
        is_total = "passed" not in counts or self.runner == "unittest"
        self.passed = (
            max(0, counts.get("total", 0) - self.failed - self.skipped) if is_total else counts["passed"]
        )
        self.verdict = "failed" if self.failed or "FAILED" in text else "passed" if self.passed else "empty"
        if self.runner == "unittest" and self.verdict == "passed" and "OK" not in text:
            self.verdict = ""  # The line that says how they went was cut off.


def plain_text(output: str) -> str:
    """Each line after a newline, without colour, indentation or a task runner's prefix."""
    if "\x1b" in output:
        output = _COLOUR().sub("", output)
    text = "\n" + "\n".join(map(str.strip, output.splitlines())) + "\n"
    if text[1:2].isdigit() or any(map(text.__contains__, _PREFIX_CUES)):
        text = _PREFIX().sub("\n", text)
    return text


def find_cues_plainly(text: str) -> list[int]:
    """The places in `FORMATS` of those with a cue in the text, in order."""
    return [index for index, form in enumerate(FORMATS) if any(map(text.__contains__, form.cues))]


_find_cues: Callable[[str], list[int]] = find_cues_plainly


def use_cue_finder(find: Callable[[str], list[int]]) -> None:
    """Replace `find_cues_plainly` with something quicker than the standard library has."""
    global _find_cues
    _find_cues = find


def summaries_in(text: str, has_hooks: bool = False) -> list[Summary]:
    """In order, from `plain_text`."""
    found: list[Summary] = []
    for form in map(FORMATS.__getitem__, _find_cues(text)):
        if has_hooks or form.runner != ANY_HOOK:
            matches = list(form.pattern().finditer(text))[-_MOST_MATCHES:]
            found += [Summary(form, match) for match in matches]
    if not found:
        return found
    # Bare counts and the lines for single tests say less than a runner's totals.
    weak = {ANY_RUNNER, ANY_HOOK, "bats"}
    runners = {each.runner for each in found if each.kind == "test" and each.verdict in ("passed", "failed")}
    outranked = weak if runners - weak else set()
    if "go" in runners and _go_ran_nothing(text):
        for each in found:
            each.verdict = "empty" if (each.runner, each.verdict) == ("go", "passed") else each.verdict
    found = [each for each in found if each.verdict and each.runner not in outranked]
    return sorted(found, key=lambda each: each.start)


def _go_ran_nothing(text: str) -> bool:
    """Go says `ok` even where every test was skipped, or none matched."""
    if "--- SKIP" in text and "--- PASS" not in text:
        return text.count("=== RUN") == text.count("--- SKIP")
    return text.count("warning: no tests to run") >= text.count("\nok") > 0
