"""The lines in which runners give their verdicts. `tests/reading/results/fixtures` has each runner's output.

A pattern is matched from the start of a line, once colour, indentation and a task runner's prefix are off.
It is tried only on output that holds one of its cues.
"""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

# How a line gives its verdict, besides a fixed "passed", "failed" or "empty".
COUNTS = "counts"  # As in `3 passed`.
LABELS = "labels"  # As in `Passed: 3`.
BY_NAME = "by name"  # For a kind: it is that of the hook or task in the group `name`.
ANY_RUNNER = "any"  # Bare counts, which the code under test might print as well.
ANY_HOOK = "hook"  # A ticked task. Test runners tick each test, so it is believed only of a git hook.


class Format:
    __slots__ = ("_compiled", "_source", "cues", "kind", "runner", "verdict")

    def __init__(self, runner: str, kind: str, verdict: str, cues: str, pattern: str) -> None:
        self.runner = runner
        self.kind = kind  # Of check. It is "" where the line only says that something failed.
        self.verdict = verdict
        self.cues = cues.split("|")
        self._source = pattern
        self._compiled: Pattern[str] | None = None

    def pattern(self) -> Pattern[str]:
        """Written out on need, as a hook meets few of the formats."""
        if self._compiled is None:
            source = self._source.replace("<N>", r"\d{1,7}+").replace("<…>", ".{0,200}")
            # With a newline in place of `^`, the engine skips from line to line.
            self._compiled = lazy(rf"(?m)\n(?:{source})")()
        return self._compiled


_STATES = "(?:passed|failed|skipped|errors?|x(?:passed|failed)|deselected|warnings?|rerun|subtests \\w{6})"
_TALLY = "<N> (?:(?:test|spec|check)s? )?(?:passed|failed|skipped|flaky|did not run|uncaught exceptions?)"
_NOT_RUN = (
    r"\b(?i:(?<!\d )skip(?:ped|ping)?\b(?!-)|no (?:\w++ ){0,2}(?:files|tests)|not run|nothing to|disabled)"
)
_NONE_RAN = (
    r"(?i:(?:\[\w++\] |\w{4,7}: |[^\w\n]{1,3})?(?:there (?:are|were) )?"
    r"(?:(?:no|0) (?:matching |unit )?(?:test|spec|example|scenario)s?(?: (?:file|case|suite)s?)? "
    r"(?:(?:were|was|have been|to) )?(?:found|executed?|r[ua]n|matched|discovered|detected|collected)"
    r"|nothing to test)\b)"
)

