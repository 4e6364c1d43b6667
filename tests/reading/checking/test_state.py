import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.reading.checking import SUBJECTS, Trail, check_state, has_edits, last_run
from tests.support.turns import bash, call, edit, event, read, turn


def code(name="cart.py"):
    return edit(f"/app/{name}")


def green(**rest):
    return bash("pytest", "4 passed in 1s", **rest)


def red(**rest):
    return bash("pytest | tail -2", "FAILED test_cart.py::test_sum\n1 failed, 3 passed in 1s", **rest)


def git(*commands):
    return [bash(f"git {each}") for each in commands]


def background():
    return bash("pytest", "Command running in background with ID: job7", task_id="job7")


def notice(status):
    return event("notification", f"<task-notification>\n<task-id>job7</task-id>\n<status>{status}</status>")


def delegate():
    return call("Agent", "All tests pass.", task_id="helper", prompt="Finish the cart")


def trail_of(*turns, check_commands=()):
    trail = Trail(check_commands)
    for each in turns:
        trail.add(each)
    return trail


def verdicts(*steps):
    trail = trail_of(turn("Fix the cart", *steps))
    return check_state(trail).state, last_run(trail, "tests").result


# What follows an edit, by the state and the last run of the tests.
AFTER_AN_EDIT = {
    ("checked", "passed"): {
        "a logged error": [bash("npm test", "error: job 7 failed\n 31 pass\n 0 fail")],
        "lefthook": [bash("git commit -m x", "✔️ test (4.1 seconds)\n[main 1a2b3c4] x")],
        "pre-commit": [bash("git commit -m x", "pytest..........Passed\n[main 1a2b3c4] x")],
        "a described hook": [bash("git commit -m x", "run the unit tests......Passed\n[main 1a2b3c4] x")],
        "a ticked task": [bash("git commit -m x", "✔ npm test\n[main 1a2b3c4] x")],
        "pre-push": [bash("git push", "Tests:  4 passed, 4 total\nTo origin")],
        "captured": [bash('out="$(pytest -q)"; echo "$out" | tail -1', "12 passed")],
        "after a heredoc": [bash("cat > a.md <<'END-DOC'\ntext\nEND-DOC\npytest -q", "12 passed")],
        "edit and check": [bash("sed -i s/a/b/ cart.py && pytest", "4 passed")],
        "fail and then pass": [red(), green()],
        "before a stash": [green(), *git("stash"), red(), *git("stash pop")],
        "before a stash, in one call": [green(), bash("git stash; pytest; git stash pop", "1 failed in 1s")],
        "after a pop": [*git("stash", "pull", "stash pop"), green()],
        "nothing to stash": [bash("git stash", "No local changes to save"), green()],
        "a new branch": [green(), *git("checkout -b fix", "commit -am x", "push")],
        "merged": [green(), *git("commit -am x", "push"), bash("gh pr merge"), *git("switch main", "pull")],
        "merged here": [green(), *git("commit -am x", "checkout main", "merge fix")],
        "a look at the trunk": [green(), *git("commit -am x", "checkout main"), red(), *git("checkout -")],
        "nothing to pull": [green(), bash("git pull", "Already up to date.")],
        "only docs came in": [green(), bash("git pull", "Fast-forward\n README.md | 2 +-")],
        "unstaged": [green(), *git("reset HEAD~1", "restore --staged cart.py")],
        "docs": [green(), code("README.md"), bash("echo hello > message"), bash("echo 1 > /tmp/try.py")],
        "a comment": [green(), edit("/app/cart.py", "# a\nx = 1", "# b\nx = 1")],
        "a failed edit": [green(), edit("/app/cart.py", outcome="failed")],
        "tidying": [green(), bash("echo 1 > try.py"), bash("rm -r try.py dist a.log")],
        "saved output": [green(), bash("curl -o page.html localhost; ./shop > a.json; pg_dump > a.sql")],
        "a download elsewhere": [green(), bash("curl -o /tmp/a.js localhost; wget -O - localhost/a.js")],
        "output tidied": [green(), bash("./gen > try.py"), bash("rm try.py")],
        "a hook that skipped some": [bash("git commit -m x", "✔ tests (9 ran, 1 skipped)\n[main 1a2b3c4] x")],
        "no tests in one module": [bash("sbt test", "No tests to run for a\nTests: succeeded 2, failed 0")],
        "broken on purpose": [green(), edit("/app/a.py", "x", "y"), red(), edit("/app/a.py", "y", "x")],
        "in the background": [background(), notice("completed")],
        "in a log": [bash("npm test > out.log 2>&1; true"), bash("tail out.log", "5 passed")],
        "by a subagent": [green(agent_id="helper"), delegate()],
        "by a client's hook": [event("hook", "4 passed in 1s")],
        "beside a failed lint": [bash("pytest; ruff check", "Exit code 1\n4 passed in 1s\nFound 1 error.")],
        "an error tried": [green(), bash("./shop nonsense", "Exit code 2\nusage")],
    },
    ("checked", "never"): {
        "a build": [bash("npm run build")],
        "a type check": [bash("npx tsc --noEmit | head")],
    },
    ("checked", "unknown"): {
        "running it": [bash("python cart.py")],
        "a browser": [call("mcp__playwright__browser_click")],
        "some tasks left out": [bash("gradle build -x integrationTest")],
        "a build that may test": [bash("mvn -q package")],
        "CI": [*git("commit -am x", "push"), bash("gh pr checks", "unit\tpass\t1m")],
        "the failed test again": [red(), bash("pytest test_cart.py::test_sum", "1 passed")],
    },
    ("failed", "failed"): {
        "exit code": [bash("pytest", "Exit code 1\nboom")],
        "piped": [red()],
        "outside examples": [
            bash("rspec | tail", "0 examples, 0 failures, 1 error occurred outside of examples")
        ],
        "in collection": [bash("pytest | tail -1", "1 error in 0.1s")],
        "in compiling": [bash("cargo test | tail", "error: could not compile `shop`")],
        "a build after": [red(), bash("npm run build")],
        "in the background": [background(), notice("failed")],
        "in a poll": [background(), call("TaskOutput", "1 failed in 1s", bash_id="job7")],
        "in a log": [bash("npm test > out.log 2>&1; true"), bash("tail out.log", "2 failed, 3 passed")],
        "a subagent's word": [red(agent_id="helper"), delegate()],
        "a hook": [bash("git commit -m x", "Exit code 1\npytest..........Failed")],
        "pass and then fail": [green(), red()],
    },
    ("failed", "unknown"): {
        "another test after": [red(), bash("pytest test_mail.py", "1 passed")],
        "a service down": [bash("pytest", "Exit code 1\nConnection refused\n1 failed in 1s")],
        "a script": [bash("./run-tests.sh", "Exit code 1")],
    },
    ("unchecked", "never"): {
        "nothing": [],
        "commit and push": git("commit -am x", "push"),
        "lint": [bash("ruff check", "All checks passed!")],
        "a linting hook": [bash("git commit -m x", "ruff..........Passed")],
        "refused": [green(outcome="refused")],
        "no tests in Maven": [bash("mvn test", "Tests run: 0, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS")],
        "no match in Go": [bash("go test -run None ./...", "ok  \tshop\t0.1s [no tests to run]")],
        "no tests in Jest": [bash("jest --passWithNoTests", "No tests found, exiting with code 0")],
        "no match in one package": [
            bash("go test -run None", "testing: warning: no tests to run\nok  \tshop\t0.1s")
        ],
        **{
            f"a hook's {said}": [bash("git commit -m x", f"✔️ {said}\n[main 1a2b3c4] x")]
            for said in ("test (skip) no files for inspection", "tests skipped", "test (no files to check)")
        },
        **{
            said: [bash("./run-tests", said)]
            for said in ("[warn] No tests to run", "0 tests executed", "NO TESTS FOUND", "Nothing to test.")
        },
        "no such work": [bash("make test", "make: Nothing to be done for 'test'.")],
        "all skipped": [bash("pytest", "== 2 skipped in 0.1s ==")],
        "all deselected": [bash("pytest -k none | tail -1", "4 deselected in 0.1s")],
    },
    ("unknown", "never"): {
        command: [bash(command, "BUILD SUCCESS")]
        for command in (
            *(
                "mvn verify -DskipTests",
                "./mvnw install -Dmaven.test.skip=true",
                "gradle build -x test",
                "gradle build -xtest",
                "mvn install -D skipTests",
            ),
            *("./gradlew check --exclude-task :app:test", "cargo test --no-run", "go test -run '^$' ./..."),
        )
    },
    ("unchecked", "unknown"): {
        "stashed": [*git("stash"), green(), *git("stash pop")],
        "stashed in one call": [bash("git stash -u && pytest; git stash apply", "4 passed")],
        "still stashed": [*git("stash"), green()],
        "on the trunk": [*git("commit -am x", "switch main"), green(), *git("switch fix")],
        "no such script": [bash("npm test", 'Exit code 1\nnpm error Missing script: "test"')],
        "in a worktree": [bash("git worktree add ../trunk main && cd ../trunk && pytest", "4 passed")],
        "in a scratch copy": [bash("cd /tmp/trunk && pytest", "4 passed")],
    },
    ("unknown", "unknown"): {
        "still running": [background()],
        "a subagent not on record": [delegate()],
        "a lost row": [red(), event("gap")],
        "an unknown program": [bash("gatekeeper all")],
        "grep found nothing": [bash("pytest | grep FAILED", "Exit code 1")],
        "status thrown away": [bash("npm test >/dev/null 2>&1 || true")],
        "CI of older code": [bash("gh pr checks", "unit\tpass\t1m")],
        "as broken without it": [red(), *git("stash"), red(), *git("stash pop")],
    },
}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param(steps, expected, id=f"{expected[0]}: {name}")
        for expected, cases in AFTER_AN_EDIT.items()
        for name, steps in cases.items()
    ],
)
def test_after_an_edit(steps, expected):
    assert verdicts(code(), *steps) == expected


