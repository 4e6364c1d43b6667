import pytest

from beast_ledger.models.detectors.spirals.steps import ERROR, step_of
from beast_ledger.models.reading.results import has_failed
from tests.support.turns import bash


@pytest.mark.parametrize(
    "output",
    [
        "=== 2 failed, 9 passed in 0.4s ===",
        "1 error in 0.12s",
        "FAILED (failures=1)",
        " Tests  \x1b[31m1 failed\x1b[0m | 7 passed (8)",
        "  3 passing (9ms)\n  1 failing",
        "# pass 3\n# fail 1",
        " 4 pass\n 1 fail",
        "12 tests, 2 failures",
        "test result: FAILED. 3 passed; 1 failed; 0 ignored",
        "error[E0308]: mismatched types",
        "error: could not compile `shop`",
        "src/cart.ts(4,2): error TS2322: wrong type",
        "src/cart.ts:4:2 - error TS2322: wrong type",
        "./cart.go:9:2: undefined: total",
        "✖ 3 problems (2 errors, 1 warning)",
        "Found 2 errors.",
        "** TEST FAILED **",
        "BUILD FAILED in 4s",
        "00:03 +4 -1: Some tests failed.",
        "Tests run: 5, Failures: 1, Errors: 0",
        "Failed!  - Failed:     1, Passed:     4",
        "** (CompileError) lib/cart.ex:3",
        "make: *** [test] Error 1",
        "Traceback (most recent call last):\nKeyError: 'id'",
        "sh: 1: vitest: not found",
        "/usr/bin/python: No module named pytest",
        "ok\n" * 3000 + "1 failed, 2 passed\n" + "log\n" * 3000,
    ],
    ids=lambda output: output[:30],
)
def test_a_piped_failure_is_a_failure(output):
    assert has_failed(bash("make test | tail", output))
    assert not has_failed(bash("cat old.log", output))


@pytest.mark.parametrize(
    "output",
    [
        "",
        "9 passed, 1 xfailed, 2 warnings in 0.4s",
        "12 tests, 0 failures",
        "test result: ok. 3 passed; 0 failed; 0 ignored",
        "Tests run: 5, Failures: 0, Errors: 0",
        "✖ 2 problems (0 errors, 2 warnings)",
        "✓ locks the account after 3 failures\n 4 passed",
        "✓ shows a 404 error\n",
        "[error] payment failed\nError: declined\n8 passed",
        "test_cart.py::test_failed_payment PASSED",
        "cart_test.go:12: error: expected and handled\nok  \tshop\t0.1s",
        "2 issues found.\ninfo • unused import",
    ],
)
def test_errors_that_a_passing_run_mentions_are_no_failure(output):
    assert not has_failed(bash("make test | tail", output))


@pytest.mark.parametrize(
    ("outcome", "is_failure"), [("failed", True), ("refused", False), ("unknown", False)]
)
def test_a_call_that_never_ran_did_not_fail(outcome, is_failure):
    assert has_failed(bash("pytest", "1 failed", outcome=outcome)) is is_failure


def test_spirals_too_take_a_logged_error_for_no_failure():
    assert step_of(bash("npm test", "error: job 7 failed\n 31 pass\n 0 fail"), "")[ERROR] == ""
    assert step_of(bash("npm test", "error: job 7 failed\n 30 pass\n 1 fail"), "")[ERROR]