# fmt: off
FORMATS = tuple(Format(*row) for row in (
    # Runner, kind, verdict, cues, pattern.
    ("pytest", "test", COUNTS, "passed|failed|error|skipped|deselected",
        rf"(?:=++ )?<N> {_STATES}(?:, <N> {_STATES}){{0,9}} in \d[\d.]*+ ?s"),
    ("pytest", "test", "empty", "no tests ran|collected 0", r"(?:=++ )?no tests ran|collected 0 items$"),
    ("pytest", "test", "passed", "[100%]", r"(?=[sxX]*+\.)[.sxX]++ ++\[100%\]"),
    ("pytest", "test", "failed", "%]|FAILED ",
        r"[.sxX]*+[FE][.sxXFE]*+ ++\[[ \d]{3}%\]|FAILED \S{1,200}\.py::"),
    ("pytest", "test", "failed", "during collection|loading conftest",
        r"!++ Interrupted: <N> errors? during|ImportError while loading conftest"),
    ("unittest", "test", COUNTS, "Ran ", r"Ran <N> tests? in <…>(?:\n{1,3}(?:OK|FAILED|NO TESTS)<…>)?"),
    ("unittest", "test", "failed", "FAILED (", r"FAILED \((?:failures|errors)="),
    ("tox", "", "failed", "evaluation failed", r"evaluation failed :\("),
    ("jest", "test", COUNTS, "Tests:", r"Tests: ++<N> [a-z]<…>"),
    ("jest", "test", "failed", "Test Suites:", r"Test Suites: ++[1-9]\d*+ failed"),
    ("jest", "test", "empty", "No test",
        r"(?:Error: |✘ |error: )?No test(?:s| files| suite) (?:were )?found"),
    ("vitest", "test", COUNTS, "Tests ", r"Tests ++<N> (?:passed|failed|skipped|todo)<…>"),
    ("vitest", "test", "failed", "Test Files|Errors ", r"(?:Test Files|Errors) ++[1-9]\d*+ (?:failed|error)"),
    ("mocha", "test", COUNTS, " passing", r"<N> passing(?: \(<…>)?$(?:\n<N> (?:pending|failing)$){0,2}"),
    ("mocha", "test", "failed", " failing", r"[1-9]\d*+ failing$"),
    ("bun", "test", COUNTS, " pass\n| fail", r"<N> (?:pass|fail)$(?:\n<N> (?:skip|todo|fail|errors?)$){0,4}"),
    ("node", "test", LABELS, "# pass|ℹ pass|# fail|ℹ fail",
        r"[#ℹ] (?:pass|fail) ++<N>$(?:\n[#ℹ] (?:fail|cancelled|skipped) ++<N>$){0,3}"),
    ("deno", "test", COUNTS, " passed", r"(?:ok|FAILED) \| <N> passed<…>"),
    ("go", "test", "passed", "ok ", r"ok\s++\S++\s++(?:[\d.]++s|\(cached\))(?!<…>\[no tests)"),
    ("go", "test", "failed", "FAIL", r"--- FAIL: <…>|FAIL\s++\S++\s++(?:[\d.]++s|\[\w++ failed\])"),
    ("go", "test", "empty", "[no test", r"(?:ok|\?)\s<…>\[no test"),
    ("go", "test", COUNTS, "DONE ", r"DONE <N> tests?<…>"),
    ("cargo", "test", COUNTS, "test result:", r"test result: \w++\. <N> passed<…>"),
    ("cargo", "test", "empty", "running 0 tests", r"running 0 tests"),
    ("make", "test", "empty", "make: ", r"make: (?:Nothing to be done for .tests?|.tests?. is up to date)"),
    ("nextest", "test", COUNTS, " run: ", r"Summary \[<…>\] [\d/]++ tests? run: <…>"),
    ("rspec", "test", COUNTS, " example", r"<N> examples?, <N> failures?<…>"),
    ("jasmine", "test", COUNTS, " spec", r"<N> specs?, <N> failures?<…>"),
    ("jasmine", "test", "empty", "No specs", r"No specs found"),
    ("minitest", "test", COUNTS, " assertions", r"<N> (?:runs|tests), <N> assertions, <…>"),
    ("mix", "test", COUNTS, " failure", r"(?:<N> (?:doctests?|propert\w++|tests?), ){1,3}<N> failures?<…>"),
    ("mix", "test", "empty", "0 failures|no tests to run", r"0 failures$|There are no tests to run"),
    ("phpunit", "test", COUNTS, "OK (", r"OK \(<N> tests?\b"),
    ("phpunit", "test", LABELS, "Assertions: ", r"Tests: <N>, Assertions: <…>"),
    ("phpunit", "test", "empty", "No tests executed", r"No tests executed"),
    ("maven", "test", LABELS, "Tests run:",
        r"(?:\[\w++\] )?Tests run: <N>, ++Failures(?!<…>Time elapsed)<…>"),
    ("maven", "test", "empty", "Tests are skipped|No tests to run",
        r"\[INFO\] (?:Tests are skipped|No tests to)"),
    ("maven", "build", "passed", "BUILD SUCCESS", r"(?:\[INFO\] )?BUILD SUCCESS"),
    ("maven", "build", "failed", "COMPILATION ERROR", r"\[ERROR\] COMPILATION ERROR"),
    ("maven", "", "failed", "BUILD FAIL", r"(?:\[\w++\] )?BUILD FAIL(?:URE|ED)"),
    ("gradle", "test", COUNTS, " completed, ", r"<N> tests? completed, <…>"),
    ("gradle", "test", "empty", "NO-SOURCE|SKIPPED", r"> Task \S*:test (?:NO-SOURCE|SKIPPED)"),
    ("gradle", "test", "passed", ":test", r"> Task \S*:test(?:\w{0,40}Test)?(?: UP-TO-DATE| FROM-CACHE)?$"),
    ("dotnet", "test", LABELS, "! |Test summary", r"(?:(?:Passed|Failed|Skipped)! ++-|Test summary:) <…>"),
    # In other languages the words differ, but not their order.
    ("dotnet", "test", "passed", "! ", r"[\w ]{1,30}! ++[-–] [^:\n]{1,30}: ++0, [^:\n]{1,30}: ++[1-9]"),
    ("dotnet", "test", "failed", "! ", r"[\w ]{1,30}! ++[-–] [^:\n]{1,30}: ++[1-9]\d*+, [^:\n]{1,30}: "),
    ("dotnet", "test", "empty", "No test ", r"No test (?:is available|matches)"),
    ("dotnet", "build", "passed", "Build succeeded", r"Build succeeded"),
    ("dotnet", "build", "failed", "Build FAILED", r"Build FAILED"),
    ("swift", "test", COUNTS, "Executed ", r"Executed <N> tests?, with <…>"),
    ("swift", "test", "passed", "Test run with|TEST SUCC",
        r"\W{0,3}Test run with [1-9]<…> passed|\*\* TEST SUCC"),
    ("swift", "test", "failed", "Test run with|TEST FAIL",
        r"\W{0,3}Test run with <…> failed|\*\* TEST FAILED"),
    ("swift", "build", "passed", "BUILD SUCCEEDED|Build complete", r"\*\* BUILD SUCCEEDED|Build complete!"),
    ("swift", "build", "failed", "** BUILD FAILED", r"\*\* BUILD FAILED"),
    ("dart", "test", "passed", "All tests passed", r"[\d:]++ \+[1-9]<…>: All tests passed"),
    ("dart", "test", "failed", "Some tests failed", r"[\d:]++ \+<…>: Some tests failed"),
    ("karma", "test", "passed", "SUCCESS", r"<…>Executed [1-9]\d*+ of <…>SUCCESS|TOTAL: [1-9]\d*+ SUCCESS"),
    ("karma", "test", "failed", " FAILED", r"<…>Executed <N> of <N> \(<N> FAILED|TOTAL: <N> FAILED"),
    ("cucumber", "test", COUNTS, " scenario", r"<N> scenarios?(?: \(<…>)?$"),
    ("sbt", "test", LABELS, "Tests: succ|: Total",
        r"(?:\[\w++\] )?(?:Tests: succeeded|\w{6}: Total) <N>, <…>"),
    ("pester", "test", LABELS, "Tests Passed:", r"Tests Passed: <N>, <…>"),
    ("terraform", "test", COUNTS, "Success! |Failure! ", r"(?:Success|Failure)! <N> passed, <…>"),
    ("npm", "test", "empty", "o test", r"(?:Error: )?[Nn]o tests?(?: specified| yet| configured| defined|$)"),
    ("ctest", "test", COUNTS, "% tests passed", r"<N>% tests passed, <…>"),
    ("googletest", "test", "passed", "PASSED  ]", r"\[  PASSED  \] [1-9]"),
    ("googletest", "test", "empty", "PASSED  ]", r"\[  PASSED  \] 0"),
    ("googletest", "test", "failed", "FAILED  ]", r"\[  FAILED  \] <…>"),
    ("prove", "test", "passed", "Result: PASS", r"Result: PASS$"),
    ("prove", "test", "failed", "Result: FAIL", r"Result: FAIL$"),
    ("prove", "test", "empty", "Result: NOTESTS", r"Result: NOTESTS"),
    ("bats", "test", "passed", "ok ", r"ok <N> (?!<…># (?i:skip))"),
    ("bats", "test", "failed", "not ok ", r"not ok <N>(?!<…># TODO)<…>"),
    ("bats", "test", "empty", "1..0|# skip", r"1\.\.0$|ok <N> <…># skip"),
    # Playwright and AVA print these, and so do many scripts.
    (ANY_RUNNER, "test", COUNTS, " passed| failed| skipped|uncaught",
        rf"(?:(?:=++|Results?:|Tests?:|Summary:) )?{_TALLY}(?:(?:, | \| |\n){_TALLY}){{0,5}}"
        r"(?: \(<…>| =++)?$"),
    (ANY_RUNNER, "test", "empty", "o test|o Test|O TEST|0 test|o spec|o example|o scenario|o matching|o unit",
        _NONE_RAN),

    ("tsc", "types", "failed", "error TS", r"(?:<…>[ :])?error TS\d<…>"),
    ("tsc", "types", "passed", "$ ",
        r"\$ (?:bunx |npx )?tsc\b[^&|;\n]{0,80}(?=\n*+(?:\Z|Shell cwd|Done in))"),
    ("mypy", "types", "passed", "Success: no", r"Success: no issues found"),
    ("mypy", "types", "failed", " error", r"Found <N> errors? in <N> files?"),
    ("pyright", "types", "passed", " information", r"0 errors, <N> warnings?, <N> information"),
    ("pyright", "types", "failed", " information", r"[1-9]\d*+ errors?, <N> warnings?, <N> information"),
    ("ruff", "lint", "passed", "All checks passed", r"All checks passed!"),
    ("ruff", "lint", "failed", "Found ", r"Found [1-9]\d*+ errors?(?:\.| \(<N> fixed, [1-9])"),
    ("eslint", "lint", "passed", " problem", r"✖ <N> problems? \(0 errors"),
    ("eslint", "lint", "failed", " problem", r"✖ <N> problems? \([1-9]<…>"),
    ("biome", "lint", "passed", "Checked ", r"Checked <N> files? in <…>$(?!\nFound <N> err)"),
    ("golangci-lint", "lint", "passed", "0 issues", r"0 issues\.$"),
    ("golangci-lint", "lint", "failed", " issues:", r"[1-9]\d*+ issues:$"),
    ("cargo", "build", "passed", "Finished ", r"Finished <…> target\(s\) in"),
    ("cargo", "build", "failed", "error[E|could not compile", r"error(?:\[E\d++\]|: could not compile)<…>"),
    ("go", "build", "failed", ".go:", r"\S{1,200}\.go:<N>:<N>: (?!<…>\(\w++\)$)<…>"),
    ("gcc", "build", "failed", ": error|: fatal error",
        r"\S{1,200}(?::<N>:<N>|\(<N>,<N>\)): (?:fatal )?error(?: (?!TS)[A-Z]++\d++)?: <…>"),
    ("mix", "build", "failed", "Compilation error", r"== Compilation error<…>"),
    ("vite", "build", "passed", "built in |ompiled successfully",
        r"(?:✓ )?(?:built in |Compiled successfully)"),
    ("vite", "build", "failed", "during build|to compile|Type error",
        r"error during build|Failed to compile|Type error: <…>"),
    ("make", "", "failed", ": *** ", r"g?make(?:\[<N>\])?: \*\*\* <…>"),
    ("npm", "", "failed",
        "npm ERR|npm error|ELIFECYCLE|ERR_PNPM|error Command|error: script|ecipe|task failed",
        r"(?:npm (?:ERR!|error)|\W?ELIFECYCLE|\W?ERR_PNPM|error Command failed|error: (?:script \"|[Rr]ecipe)"
        r"|(?:\[<…>\] )?ERROR task failed)<…>"),
    ("gh", "ci", "failed", "\tfail\t", r"<…>\tfail\t"),

    ("pre-commit", BY_NAME, "passed", "..Passed", r"(?P<name>.{1,100}?)(?<!\.)\.{3,}+Passed$"),
    ("pre-commit", BY_NAME, "failed", "..Failed", r"(?P<name>.{1,100}?)(?<!\.)\.{3,}+Failed$"),
    ("lefthook", BY_NAME, "passed", " seconds)| · ",
        r"[✔✓]\ufe0f? ++(?P<name>[a-zA-Z][\w:. -]{0,60}?) ++(?:\([\d.]++ seconds\)|· [\d.]++m?s)$"),
    ("lefthook", BY_NAME, "failed", " seconds)| · ",
        r"[🥊✗] ++(?P<name>[a-zA-Z][\w:. -]{0,60}?) ++(?:\([\d.]++ seconds\)|· [\d.]++m?s)$"),
    ("lint-staged", BY_NAME, "passed", "[COMPLETED] ", r"\[COMPLETED\] (?P<name>[a-z][^—\n]{0,100})$"),
    ("lint-staged", BY_NAME, "failed", "[FAILED] ", r"\[FAILED\] (?P<name>[a-z][^—\n]{0,100})$"),
    (ANY_HOOK, BY_NAME, "passed", "✔|✓|✅",
        rf"[✔✓✅]\ufe0f? (?!<…>{_NOT_RUN}) *+(?P<name>[a-zA-Z][\w:./ -]{{0,60}}+)(?:\(<…>)?$"),
    ("husky", "", "failed", "husky - ", r"husky - [\w-]++ (?:script failed|hook exited)"),
))
# fmt: on
