"""`claude -p` as the judge, with the real client."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.support.commands import BEAST, beast
from tests.support.judge import add_turns, answer, judge, with_client
from tests.support.scripted_api import tool

ASK = """if True:
    import sys
    from beast_ledger.models.judge.prompt import SCHEMA
    from beast_ledger.pipelines.llm.claude_cli import ClaudeBackend
    from beast_ledger.pipelines.llm.interface import ModelError, Request
    try:
        request = Request("claude-haiku-5-5", "Judge.", "{}", SCHEMA, 1200, "low")
        ClaudeBackend(float(sys.argv[1])).ask(request)
    except ModelError as error:
        print(error.fault, end="")"""


def test_it_judges_within_the_daily_cap_and_leaves_no_trace(ledger, projects, tmp_path):
    add_turns(projects, 5)
    secret = tmp_path / "private.txt"
    secret.write_text("a private file")
    for path in projects.iterdir():
        path.write_text(path.read_text().replace("Add a discount.", f"Add a discount. See @{secret} please."))
    settings = {
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {tmp_path}/fired"}]}]}
    }
    (projects.parents[1] / "settings.json").write_text(json.dumps(settings))
    ledger.configure("budget: {claude_calls_per_day: 2}")
    beast("judge", "enable", "--backend", "claude", "--yes")
    transcripts = set(projects.parent.rglob("*.jsonl"))

    script = [{"content": [tool("StructuredOutput", **answer())], "repeat": True}]
    run = with_client(tmp_path, script, *BEAST, "judge", "run")
    assert run.stdout.startswith("Judged 2 turns")
    assert [(body["model"], body["max_tokens"]) for body in run.requests] == [("claude-haiku-5-5", 1200)] * 2
    assert run.reached_model("There are only four reasons.")
    assert not run.reached_model("a private file")
    assert not (tmp_path / "fired").exists()
    assert set(projects.parent.rglob("*.jsonl")) == transcripts
    assert ledger.rows("select count(*), sum(score) from scores where dimension = 'scope'") == [(2, 0)]
    assert with_client(tmp_path, script, *BEAST, "judge", "run").requests == []
    assert ledger.value("select count(*) from turns") == 5


@pytest.mark.parametrize(
    ("fault", "turn"),
    [
        ("auth", {"status": 401}),
        ("rate_limit", {"status": 429}),
        ("overloaded", {"status": 529}),
        ("quota", {"status": 400, "message": "Your credit balance is too low."}),
        ("timeout", {"content": "late", "delay": 20}),
        ("refusal", {"content": "No.", "stop_reason": "refusal"}),
        ("truncated", {"content": '{"scope', "stop_reason": "max_tokens"}),
        ("malformed", {"content": "Looks fine."}),
        ("malformed", {"content": [tool("StructuredOutput", scope=1)]}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_told_apart_within_the_requests_reserved(tmp_path, fault, turn):
    seconds = "3" if fault == "timeout" else "60"
    run = with_client(tmp_path, [turn | {"repeat": True}], sys.executable, "-c", ASK, seconds)
    assert run.stdout == fault
    assert len(run.requests) <= 4


def test_with_no_login_it_says_so(tmp_path):
    assert with_client(tmp_path, [], sys.executable, "-c", ASK, "60", ANTHROPIC_API_KEY="").stdout == "auth"


def test_with_no_client_it_says_so(ledger, projects):
    assert not Path(os.environ["CLAUDE_BIN"]).exists()
    add_turns(projects, 1)
    ledger.configure("judge: {backend: claude}")
    assert "Claude Code was not found" in judge(ledger).problem
