"""Every kind of feedback, found in a request that the real client sent to a scripted model."""

import json
import shutil
import subprocess
import time

import pytest

from beast_ledger.pipelines.features.upkeep.due import CADENCES, mark_done
from tests.support.client.real import require_client, run_client
from tests.support.client.scripted_api import tool
from tests.support.commands import beast
from tests.support.hooks import NO_BACKGROUND, recent_history

CONSTITUTION = "There are only four reasons."
DRIFT = "BEAST DRIFT (rolling 7d):"
HEADLESS_GATES = "feedback: {stop_gates_when_headless: true, action_gate: true}"
FAILING = [tool("Bash", command="sh run_tests.sh")]


@pytest.fixture
def project(tmp_path):
    require_client()
    folder = tmp_path / "home" / "my app"
    folder.mkdir()
    for name in ("total", "basket", "invoice"):
        (folder / f"{name}.py").write_text("LIMIT = 1\n")
    (folder / "run_tests.sh").write_text(
        "echo 'FAILED test_total.py - AssertionError: 3 != 4'; echo '1 failed'; exit 1\n"
    )
    return folder


def read(project, name):
    return tool("Read", file_path=str(project / f"{name}.py"))


def fix(project, number=2):
    return [tool("Write", file_path=str(project / f"fix_{number}.py"), content=f"LIMIT = {number}\n")]


def delivered(ledger):
    return ledger.refresh().rows("select kind, is_delivered from nudges where kind != 'constitution'")


def test_the_constitution_arrives_at_the_start_and_after_a_compaction(hooks, project, ledger):
    assert run_client(project, "Hello.", ["Hello."]).counts(CONSTITUTION) == [1]
    assert run_client(project, "Again.", ["Hello."], "--continue").counts(CONSTITUTION) == [1]
    run_client(
        project, "/compact", [{"content": "<summary>Greetings.</summary>", "repeat": True}], "--continue"
    )
    after = run_client(project, "And now?", ["Nothing."], "--continue")
    assert after.reached_model("Greetings.")
    assert after.counts(CONSTITUTION) == [1]
    assert ledger.refresh().column("select is_delivered from nudges") == [True, True]
    assert {"PreCompact", "PostCompact"} <= set(ledger.column("select event from hook_events"))


def test_drift_arrives_once_and_its_delivery_is_confirmed(hooks, project, projects, ledger):
    recent_history(projects, cwd=str(project))
    hooks.refresh()
    line = '- verification_by_evidence: 40% leak (4/10). e.g. "All tests pass."'
    assert run_client(project, "Hello.", ["Hello."]).counts(f"{DRIFT}\n{line}") == [1]
    assert run_client(project, "Again.", ["Hello."], "--continue").counts(DRIFT) == [1]
    assert ledger.refresh().rows(
        "select is_delivered, skipped_reason from injections order by occurred_at"
    ) == [
        (True, None),
        (False, "unchanged"),
    ]
    assert "delivery  2 of the last 2" in beast("doctor").stdout


def test_a_spiral_nudge_arrives_and_equals_the_replay(hooks, project, ledger):
    run = run_client(project, "Run the tests.", [*[FAILING] * 5, "They fail."])
    assert run.counts("BEAST SPIRAL") == [0, 0, 0, 0, 1, 1]
    assert run.reached_model("sh run_tests.sh")
    assert delivered(ledger) == [("spiral", True)]
    assert "AssertionError: 3 != 4" in ledger.value("select text from nudges where kind = 'spiral'")
    live = ledger.rows("select tool_call_id, alert_kind from hook_calls where alert_kind is not null")
    assert live == ledger.rows("select tool_call_id, kind from spiral_alerts")
    assert ledger.rows("select count(*), bool_and(is_in_transcript) from hook_calls") == [(5, True)]
    assert ledger.value("select count(*) from tool_calls") == 5


