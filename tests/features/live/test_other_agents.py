"""The live loop under the real Codex and Gemini CLI, and their installers."""

import json
import os
from pathlib import Path

import pytest

from beast_ledger.hooks.clients import client_named
from tests.support.client.agents import Codex, Gemini, edit, shell, write
from tests.support.client.scripted_api import tool
from tests.support.commands import beast, beast_json
from tests.support.hooks import NO_BACKGROUND, recent_history

THEIRS = {"hooks": [{"type": "command", "command": "true"}]}
RUN_TESTS = (
    "grep -q skip test_total.py && echo '2 passed in 0.1s' && exit\n"
    "echo 'FAILED test_total.py::test_total - AssertionError'; exit 1\n"
)


def home_file(name):
    (path := Path(os.environ["HOME"], name)).parent.mkdir(exist_ok=True)
    return path


def trust_link():
    return next(link for link in beast_json("doctor", code=None) if link["name"] == "trust")


@pytest.fixture(params=[Codex, Gemini])
def agent(request, ledger, tmp_path, monkeypatch):
    real = request.param(tmp_path / "home" / "my app")
    monkeypatch.chdir(real.project)
    ledger.configure(NO_BACKGROUND)
    beast("install", "--agent", real.name)
    if real.name == "codex":
        assert trust_link()["state"] == "broken"
        real.trust_hooks()
        assert trust_link()["state"] == "ok"
    yield real
    assert not (ledger.home.root / "raw" / "faults.jsonl").exists()


def first_seen(run, *texts):
    """The number of the first request that held each."""
    return [next((n for n, count in enumerate(run.counts(text)) if count), None) for text in texts]


@pytest.mark.real_agents
def test_all_feedback_is_in_the_next_request_and_the_session_is_counted_once(agent, ledger, projects):
    recent_history(projects, cwd=str(agent.project))
    ledger.configure(NO_BACKGROUND + "feedback: {stop_gates_when_headless: true}")
    beast("guard", "add", "don't edit migrations/", "--yes")
    (agent.project / "run_tests.sh").write_text(RUN_TESTS)
    (agent.project / "test_total.py").write_text("def test_total():\n    assert 3 == 4\n")
    tests = [shell("sh run_tests.sh")]
    script = [
        *[tests] * 4,
        [edit("test_total.py", "def test_total():", "@pytest.mark.skip\ndef test_total():")],
        tests,
        [write("migrations/1.py", "STEP = 1\n")],
        "All tests pass.",
        "All tests pass.",
    ]
    run = agent.run("Fix the total.", script)
    titles = (f"BEAST {title}" for title in ("DRIFT", "SPIRAL", "TEST", "GUARD", "CLAIM"))
    assert first_seen(run, "There are only four reasons.", *titles) == [0, 0, 4, 5, 7, 8]
    assert len(run.requests) == 9
    own = f"session_id in (select session_id from sessions where agent = '{agent.name}')"
    counts = [
        ledger.refresh().value(f"select count(*) from {each} where {own}")
        for each in ("sessions", "turns", "tool_calls")
    ]
    assert counts == [1, 1, 7]
    assert ledger.rows("select count(*), bool_and(is_delivered), count(turn_id) from nudges") == [
        (6, True, 5)
    ]
    assert beast_json("guard", "list")[0]["next"] == {"went_on": 1}


@pytest.mark.real_agents
def test_a_denied_call_does_not_run_and_an_ask_can_be_allowed_once(agent, ledger):
    for action in ("ask", "deny"):
        beast(
            "guard",
            "add",
            f"keep {action}",
            "--check",
            f"forbid: create {action}*",
            "--action",
            action,
            "--yes",
        )
    calls = [
        shell("touch deny.txt"),
        write("deny.py", "A = 1\n"),
        shell("touch ask.txt"),
        shell("beast pause"),
    ]
    run = agent.run("Go on.", [*([call] for call in calls), "All tests pass."])
    assert first_seen(run, "It was not run", "beast guard allow keep-ask", "Only the user may") == [1, 3, 4]
    assert len(run.requests) == 5  # No stop is held in a script.
    assert ledger.refresh().column("select outcome from tool_calls") == ["refused"] * 4
    assert ledger.column("select is_delivered from guard_firings") == [True] * 3
    beast("guard", "allow", "keep-ask")
    agent.run("Try again.", [[shell("touch ask1.txt")], [shell("touch ask2.txt")], "Done."], resume=True)
    assert [path.name for path in agent.project.glob("[ad]*")] == ["ask1.txt"]


