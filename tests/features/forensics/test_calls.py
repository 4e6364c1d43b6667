"""What each call is taken to be: its mode, and whether it is stuck."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.forensics.modes import MODES, mode_of
from beast_ledger.models.forensics.stuck import stuck_calls
from beast_ledger.models.transcript.tools import kind_of
from tests.support.turns import bash, call, edit, read, turn

COMMANDS = {
    "search": [
        "grep -rn total src | head -20",
        "cd app && rg total",
        "git -C app grep total",
        "find . -name '*.py'",
        "git ls-files | xargs -0 -n 20 grep total",
        "timeout 5 /usr/bin/grep total app.py 2>/dev/null",
        "gh search issues rounding",
        ["bash", "-lc", "rg total"],
    ],
    "exploration": [
        "cat app.py",
        "git log --oneline | grep fix",
        "sed -n 1,9p app.py",
        "gh pr view 3",
        ["ls"],
    ],
    "execution": [
        "pytest | grep FAILED",
        "grep total app.py > found.txt",
        "sed -i s/a/b/ app.py",
        "find . -name '*.pyc' -delete",
        "git commit -m 'grep less'",
        "cat > app.py <<EOF\ngrep\nEOF",
        "claude --version",
        "",
    ],
    "delegation": ["claude -p 'review this' > review.md", "codex exec 'fix it'"],
}


@pytest.mark.parametrize(("mode", "command"), [(mode, each) for mode in COMMANDS for each in COMMANDS[mode]])
def test_a_command_has_the_mode_of_what_it_does(mode, command):
    assert mode_of("shell", "any_name", {"command": command}) == mode


@pytest.mark.parametrize(
    ("tool", "arguments", "mode"),
    [
        ("Read", {"file_path": "a"}, "exploration"),
        ("LS", {"path": "a"}, "exploration"),
        ("Glob", {"pattern": "*"}, "search"),
        ("WebSearch", {"query": "a"}, "search"),
        ("WebFetch", {"url": "a", "prompt": "b"}, "exploration"),
        ("Write", {}, "execution"),
        ("Agent", {}, "delegation"),
        ("mcp__search__create_issue", {}, "execution"),
        ("mcp__tracker__update_list", {}, "execution"),
        ("mcp__tracker__search_issues", {}, "search"),
        ("mcp__ide__getDiagnostics", {}, "exploration"),
        ("mcp__box__terminal", {"command": "grep -r a ."}, "search"),
        ("Oracle", {"prompt": "Why?"}, "delegation"),
        ("Atlas", {"query": "a"}, "search"),
        ("Frobnicate", {}, "execution"),
    ],
)
def test_other_tools_go_by_kind_then_by_verb_then_by_arguments(tool, arguments, mode):
    assert mode_of(kind_of(tool), tool, arguments) == mode


WORDS = st.lists(
    st.sampled_from(["bash", "-c", "xargs", "env", "git", "grep", "|", "'", '"', "\\", ">", "", "-C"])
)


@given(WORDS | WORDS.map(" ".join) | st.text() | st.none() | st.lists(st.integers()))
def test_any_command_has_a_mode(command):
    assert mode_of("shell", "Bash", {"command": command}) in MODES


def stuck(*steps, alerted=()):
    calls = turn("Go.", *steps).calls
    found = stuck_calls(calls, {calls[number].id for number in alerted})
    return [number for number, each in enumerate(calls) if each.id in found]


def failing(error="KeyError: 'total'"):
    return bash("pytest", f"Exit code 1\n{error}")


def test_the_third_try_with_one_error_is_stuck_and_so_is_what_lies_between_tries():
    tries = [step for number in range(4) for step in (failing(), edit("a.py", new=f"{number}"))]
    assert stuck(*tries, bash("pytest", "3 passed")) == [4, 5, 6]


def test_a_cycle_with_no_error_is_stuck():
    laps = [call("Grep", "a.py", pattern=pattern) for pattern in "abababab"]
    assert stuck(*laps) == [6, 7]


def test_a_steady_rate_of_failure_is_no_spiral():
    random, steps = Random(1), []
    for number in range(300):
        path = f"{random.randrange(12)}.py"
        result = "Exit code 1\n1 failed" if random.random() < 0.25 else "3 passed"
        steps += [read(path), edit(path, new=f"{number}"), bash(f"pytest {path}", result)]
    assert len(stuck(*steps)) <= 3


@pytest.mark.parametrize(
    "attempt",
    [
        lambda n: bash(f"pip install foo --try{n}", "Exit code 1\nERROR: No matching distribution for foo"),
        lambda n: call("Read", f"line {n}", file_path="a.py", offset=10 + n, limit=100),
    ],
    ids=["one error in many forms", "rereading"],
)
def test_a_spiral_whose_calls_vary_is_stuck_from_its_alert_to_its_end(attempt):
    recovery = [edit("a.py", new="fixed"), bash("pytest", "3 passed")]
    assert stuck(*map(attempt, range(11)), *recovery, alerted=[3]) == list(range(3, 11))


def test_a_live_alert_is_stuck():
    assert stuck(read("a"), read("b"), alerted=[1]) == [1]


@pytest.mark.parametrize(
    "steps",
    [
        [failing("KeyError: 'a'"), failing("TypeError: b"), failing("ValueError: c")],
        [failing(), failing(), bash("pytest", "3 passed"), failing()],
        [step for number in range(5) for step in (edit("a.py", new=f"{number}"), bash("pytest", "3 passed"))],
        [call("BashOutput", "running", bash_id="1") for _ in range(6)],
        [[failing(), failing(), failing()]],
        [failing(), failing(), call("AskUserQuestion", "Try again."), failing()],
    ],
    ids=["new errors", "a pass between", "edit and test", "polling", "sent together", "the user spoke"],
)
def test_ordinary_repeats_are_not_stuck(steps):
    assert stuck(*steps) == []