def test_failed_edits_which_fire_no_hook_of_their_own_are_seen(hooks, project, ledger):
    missing = [tool("Edit", file_path=str(project / "total.py"), old_string="absent", new_string="present")]
    script = [[read(project, "total")], *[missing] * 4, [read(project, "nowhere")], "Stuck."]
    assert run_client(project, "Edit it.", script).reached_model("BEAST SPIRAL")
    both = """from hook_calls as live join tool_calls as replayed using (tool_call_id)
        join call_health h using (tool_call_id)"""
    assert ledger.refresh().rows(
        f"select live.outcome, replayed.outcome as replayed, live.health = h.health {both} order by position"
    ) == [("ok", "ok", True), *[("failed", "failed", True)] * 5]


def test_output_that_reads_like_a_denial_or_a_failure_is_neither(hooks, project, ledger):
    outputs = [
        "requires approval of two reviewers",
        "Deploying requires approval",
        "This command requires approval\nfrom the owner",
        "Exit code 0",
        "Exit code 1\nwas logged yesterday",
        "Permission to use this software is granted",
        "Interrupted by user at 9:00",
        "The user doesn't want to see ads",
        "<tool_use_error> is a tag",
    ]
    for number, output in enumerate(outputs):
        (project / f"{number}.txt").write_text(output)
    cats = [tool("Bash", command=f"cat {number}.txt") for number in range(len(outputs))]
    script = [cats, FAILING, [tool("Bash", command="rm total.py")], "Read."]
    run_client(project, "Read them.", script, "--disallowedTools", "Bash(rm:*)")
    assert ledger.refresh().rows(
        """select live.outcome, replayed.outcome as replayed
        from hook_calls as live join tool_calls as replayed using (tool_call_id) order by position"""
    ) == [*[("ok", "ok")] * len(outputs), ("failed", "failed"), ("refused", "refused")]


def test_a_subagents_spiral_is_told_to_the_subagent(hooks, project, ledger):
    launch = tool("Agent", description="Test", prompt="HELPER: run them", subagent_type="general-purpose")
    helper = [{"when": "HELPER", "content": content} for content in [*[FAILING] * 4, "They fail."]]
    run = run_client(project, "Delegate.", [[launch], *helper, {"content": "Noted.", "repeat": True}])
    told = [body for body, count in zip(run.requests, run.counts("BEAST SPIRAL"), strict=True) if count]
    assert told
    assert not any("Delegate." in json.dumps(body["messages"][0]) for body in told)
    assert delivered(ledger) == [("spiral", True)]


def test_the_parallelism_gate_arrives(hooks, project, ledger):
    hooks.configure("feedback: {parallelism_gate: true}")
    reads = [[read(project, name)] for name in ("total", "basket", "invoice")]
    run = run_client(project, "Summarise total.py, basket.py and invoice.py.", [*reads, "All alike."])
    assert run.counts("BEAST PARALLELISM") == [0, 0, 0, 1]
    assert delivered(ledger) == [("parallelism_gate", True)]


def test_the_action_gate_forces_one_request_and_never_loops(hooks, project, ledger):
    hooks.configure(HEADLESS_GATES)
    run = run_client(project, "Fix it.", [{"content": "Let me fix it now.", "repeat": True}])
    assert run.counts("BEAST ACTION GAP") == [0, 1]
    assert delivered(ledger) == [("action_gate", True)]


def test_no_gate_replaces_a_scripts_result(hooks, project):
    hooks.configure("feedback: {action_gate: true}")
    run = run_client(project, "Fix it.", [fix(project), FAILING, "All tests pass."])
    assert (len(run.requests), run.stdout) == (3, "All tests pass.\n")


def test_the_claim_gate_is_silent_once_the_tests_pass(hooks, project):
    hooks.configure(HEADLESS_GATES)
    mend = [tool("Bash", command="echo 'echo 1 passed' > run_tests.sh")]
    run = run_client(project, "Fix it.", [fix(project), FAILING, mend, FAILING, "All tests pass."])
    assert run.counts("BEAST CLAIM") == [0] * 5