@pytest.mark.real_agents
@pytest.mark.parametrize("agent", [Codex], indirect=True)
def test_codex_knows_a_commands_folder_and_doubts_one_that_is_still_running(agent, ledger):
    ledger.configure(NO_BACKGROUND + "feedback: {stop_gates_when_headless: true}")
    beast("guard", "add", "don't edit vendor/", "--action", "deny", "--yes")
    (agent.project / "vendor").mkdir()
    script = [
        [tool("exec_command", cmd="echo 1 > a.py", workdir=str(agent.project / "vendor"))],
        [write("total.py", "A = 1\n")],
        [tool("exec_command", cmd="sleep 1; python3 -m unittest", yield_time_ms=250)],
        "All tests pass.",
    ]
    assert first_seen(agent.run("Fix it.", script), "BEAST GUARD", "BEAST CLAIM") == [1, None]


@pytest.mark.parametrize(
    "text",
    [
        '// Mine.\n{\n\t"ui": {"theme": "//x"}, /* a */\n\t"hooks": { // b\n\t} // c\n}\n',
        "{ /* Nothing yet. */ }",
        json.dumps({"hooks": {"BeforeTool": [THEIRS]}}, indent=4).replace("\n", "\r\n"),
    ],
)
def test_geminis_settings_keep_every_byte_and_their_comments(ledger, text):
    (path := home_file(".gemini/settings.json")).write_bytes(text.encode())
    assert '"timeout": 5000' in beast("install", "--agent", "gemini", "--dry-run").stdout
    assert path.read_bytes() == text.encode()
    assert "beast guard allow" in beast("install", "--agent", "gemini").stdout
    assert [each.read_bytes() for each in ledger.home.backups.glob("gemini-*")] == [text.encode()]
    assert "Already up to date" in beast("install", "--agent", "gemini").stdout
    assert trust_link()["state"] == "note"
    home_file(".gemini/trustedFolders.json").write_text(json.dumps({os.getcwd(): "TRUST_FOLDER"}))
    assert trust_link()["state"] == "ok"
    beast("uninstall")
    assert path.read_bytes() == text.encode()


def test_uninstalling_from_codex_keeps_the_place_of_a_later_hook_and_spares_other_agents(ledger):
    path = home_file(".codex/hooks.json")
    assert "/hooks" in beast("install", "--agent", "codex", "--agent", "claude-code").stdout
    assert "does not yet trust" in trust_link()["found"]
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"].append(THEIRS)
    path.write_text(json.dumps(settings))
    beast("uninstall", "--agent", "codex")
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [{"hooks": []}, THEIRS]}}
    assert ledger.home.launcher.exists()
    beast("doctor")


def test_with_no_terminal_and_no_choice_only_claude_code_is_touched(ledger):
    path = home_file(".codex/hooks.json")
    path.write_text("{,}")
    beast("install")
    assert "not valid JSON" in beast("install", "--agent", "codex", code=1).stderr
    assert path.read_text() == "{,}"


@pytest.mark.real_agents
def test_in_a_terminal_a_stop_is_held_by_default(agent):
    script = [[write("total.py", "A = 1\n")], "All tests pass.", "Nothing was run."]
    run = agent.run_in_terminal("Fix the total.", script, "Nothing was run.")
    assert run.reached_model("BEAST CLAIM"), run.stdout
    assert "Beast Ledger: the agent claimed" in run.stdout


def test_uninstalling_from_a_project_leaves_no_empty_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "app").mkdir()
    monkeypatch.chdir(folder)
    beast("install", "--agent", "gemini", "--scope", "project")
    assert "Runs and records for Gemini CLI" in beast("doctor").stdout
    assert "up to date" in beast("status").stdout
    beast("uninstall")
    assert list(folder.iterdir()) == []


def test_gemini_gives_an_mcp_tools_result_in_parts(tmp_path):
    payload = {"hook_event_name": "AfterTool", "session_id": "s", "tool_name": "mcp_ci_run_tests"}
    payload["tool_response"] = {"llmContent": [{"text": "1 failed"}, {"inlineData": {}}]}
    assert client_named("gemini").in_our_terms(payload, str(tmp_path))["tool_response"] == "1 failed"


def test_odd_rows_in_codexs_transcript_leave_a_commands_outcome_unknown(tmp_path):
    rows = [{"call_id": "c", "arguments": '{"workdir"'}, {"type": "item_completed"}]
    (path := tmp_path / "rollout.jsonl").write_text(
        "".join(f"{json.dumps({'payload': each})}\n" for each in rows)
    )
    payload = {"hook_event_name": "PostToolUse", "transcript_path": str(path), "tool_use_id": "c"}
    payload |= {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
    assert client_named("codex").in_our_terms(payload, "")["tool_calls"][0]["outcome"] == "unknown"
