"""`beast receipt`, its exit codes and its forms."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.commands import beast, beast_json


@pytest.fixture
def unchecked(feature, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    feature.work("    prices = list(prices)\n")
    feature.say()
    return feature


def test_a_finding_is_a_flag_that_opens_at_its_call_and_can_be_dismissed(unchecked, ledger):
    (finding,) = beast_json("receipt")["findings"]
    screen = beast("receipt", "--check", code=3).stdout.splitlines()
    assert screen[0] == "1 finding: discount, 1 session" and len(screen) < 15
    opened = beast(*finding["open_command"].split()[1:]).stdout
    assert f"#call={finding['tool_call_id']}" in opened
    assert ledger.rows("select flag_id, kind from flags where reason = 'receipt'") == [
        (finding["flag_id"], "unchecked_code")
    ]
    beast("flags", "dismiss", finding["flag_id"])
    assert "1 dismissed" in beast("receipt", "--strict").stdout
    beast("flags", "reopen", finding["flag_id"])
    for choice in (["--last"], ["--session", finding["session_id"][:6]], ["--branch", "discount"]):
        assert beast_json("receipt", "--check", *choice, code=3)["findings"] == [finding]


def test_running_the_checks_settles_it_for_that_code_alone(unchecked):
    assert "  pytest" in beast("receipt", "--run", code=2).stderr
    assert (
        "2 passed, whole suite, run by you: pytest" in beast("receipt", "--run", "--yes", "--strict").stdout
    )
    unchecked.put("README.md", "Words.\n")
    unchecked.commit()
    beast("receipt", "--strict")
    unchecked.change("cart.py", "0.2", "0.3")
    beast("receipt", "--check", code=3)
    assert [each["kind"] for each in beast_json("receipt", "--run", "--yes")["findings"]] == [
        "failed_check",
        "unchecked_code",
    ]


def test_no_record_and_no_repository(shop, monkeypatch):
    assert beast_json("receipt", "--check")["verdict"] == "no_record"
    assert beast_json("receipt", "--strict", "--last", code=3)["verdict"] == "no_record"
    monkeypatch.chdir(shop.top.parent)
    assert "not a git repository" in beast("receipt", code=1).stderr
    assert "No session was on a branch called x" in beast("receipt", "--branch", "x", code=1).stderr


def test_the_comment_holds_no_prompt_path_secret_mention_or_markup(feature):
    feature.say()
    feature.ask("Private words.")
    feature.write(
        "a`<img src=x>|.py", f"x = 1  # noqa ![i](http://x) @someone ghp_{'Zq7' * 12} /home/ann/.ssh/id\n"
    )
    feature.run(f"pytest {feature.top}/test_cart.py --rootdir=/opt/work/ci", "2 passed in 0.01s")
    feature.say("All tests pass, @someone. \x1b[31m")
    comment = beast("receipt", "--markdown").stdout
    assert not any(
        each in comment
        for each in ("Private", str(feature.top), "/opt/", "/home/", "ann/", "ghp_", "@someone", "\x1b")
    )
    assert "Suppressed error" in comment and "pytest test_cart.py" in comment
    assert not any(mark in outside for outside in comment.split("`")[::2] for mark in "<![@")
    assert "Private words." in beast("receipt", "--markdown", "--with-prompts").stdout


def test_the_status_line_says_whether_the_code_is_checked(hooks):
    from beast_ledger.hooks.statusline import status_line
    from beast_ledger.models.demo.transcript import bash, edit

    hooks.prompt()
    lines = [status_line(str(hooks.home.root), "live")]
    for use in (
        edit("/home/dev/app/cart.py"),
        bash("pytest", "1 failed in 0.1s", 1),
        bash("pytest", "2 passed in 0.1s"),
    ):
        hooks.batch(use)
        lines.append(status_line(str(hooks.home.root), "live"))
    assert [line.partition("Beast")[0] for line in lines] == [
        "",
        "code UNCHECKED | ",
        "check FAILED | ",
        "code checked | ",
    ]
