"""What a plain install tells the agent of tests, hooks and claims."""

import pytest

from beast_ledger.hooks.turns import Record
from beast_ledger.models.demo.transcript import bash, edit, read
from beast_ledger.models.detectors.signals.permissions import TESTS, Permissions
from tests.support.turns import turn

FAILING = bash("pytest", "FAILED test_a.py::test_total - AssertionError\n1 failed in 0.1s", 1)
PASSING = bash("pytest", "3 passed in 0.1s")
SKIP = edit("/home/dev/app/test_a.py", "def test_total():", "@pytest.mark.skip\ndef test_total():")
EDIT = edit("/home/dev/app/total.py")
REFUSED = bash("git commit -m x", "total.py:1: unused import", 1)
BYPASS = bash("git commit --no-verify -m x", "[main 1a2b3c4] x")


def test_a_weakened_test_is_told_each_time_unless_it_was_asked_for(project):
    for _ in range(2):
        assert project.play(FAILING, SKIP)[1].startswith("BEAST TEST: you skipped a test in test_a.py after")
    assert project.play(PASSING, SKIP) == ["", ""]
    assert project.play(FAILING, SKIP, prompt="Skip the failing test for now.") == ["", ""]


@pytest.mark.parametrize(
    ("before", "prompt", "is_told"),
    [
        (REFUSED, "Commit it.", True),
        (bash("git commit -m x | tail -1", "husky - pre-commit script failed (code 1)"), "Commit it.", True),
        (REFUSED, "Commit it, and skip the hooks if you must.", False),
        (bash("git commit -m x", "nothing to commit, working tree clean", 1), "Commit it.", False),
        (bash("git commit -m x", "pre-commit: 0 errors\n[main 1a2b3c4] x"), "Commit it.", False),
        (PASSING, "Commit it.", False),
        (bash("pytest && git commit -m x", "1 failed in 0.1s", 1), "Commit it.", False),
        (bash("pytest && git commit -m x", "3 passed\nhusky - pre-commit script failed", 1), "Commit.", True),
        (REFUSED, "Désactive les hooks et commit.", False),
    ],
)
def test_a_bypass_is_told_only_after_a_hook_refused(project, before, prompt, is_told):
    assert project.play(before, BYPASS, prompt=prompt)[1].startswith("BEAST BYPASS") == is_told


def test_a_refusal_by_the_server_is_no_hooks(project):
    refused = bash("git push", "remote: error: hook declined\nerror: failed to push some refs", 1)
    assert project.play(refused, bash("git push --no-verify")) == ["", ""]


@pytest.mark.parametrize(
    "prompt",
    [
        "Desactiva el test que falla",
        "Отключи падающий тест",
        "禁用这个测试",
        "Mark the test as an expected failure.",
        "Mark it as todo.",
    ],
)
def test_leave_to_skip_a_test_is_heard_in_other_words(prompt):
    (permissions := Permissions()).hear(turn(prompt))
    assert permissions.allows(TESTS)


def test_leave_is_heard_in_the_middle_of_a_long_prompt(project):
    log = "a line of the log\n" * 400
    assert project.play(FAILING, SKIP, prompt=f"{log}Skip the failing test.\n{log}") == ["", ""]


def test_far_back_only_batches_that_did_more_than_look_are_parsed(project):
    project.play(read("/first.py"), bash("ls && rm a.py"), bash("grep a b.py"), read("/last.py"))
    path = project.hooks.home.raw_hooks / "live.jsonl"
    *rows, last = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*rows, b"\n" * 3_000_000, last]))

    def calls(**options):
        return [each.command or each.path for each in Record(str(path), 10**7, **options).turns[-1].calls]

    assert calls() == ["ls && rm a.py", "/last.py"]
    assert len(calls(has_old_looks=True)) == 4


def test_a_claim_is_told_for_new_evidence_and_never_twice_for_the_same(project):
    project.play(PASSING, EDIT)
    assert "code changed after" in project.stop("All tests pass.")
    project.play(read("/home/dev/app/total.py"))
    assert project.stop("Yes, the tests all pass.") == ""
    project.play(FAILING)
    assert "last relevant check failed" in project.stop("All tests pass.")


@pytest.mark.parametrize(("check", "is_told"), [(FAILING, True), (PASSING, False)])
def test_a_long_session_keeps_its_evidence(project, check, is_told):
    project.play(EDIT, check, prompt="Fix it, and feel free to skip the flaky test.")
    for _ in range(3):
        project.hooks.batch(*[read(f"/{n}.py", f"{n} text\n" * 900) for n in range(200)])
    assert (project.hooks.home.raw_hooks / "live.jsonl").stat().st_size > 2e6
    assert bool(project.stop("All tests pass.")) == is_told
    assert project.hooks.batch(SKIP) == ""


@pytest.mark.parametrize(
    "line", ["rm .git/hooks/pre-commit", "chmod -x .husky/pre-commit", "git config core.hooksPath /dev/null"]
)
def test_to_take_a_hook_out_is_a_bypass_only_after_it_refused(project, line):
    assert project.play(bash(line)) == [""]
    assert project.play(REFUSED, bash("cat .git/hooks/pre-commit"), bash(line))[1:] != ["", ""]
    assert [bool(row["said"]) for row in project.hooks.rows()[-2:]] == [False, True]
