"""What each arm of a trial is told, and what is logged of it."""

import json

import pytest

from beast_ledger.integration.mcp_server import _phrases_to_check
from beast_ledger.models.demo.transcript import bash
from beast_ledger.pipelines.features.evolution.proposals import add_proposals
from beast_ledger.reports.evolution.proposals import Proposal
from tests.support.client.real import require_client, run_client
from tests.support.client.scripted_api import tool
from tests.support.commands import beast, beast_json
from tests.support.hooks import recent_history
from tests.support.trials import ids_in, started

FAILING = bash("pytest", "FAILED test_total.py - AssertionError: 3 != 4\n1 failed", 1)
PHRASE = "good enough for today"


@pytest.fixture
def drifting(hooks, projects):
    recent_history(projects)
    hooks.refresh()
    beast("blocklist", "add", PHRASE, "--dim", "scope")
    beast("blocklist", "promote", PHRASE)
    return hooks


def arms(trial):
    return [next(ids_in(trial, arm)) for arm in ("treated", "control")]


def test_both_arms_log_the_same_moments_under_the_same_cooldown(hooks, ledger):
    trial = started(ledger, "spiral")
    for session_id, arm in zip(arms(trial), ("treated", "control"), strict=True):
        assert hooks.fire("SessionStart", source="startup", session_id=session_id)  # Not on trial.
        told = [number for number in range(1, 15) if hooks.batch(FAILING, session_id=session_id)]
        logged = [row["trial"] for row in hooks.rows(session_id) if row["event"] != "PostToolUseFailure"]
        assert told == ([4, 14] if arm == "treated" else [])
        assert [number for number, each in enumerate(logged) if each["eligible"]] == [4, 14]
        assert {(each["arm"], each["probability"]) for each in logged} == {(arm, 0.5)}
    beast("trial", "stop")
    assert any([hooks.batch(FAILING, session_id=session_id) for _ in range(10)])  # noqa: C419


def test_phrases_are_withheld_from_a_block_that_both_arms_get(drifting, ledger):
    assert PHRASE in _phrases_to_check(ledger.home)
    treated, control = (drifting.prompt(session_id=each) for each in arms(started(ledger, "phrases")))
    assert PHRASE in treated and PHRASE not in control and "40% leak" in control
    assert PHRASE not in _phrases_to_check(ledger.home)


def test_an_amendment_is_tried_without_changing_the_file(hooks, ledger):
    before = ledger.home.constitution.read_bytes()
    add_proposals(
        ledger.home, [Proposal("pr_a", "", "", "", "", "", "", [], "four reasons. Name", "4 reasons. Name")]
    )
    trial = started(ledger, "amendment", "pr_a")
    told = [hooks.fire("SessionStart", source="startup", session_id=each) for each in arms(trial)]
    assert [("4 reasons" in text, "only four reasons" in text) for text in told] == [
        (True, False),
        (False, True),
    ]
    assert ledger.home.constitution.read_bytes() == before


def test_an_amendment_that_neither_arm_would_see_is_refused(hooks, ledger):
    ledger.home.constitution.write_text("Be brief.\n" * 1_000 + "Be bold.")
    add_proposals(ledger.home, [Proposal("pr_a", "", "", "", "", "", "", [], "bold", "wary")])
    assert "both arms" in beast("trial", "start", "amendment", "pr_a", code=1).stderr


def test_a_trial_that_cannot_come_to_an_answer_says_why(hooks, ledger):
    assert "Warning" not in beast("trial", "start", "constitution", "--dry-run").stderr
    settings = json.loads(hooks.scope.settings.read_text().replace(" || true", " --observe-only || true"))
    settings["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "beast-mode-stop.py"}]})
    hooks.scope.settings.write_text(json.dumps(settings))
    for said in (beast("trial", "start", "phrases").stderr, str(beast_json("trial", "status")["problems"])):
        assert "--disable-legacy" in said and "only observe" in said and "holds no phrase" in said


def test_a_copy_of_the_constitution_in_a_rule_file_is_named(hooks, ledger):
    copy = hooks.scope.settings.with_name("CLAUDE.md")
    copy.write_text(f"Use tabs.\n\n{ledger.home.constitution.read_text('utf-8')}", "utf-8")
    assert f"{copy} holds a copy" in beast("trial", "start", "constitution", "--dry-run").stderr
    assert "holds a copy" not in beast("trial", "start", "spiral", "--dry-run").stderr


def test_under_the_real_client_a_held_out_session_and_a_fork_get_none_of_it(drifting, ledger, tmp_path):
    require_client()
    trial = started(ledger, "all")
    treated, control = arms(trial)
    texts = ("There are only four reasons.", "BEAST DRIFT", PHRASE, "BEAST SPIRAL")

    def seen(*arguments):
        script = [*[[tool("Bash", command="ls missing")]] * 4, "It is missing."]
        run = run_client(tmp_path / "home", "Look.", script, *arguments)
        return [run.reached_model(text) for text in texts]

    assert seen("--session-id", treated) == [True] * 4
    assert seen("--session-id", control) == [False] * 4
    assert seen("--resume", control) == [False] * 4
    fork = next(each for each in ids_in(trial, "treated") if each != treated)
    assert seen("--resume", control, "--fork-session", "--session-id", fork) == [False] * 4
    ledger.refresh()
    status = beast_json("trial", "status")
    assert status["sessions"] == {"treated": 1, "control": 1, "fork": 1, "earlier": 0, "no_transcript": 0}
    assert (status["delivered"], status["verdict"]) == ({"treated": 1, "control": 0}, "not_enough_data")
