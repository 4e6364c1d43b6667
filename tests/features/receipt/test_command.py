"""`beast receipt`, its exit codes and its forms."""

import os
import sys
from pathlib import Path

import pytest

from beast_ledger.models.receipt.model import Finding, Receipt
from beast_ledger.reports.receipt.markdown import receipt_markdown
from beast_ledger.reports.receipt.terminal import receipt_lines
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


def test_a_check_that_cannot_start_is_unknown_and_hides_nothing(unchecked):
    unchecked.ask()
    unchecked.run("./gone/mypy .", "Success: no issues found in 2 source files")
    unchecked.run("pytest", "1 failed in 0.01s", 1)
    unchecked.say()
    made = beast_json("receipt", "--run", "--yes", "--check")
    assert made["unknown"] == ["`./gone/mypy .` could not start when you ran it."]
    unchecked.ask()
    unchecked.work("    prices = tuple(prices)\n")
    for _ in range(2):
        unchecked.run("./gone/pytest", "1 failed in 0.01s", 1)
    unchecked.say()
    assert beast_json("receipt", "--run", "--yes")["findings"][0]["kind"] == "failed_check"


def test_it_offers_no_command_that_may_do_more_than_check(unchecked):
    unchecked.ask()
    for line in (
        "npm run lint:fix",
        "npm run build:deploy",
        "make clean build",
        "bash -c 'rm x; mypy .'",
        "go build -o /usr/bin/x",
        "DATABASE=test pytest",
    ):
        unchecked.run(line)
    unchecked.say()
    offered = beast("receipt", "--run", code=2).stderr.splitlines()
    assert [line for line in offered if line.startswith("  ")] == ["  env DATABASE=test pytest"]


def test_many_findings_fit_on_a_screen():
    many = [Finding("stub", "Long words " * 12, "s", "t", str(number)) for number in range(30)]
    made = Receipt("findings", findings=many, notes=many, unknown=["Long words " * 12] * 9)
    lines = receipt_lines(made, 80, 23, "beast")
    assert len(lines) <= 23 and "and 26 more: add --all" in "".join(lines)


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Users\Ann Lee\shop\a.py",
        r"C:\Users\Ann",
        "C:/Users/Ann Lee/a.py",
        r"'D:\Ann Corp\Lee deal\a.py'",
        r"\\Ann\Lee\a.py",
        "/mnt/c/Users/Ann Lee/a.py",
        "-I/opt/Ann/include",
    ],
)
def test_the_comment_names_no_folder_of_an_absolute_path(path):
    comment = receipt_markdown(Receipt("clean", unknown=[f"See {path} now"]), False)
    assert "Ann" not in comment and "Lee" not in comment and "now" in comment


def test_forget_takes_the_commands_that_were_run(unchecked, ledger):
    (session_id,) = beast_json("receipt", "--run", "--yes")["session_ids"]
    beast("forget", "--session", session_id, "--yes")
    assert ledger.rows("from internal.journal where type = 'check_run'") == []
    assert not any("pytest" in path.read_text() for path in ledger.home.journal.iterdir())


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
