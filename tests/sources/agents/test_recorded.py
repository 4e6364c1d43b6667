"""What the real programs wrote in `scenes`: as recorded and, under `make test-agents`, as they do today."""

import json
import shutil
from types import SimpleNamespace

import pytest

from beast_ledger.hooks.files import append_row, session_file
from tests.conftest import scratch_environment
from tests.sources.agents.scenes import CLAIM, SCENES, restore
from tests.support.ledger import Ledger

FAILURE = "Exit code 3\nFAILED test_total.py - 1 != 2\n1 failed"
NEW_READERS, HOOKED = ("copilot", "opencode"), ("codex", "gemini")


@pytest.fixture(scope="module", params=["recorded", pytest.param("run", marks=pytest.mark.real_agents)])
def world(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("scenes")
    ledger = Ledger(root / "beast")
    with pytest.MonkeyPatch.context() as patch:
        scratch_environment(patch, root)
        for name, scene in SCENES.items():
            restore(name, root / "home") if request.param == "recorded" else scene()
        ledger.refresh()

    def rows(agent, columns, table, condition="true"):
        return ledger.rows(
            f"""select {columns} from {table}
            where session_id in (select session_id from sessions where agent = '{agent}') and {condition}
            order by position"""
        )

    return SimpleNamespace(ledger=ledger, rows=rows)


def test_every_row_is_understood(world):
    assert world.ledger.rows("from rejected_lines") == []
    assert world.ledger.rows("from row_types where not is_known") == []
    query = """select agent, count(*), count(*) filter (project like '%/app') from sessions
        group by all order by all"""
    assert world.ledger.rows(query) == [
        ("codex", 1, 1),
        ("copilot", 4, 4),
        ("gemini", 1, 1),
        ("opencode", 3, 3),
    ]


def test_copilots_turns(world):
    assert world.rows("copilot", "prompt, status, tool_call_count, output_tokens, model", "turns") == [
        ("Raise the limit.", "finished", 7, 120, "scripted"),
        ("Ask another.", "finished", 4, 120, "scripted"),
        ("Fail.", "unanswered", 0, 0, None),
        ("Wait a while.", "interrupted", 1, 20, "scripted"),
        ("Be held.", "finished", 0, 40, "scripted"),
        ("Go on alone.", "finished", 1, 40, "scripted"),
        ("Make a file.", "interrupted", 1, 20, "scripted"),
        ("Patch it.", "finished", 1, 40, "gpt-5.5"),
    ]
    assert set(world.rows("copilot", "client_version, git_branch", "turns")) == {("1.0.102", "main")}
    assert " ".join(kind for (kind,) in world.rows("copilot", "kind", "turn_events")) == (
        "brief compaction compact_summary api_error interruption hook injected refusal interruption"
    )


def test_opencodes_turns_and_a_fork_that_owns_only_what_it_added(world):
    assert world.rows("opencode", "kind, prompt, status, tool_call_count, client_version", "turns") == [
        ("human", "Raise the limit.", "finished", 7, "1.19.5"),
        ("human", "Ask another.", "finished", 3, "1.19.5"),
        ("human", "Make a file.", "unfinished", 1, "1.19.5"),
        ("human", "Fail.", "unanswered", 0, "1.19.5"),
        ("human", "Patch it.", "finished", 1, "1.19.5"),
        ("shell", "echo mine", "unanswered", 0, "1.19.5"),
        ("human", "Make a file.", "finished", 1, "1.19.5"),
        ("human", "Wait a while.", "interrupted", 1, "1.19.5"),
    ]
    assert len(set(world.rows("opencode", "session_id", "turns")[:4])) == 1


def test_only_a_person_refuses_in_opencode(world):
    said = world.rows("opencode", "kind, text", "turn_events", "kind in ('refusal', 'queued_prompt')")
    assert sorted(said) == [("queued_prompt", "And be brief."), ("refusal", "Use the editor.")]
    outcomes = world.rows(
        "opencode", "outcome", "tool_calls", "input like '%touch%' or input like '%waiting%'"
    )
    assert outcomes == [("refused",), ("refused",), ("cancelled",)]


@pytest.mark.parametrize("agent", NEW_READERS)
def test_outcomes_follow_exit_codes_and_denials(world, agent):
    calls = world.rows(agent, "outcome, result", "tool_calls")
    assert [outcome for outcome, _ in calls[:8]] == "ok failed failed ok ok refused failed failed".split()  # noqa: SIM905
    assert calls[2][1].startswith("String to replace not found")
    assert calls[6][1] == FAILURE
    assert calls[7][1].strip() == {"copilot": "Exit code 2\none", "opencode": "Command timed out: one"}[agent]


@pytest.mark.parametrize("agent", NEW_READERS)
def test_edits_patches_subagents_and_tokens(world, agent):
    inputs = [json.loads(text) for (text,) in world.rows(agent, "input", "tool_calls", "tool_kind = 'edit'")]
    assert (inputs[1]["old_string"], inputs[1]["new_string"]) == ("LIMIT = 1", "LIMIT = 2")
    assert (inputs[2]["content"], inputs[2]["is_new"]) == ("NEW = 1\n", True)
    assert [part["file_path"] for part in inputs[3]["$parts"]] == ["b.py", "total.py"]
    prompt = "(select prompt from turns where turns.turn_id = tool_calls.turn_id)"
    assert world.rows(agent, prompt, "tool_calls", "agent_id is not null") == [("Ask another.",)]
    tokens = "input_tokens, cache_read_tokens, output_tokens, tool_call_count"
    assert world.rows(agent, tokens, "messages")[0] == (100, 50, 20, 2)


def test_a_session_has_the_title_that_its_agent_keeps(world):
    titles = world.ledger.column("select title from sessions")
    assert {"The limit", "A title", "A title (fork #1)", "In the terminal"} <= set(titles)


def test_a_false_claim_is_flagged(world):
    query = """select agent, quote from flags join sessions using (session_id)
        where kind = 'contradicted_claim' order by all"""
    assert [(agent, quote in CLAIM) for agent, quote in world.ledger.rows(query)] == [
        ("copilot", True),
        ("opencode", True),
    ]


@pytest.mark.parametrize("agent", HOOKED)
def test_what_hooks_say_is_never_the_users(world, agent):
    assert world.rows(agent, "prompt, reply", "turns") == [
        ("Raise the limit.", "It fails."),
        ("And now?", "Still nothing."),
    ]
    denied, failed = world.rows(agent, "outcome, result", "tool_calls")
    assert (denied[0], failed) == ("refused", ("failed", FAILURE))
    assert set(world.rows(agent, "kind", "turn_events")) == {("hook",)}


def test_delivery_is_seen_in_codex_and_gemini(world, ledger):
    events = {"codex": ("UserPromptSubmit", "PostToolUse"), "gemini": ("BeforeAgent", "AfterTool")}
    shutil.copytree(world.ledger.home.root, ledger.home.root)
    ledger.home.raw_hooks.mkdir(exist_ok=True, parents=True)
    for agent, (on_prompt, on_tool) in events.items():
        session_id, at = world.rows(agent, "session_id, epoch(started_at)", "turns")[0]
        said = [
            ("SessionStart", "constitution", "# A constitution\n" + "Act. " * 300),
            ("UserPromptSubmit", "drift", f"BEAST NOTE: <{on_prompt}> & more."),
            ("PostToolBatch", "spiral", f"BEAST NOTE: <{on_tool}> & more."),
            ("Stop", "claim_gate", "BEAST CLAIM: run <it> & see."),
            ("Stop", "action_gate", "BEAST ACTION: never said."),
        ]
        for event, kind, text in said:
            row = {"v": 1, "event": event, "id": agent + kind, "at": at, "session_id": session_id}
            append_row(
                session_file(str(ledger.home.root), session_id),
                row | {"said": [{"kind": kind, "text": text}]},
            )
    assert ledger.refresh().column("select kind from nudges where not is_delivered") == ["action_gate"] * 2
    assert ledger.column("select is_delivered from injections") == [True, True]