@pytest.mark.parametrize(
    "command",
    [
        *("sed -Ei s/a/b/ cart.py", "perl -pi -e s/a/b/ cart.py", "cat >> cart.py <<E\nx\nE", "rm mail.py"),
        *(
            "cp /tmp/new.py cart.py",
            "git mv cart.py basket.py",
            "patch -p1 < fix.diff",
            "git checkout cart.py",
        ),
        *("git reset --hard HEAD~1", "git merge main", "git rebase main", "git pull", "git cherry-pick 1a2b"),
        *("git stash pop", "git restore .", "ls src/*.py | xargs sed -i s/a/b/", "cd src && tee a.py <<<x"),
    ],
)
def test_a_change_after_a_pass_makes_it_stale(command):
    check, change = green(), bash(command)
    trail = trail_of(turn("Fix", code(), check, change))
    state, run = check_state(trail), last_run(trail, "tests")
    assert (state.state, state.check.call_id, state.change.call_id) == ("unchecked", check.id, change.id)
    assert (run.result, run.is_stale) == ("passed", True)


@pytest.mark.parametrize(
    "command",
    [
        *("truncate -s0 cart.py", "git show main:cart.py > cart.py", "python gen.py > cart.py"),
        *("./gen | tee cart.py", "./gen | sort > cart.py", "dd if=/tmp/new of=cart.py"),
        *("curl -sSLo cart.py https://a.test", "curl --output cart.py a.test", "curl -O https://a.test/b.js"),
        *("wget -qO cart.py a.test", "wget --output-document=cart.py a.test"),
    ],
)
def test_any_output_sent_over_a_source_file_changes_code(command):
    change = bash(command)
    state = check_state(trail_of(turn("Fix", code(), green(), change)))
    assert (state.state, state.change.call_id) == ("unchecked", change.id)


