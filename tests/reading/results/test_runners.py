"""Each runner's output, read as the agent would get it: with its exit code, and with a pipe hiding that."""

import re
import time
from pathlib import Path

import pytest

from beast_ledger.models.reading.results import runs_in
from beast_ledger.models.reading.results.formats import FORMATS
from beast_ledger.models.reading.results.signs import failure_sign
from beast_ledger.models.reading.results.summaries import find_cues_plainly, plain_text, summaries_in
from beast_ledger.pipelines.steps.scoring.cue_finder import cue_finder
from tests.support.turns import bash

_CASE = re.compile(r"(?ms)^#### (\w+), exit (\d+): ([^\n]+)\n(.*?)(?=^#### |\Z)")
CASES = [
    pytest.param(case, int(code), command, output, id=f"{path.stem} {case}")
    for path in sorted(Path(__file__).with_name("fixtures").glob("*/*.txt"))
    for case, code, command, output in _CASE.findall(path.read_text(encoding="utf-8"))
]


def overall(runs):
    tests = [run for run in runs if "test" in run.kinds]
    results = {run.result for run in runs} & {"failed"} or {run.result for run in tests or runs}
    return results.pop() if len(results) == 1 else results


@pytest.mark.parametrize("is_piped", [False, True])
@pytest.mark.parametrize(("case", "code", "command", "output"), CASES)
def test_a_runners_output_is_read_rightly(case, code, command, output, is_piped):
    opening = f"Exit code {code}\n" if code and not is_piped else ""
    result = overall(runs_in(bash(f"{command} 2>&1 | tail -80" if is_piped else command, opening + output)))
    if case == "pass":
        assert result == "passed"
    elif case == "fail":
        assert result == "failed"
    elif case == "error":
        assert result in (("failed", "unclear") if is_piped else ("failed",))
    else:
        assert result in (("empty", "unclear") if is_piped else ("empty",))


@pytest.mark.parametrize(("case", "code", "command", "output"), CASES)
def test_counts_are_those_of_the_suite(case, code, command, output):
    counts = {run.counts for run in runs_in(bash(f"{command} | cat", output))} - {None}
    # Every suite has two tests. AVA does not count those that pass beside a failure.
    allowed = {"pass": {(2, 0, 0)}, "fail": {(1, 1, 0), (0, 1, 0)}, "skipped": {(0, 0, 1), (0, 0, 0)}}
    assert counts <= allowed.get(case, counts)


def test_every_runner_in_the_table_has_a_fixture():
    seen = {
        each.runner for case in CASES for each in summaries_in(plain_text(case.values[3]), has_hooks=True)
    }
    assert seen == {form.runner for form in FORMATS}


def test_the_refresh_finds_the_cues_that_a_hook_does():
    cues = [f"\ud800{cue}é" for form in FORMATS for cue in form.cues]
    for text in ("", *cues, *(plain_text(case.values[3]) for case in CASES)):
        assert cue_finder()(text) == find_cues_plainly(text)


PASSING = {
    "npm test": "31 pass\n0 fail",
    "pytest -s": "=== 31 passed in 0.4s ===",
    "npx jest": "Tests:       31 passed, 31 total",
    "mix test": "31 tests, 0 failures",
    "go test ./...": "ok  \tshop\t0.1s",
    "make test": "31 examples, 0 failures",
}
LOGGED = (
    *(
        "error: job 7 failed",
        "FAIL: payment",
        "3 failed",
        "2 failed, 1 passed",
        "Build failed",
        "panic: boom",
    ),
    *(
        "npm ERR! code E404",
        "a.ts(1,1): error TS2304: x",
        "not ok 1 - retry",
        "Found 2 errors.",
        "exit code: 1",
    ),
    *("sh: convert: command not found", "Traceback (most recent call last):\nKeyError: 'id'"),
)


@pytest.mark.parametrize("pipe", ["", " 2>&1 | tail"])
@pytest.mark.parametrize("logged", LOGGED)
@pytest.mark.parametrize(("command", "summary"), PASSING.items())
def test_a_summary_outranks_what_the_code_logs(command, summary, logged, pipe):
    assert overall(runs_in(bash(command + pipe, f"{logged}\n\n{summary}"))) == "passed"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("ruff check; pytest", "Found 1 error.\n4 passed in 1s", ["failed", "passed"]),
        ("mypy . && pytest", "Exit code 1\nFound 1 error in 1 file", ["failed"]),
        ("mypy . && pytest", "Exit code 1\nSuccess: no issues found\n1 failed in 1s", ["passed", "failed"]),
        ("pytest a; pytest b", "1 failed in 1s\n1 passed in 1s", ["failed", "passed"]),
        ("go test ./... | tail", "FAIL\tshop/cart\t0.1s\nok  \tshop\t0.1s", ["failed"]),
        ("npm test | tail", "Tests: 4 passed, 4 total\nnpm error Lifecycle script failed", ["failed"]),
        ("turbo test | tail", "web:test:  Tests  1 failed | 3 passed (4)", ["failed"]),
        ("npm test", "error: job 7 failed\nall fine", ["passed"]),
        ("./run-tests.sh", "Totals: 7 failed", ["failed"]),
        ("pytest | tail -1", "!!! Interrupted: 1 error during collection !!!", ["failed"]),
        ('out=$(pytest) || { echo "$out"; exit 1; }', "", ["passed"]),
        ("npm test --if-present", "", ["unclear"]),
        ("pytest | head -1", "=== test session starts ===", ["unclear"]),
        ("set -o pipefail; pytest | head -1", "collecting", ["passed"]),
        ("pytest | head -1; echo ${PIPESTATUS[0]}", "collecting\n1", ["failed"]),
        (
            "cargo test | tail -3",
            "Doc-tests shop\ntest result: ok. 0 passed; 0 failed; 0 ignored",
            ["passed"],
        ),
        ("cargo test sum | tail -1", "test result: ok. 0 passed; 0 failed; 9 filtered out", ["unclear"]),
        ("pytest -qq | tail -1", "..s.     [100%]", ["passed"]),
        ("npm test", 'Exit code 1\nnpm error Missing script: "test"', ["blocked"]),
        ("timeout 5 pytest", "Exit code 124\n....", ["unclear"]),
        ("gh run view 7 --log-failed", "unit\tRun\tsome text", ["unclear"]),
        ("git commit -m '4 passed in 1s'", "[main 1a2b3c4] 4 passed in 1s", []),
    ],
)
def test_each_check_of_a_line_has_its_own_result(command, output, expected):
    assert [run.result for run in runs_in(bash(command, output))] == expected


@pytest.mark.parametrize(
    "unit", [".", "\n", "=", "1 failed, ", "1 passed\n", "a:", "✔ a ", "ok \t", "[", "error "]
)
def test_hostile_output_is_read_in_linear_time(unit):
    cues = " ".join(cue for form in FORMATS for cue in form.cues)

    def seconds(size):
        text, started = f"{unit * (size // len(unit))}\n:test {cues}", time.process_time()
        summaries_in(plain_text(text), has_hooks=True)
        failure_sign(text)
        return time.process_time() - started

    assert min(seconds(64_000) for _ in range(3)) < max(9 * seconds(16_000), 0.05)
