"""`claude -p` as the judge, with the real client."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.support.client.scripted_api import tool
from tests.support.commands import BEAST, beast
from tests.support.judge import add_turns, answer, judge, with_client

ASK = """if True:
    import sys
    from beast_ledger.models.judge.prompt import SCHEMA
    from beast_ledger.pipelines.core.config import Config
    from beast_ledger.pipelines.llm.budget import cost, price_of, worst_cost
    from beast_ledger.pipelines.llm.claude_cli import ClaudeBackend
    from beast_ledger.pipelines.llm.interface import ModelError, Request
    request = Request("claude-haiku-5-5", "Judge.", "See @private.txt and @~/private.txt", SCHEMA, 1200, None)
    try:
        ClaudeBackend(Config(), float(sys.argv[1])).ask(request)
    except ModelError as error:
        print(error.fault, end="")
        price = price_of(Config(), request.model)
        assert not error.usage or cost(price, error.usage) <= worst_cost(price, request, 4)"""
SLIP = {"content": [tool("StructuredOutput", scope=1)]}
CUT = {
    "content": '{"scope',
    "stop_reason": "max_tokens",
    "usage": {"input_tokens": 4000, "output_tokens": 1200},
}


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
    assert run.requests[0]["output_config"]["effort"] == "low"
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
        ("rate_limit", {"status": 429, "headers": {"retry-after": 600}}),
        ("overloaded", {"status": 529}),
        ("quota", {"status": 400, "message": "Your credit balance is too low."}),
        ("timeout", {"content": "late", "delay": 20}),
        ("refusal", {"content": "No.", "stop_reason": "refusal"}),
        ("truncated", CUT),
        ("malformed", {"content": "Looks fine."}),
        ("malformed", SLIP),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_told_apart_within_the_requests_reserved(tmp_path, fault, turn):
    seconds = "3" if fault == "timeout" else "60"
    run = with_client(tmp_path, [turn | {"repeat": True}], sys.executable, "-c", ASK, seconds)
    assert run.stdout == fault
    assert len(run.requests) <= 4


def test_it_attaches_no_file_and_outlasts_a_busy_service_and_a_slip(tmp_path):
    Path(os.environ["HOME"], "private.txt").write_text("a private file")
    busy = {"status": 429, "headers": {"retry-after": 1}}
    run = with_client(
        tmp_path, [busy, SLIP, [tool("StructuredOutput", **answer())]], sys.executable, "-c", ASK, "60"
    )
    assert (run.stdout, len(run.requests)) == ("", 3)
    assert not any(map(run.reached_model, ("a private file", "cache_control")))
    assert "effort" not in run.requests[0].get("output_config", {})


def test_cut_answers_around_a_slip_stay_within_the_reservation(tmp_path):
    script = [CUT, CUT, CUT, SLIP, CUT | {"repeat": True}]
    run = with_client(tmp_path, script, sys.executable, "-c", ASK, "60")
    assert run.stdout in ("truncated", "malformed")
    assert len(run.requests) < 8


def test_with_no_login_it_says_so(tmp_path):
    assert with_client(tmp_path, [], sys.executable, "-c", ASK, "60", ANTHROPIC_API_KEY="").stdout == "auth"


def test_with_no_client_it_says_so(ledger, projects):
    assert not Path(os.environ["CLAUDE_BIN"]).exists()
    add_turns(projects, 1)
    ledger.configure("judge: {backend: claude}")
    assert "Claude Code was not found" in judge(ledger).problem