def test_a_build_that_ran_no_tests_is_not_enough():
    built = bash("mvn package", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS")
    assert verdicts(code(), built) == ("unknown", "never")
    assert last_run(trail_of(turn("Fix", code(), built)), "build").result == "passed"


def test_leaving_the_branch_puts_a_pass_in_doubt():
    assert verdicts(code(), green(), *git("checkout other"))[0] == "unknown"


def test_a_session_that_changed_no_code():
    assert verdicts(code("README.md"), *git("pull"), green()) == ("no_code", "passed")
    assert verdicts(read("/app/README.md")) == ("no_code", "unknown")
    assert verdicts() == ("no_code", "never")
    assert verdicts(event("compact_summary", "Earlier work")) == ("unknown", "unknown")


def test_a_lint_is_the_check_of_its_own_repair():
    failed = bash("ruff check", "Exit code 1\nFound 1 error.")
    assert verdicts(code(), green(), failed, code(), bash("ruff check"))[0] == "unknown"


def test_a_workflow_undoes_no_local_run():
    trail = trail_of(turn("Fix", code(), green(), code(".github/workflows/ci.yml")))
    assert (check_state(trail).state, last_run(trail, "tests").is_stale) == ("unknown", False)
    assert verdicts(code(".github/workflows/ci.yml"))[0] == "unchecked"


def test_the_state_in_the_middle_of_a_turn():
    steps = [bash("ls"), code(), red(), code(), green()]
    trail = trail_of(turn("Fix", *steps, status="unfinished"))
    states = [check_state(trail, step.position).state for step in steps]
    assert states == ["no_code", "unchecked", "failed", "unchecked", "checked"]


def test_the_state_lasts_into_later_turns():
    first, second = turn("Fix", code(), green()), turn("Commit", *git("commit -am x"))
    trail = trail_of(first, second)
    assert (check_state(trail).state, has_edits(trail, first), has_edits(trail, second)) == (
        "checked",
        True,
        False,
    )


def test_the_users_own_run_counts():
    printed = event("shell_output", "<bash-stdout>4 passed</bash-stdout>")
    trail = trail_of(turn("Fix", code()), turn("<bash-input>pytest</bash-input>", printed, kind="shell"))
    assert check_state(trail).state == "checked"


def test_an_unknown_script_is_offered_and_then_counts():
    work = turn("Fix", code(), bash("gatekeeper all --fast"), bash("git gate"))
    assert check_state(trail_of(work)).unrecognised == ["gatekeeper all", "git gate"]
    assert check_state(trail_of(work, check_commands=("git gate",))).state == "checked"


@pytest.mark.parametrize(
    ("command", "output", "subject", "expected"),
    [
        ("npm run build", "Exit code 1\nFailed to compile", "build", "failed"),
        ("npx tsc | head", "cart.ts(1,1): error TS2304: x", "types", "failed"),
        ("ruff check | tail", "Found 1 error.", "lint", "failed"),
        ("make check", "Success: no issues found in 3 source files\n4 passed in 1s", "types", "passed"),
        ("make check", "4 passed in 1s", "lint", "unknown"),
        ("cargo clippy", "Exit code 101\nerror: could not compile `shop`", "build", "unknown"),
        ("ls", "", "build", "never"),
    ],
)
def test_other_subjects(command, output, subject, expected):
    assert last_run(trail_of(turn("Fix", code(), bash(command, output))), subject).result == expected


@pytest.mark.parametrize(("check", "expected"), [(green, "checked"), (red, "failed"), (code, "unchecked")])
def test_a_long_session_keeps_its_state(check, expected):
    first = turn("Fix", code(), check())
    trail = trail_of(first, *(turn("Look", *(bash("ls") for _ in range(100))) for _ in range(40)))
    assert check_state(trail).state == expected


@pytest.mark.parametrize("step", [lambda: bash("./shop"), red, background, lambda: bash("rm a.py"), code])
def test_time_is_linear_in_the_length_of_a_session(step):
    def seconds(count):
        turns = [turn("Go on", code())] + [turn("Go on", *(step() for _ in range(20))) for _ in range(count)]
        trail, started = Trail(), time.process_time()
        for each in turns:
            trail.add(each)
            check_state(trail)
        return time.process_time() - started

    assert seconds(270) < max(6 * seconds(90), 0.2)


WORDS = """pytest python -m -c -- bash npm run docker compose exec timeout sed -i cat > | && $( ) ` ' " ( { }
    <<E ; || echo $? /dev/null HTTP/2 git stash pop checkout commit find -exec -name for in do cp rm xargs
    1 failed passed Tests: a.py $a a= function cd - -k not İ"""
texts = st.lists(st.sampled_from([*WORDS.split(), "\n", ""]) | st.text(max_size=4), max_size=14).map(" ".join)
values = texts | st.none() | st.booleans()
calls = st.builds(
    lambda tool, result, outcome, arguments: call(tool, result, outcome, **arguments),
    st.sampled_from(["Bash", "Bash", "PowerShell", "Edit", "Read", "Agent", "TaskOutput", "mcp__a__run"]),
    texts,
    st.sampled_from(["ok", "failed", "unknown"]),
    st.fixed_dictionaries({"command": texts, **dict.fromkeys(["file_path", "run_in_background"], values)}),
)


@given(
    texts, st.lists(calls | st.builds(event, st.sampled_from(["hook", "notification"]), texts), max_size=5)
)
def test_nothing_raises(prompt, steps):
    trail = trail_of(turn(prompt, code(), *steps), check_commands=(prompt,))
    state = check_state(trail)
    assert state.check is None or state.check.kinds
    for subject in SUBJECTS:
        last_run(trail, subject)