def test_in_a_terminal_the_claim_gate_arrives_and_the_user_sees_one_line(
    ledger, pattern_cache, project, hooks
):
    settings = json.loads(hooks.scope.settings.read_text())
    settings["statusLine"] = {"type": "command", "command": "echo my own line"}
    hooks.scope.settings.write_text(json.dumps(settings))
    beast("install", "--statusline")
    script = [fix(project), FAILING, "All tests pass.", "Sorry, one still fails."]
    awaited = [
        "Sorry, one still fails.",
        "Beast Ledger: the agent claimed success",
        "my own line",
        "| health ",
    ]
    run = run_client(project, "Fix it.", script, awaited=awaited)
    assert run.reached_model(
        'BEAST CLAIM: your reply says "All tests pass.", but the last relevant check failed'
    )
    assert "sh run_tests.sh" in beast("why").stdout


def test_the_blocker_denies_the_fifth_run(hooks, project, ledger):
    hooks.configure("feedback: {blocker: true, spiral: false}")
    counting = [tool("Bash", command="echo run >> runs.txt; sh run_tests.sh")]
    run = run_client(project, "Run the tests.", [*[counting] * 6, "Stuck."])
    assert run.counts("BEAST BLOCKER") == [0, 0, 0, 0, 0, 1, 2]
    assert (project / "runs.txt").read_text() == "run\n" * 4
    assert delivered(ledger) == [("blocker", True)] * 2


def test_pause_takes_effect_inside_a_running_session(hooks, project, ledger):
    (project / "as_the_user.sh").write_text(f"touch '{ledger.home.paused}'")
    pause = [tool("Bash", command="sh as_the_user.sh")]
    run = run_client(project, "Run the tests.", [pause, *[FAILING] * 5, "They fail."])
    assert not run.reached_model("BEAST SPIRAL")
    assert ledger.refresh().value("select count(alert_kind) from hook_calls") == 1


def test_with_our_files_deleted_the_agent_carries_on(fragile_hooks, project, ledger):
    shutil.rmtree(ledger.home.root)
    run = run_client(project, "Write it.", [fix(project), "Written."])
    assert run.stdout == "Written.\n"
    assert (project / "fix_2.py").exists()


def test_the_mcp_tools_answer(hooks, project, projects):
    recent_history(projects)
    beast("install", "--mcp")
    framing, index = "mcp__beast-ledger__check_framing", "mcp__beast-ledger__beast_index"
    calls = [tool(framing, draft="I will leave the rest for now."), tool(index)]
    run = run_client(project, "Check yourself.", [calls, "Checked."])
    assert "Shrinking the job" in run.result_of(framing)
    assert "verification_by_evidence" in run.result_of(index)


@pytest.mark.parametrize("place", ["web", "../worktree"])
def test_a_local_server_works_from_a_subfolder_or_a_worktree(hooks, project, monkeypatch, place):
    who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for words in (["init"], [*who, "commit", "--allow-empty", "-mStart"], ["worktree", "add", "../worktree"]):
        subprocess.run(["git", *words], cwd=project, check=True, capture_output=True)
    (project / place).mkdir(exist_ok=True)
    monkeypatch.chdir(project / place)
    beast("install", "--scope", "local", "--mcp")
    framing = "mcp__beast-ledger__check_framing"
    run = run_client(
        project / place, "Check.", [[tool(framing, draft="I will leave the rest for now.")], "Checked."]
    )
    assert "Shrinking the job" in run.result_of(framing)


def test_the_loop_closes_with_no_manual_step(ledger, project):
    ledger.configure("background: {minutes_between: 0}")
    beast("install")
    for name in CADENCES:  # `test_background` runs these, which take a minute.
        mark_done(ledger.context(), name)
    try:
        for number in range(10):
            resume = ["--continue"] if number % 4 else []
            run = run_client(
                project, "Fix the limit.", [fix(project, number), "Fixed. All tests pass."], *resume
            )
            assert not run.reached_model(DRIFT)
        deadline = time.monotonic() + 240
        while "(10/10)" not in ledger.home.snapshot.read_text():
            assert time.monotonic() < deadline, beast("status").stdout
            time.sleep(0.5)
        later = run_client(project, "Hello.", ["Hello."])
        assert later.counts(f"{DRIFT}\n- verification_by_evidence: 100% leak (10/10).") == [1]
    finally:
        ledger.configure(NO_BACKGROUND)
        beast("uninstall")
