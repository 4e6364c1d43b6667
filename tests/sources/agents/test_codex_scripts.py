"""Scripts, in the shapes that Codex 0.177 wrote against a scripted model."""

import json

import pytest

from tests.sources.agents.writers import APP, Rollout, patch, read, said, update

BLOCKED = "Command blocked by PreToolUse hook: Not that"
APPLY = f"await tools.apply_patch({json.dumps(patch(update('a.py')))});"


def runs(*commands):
    return "".join(f"text(await tools.exec_command({{cmd: {json.dumps(each)}}}));" for each in commands)


@pytest.fixture
def rollout():
    rollout = Rollout()
    rollout.itemised_prompt("Go.")
    return rollout


def calls_of(rollout):
    """Each call's command, or else the tool that it acts as, and its outcome."""
    entries = read(rollout.data()).entries
    outcomes = {entry.tool_call_id: entry.label for entry in entries if entry.kind == "result"}
    return [
        (json.loads(entry.text).get("command") or entry.acts_as, outcomes.get(entry.tool_call_id))
        for entry in entries
        if entry.kind == "call"
    ]


def test_each_command_and_patch_is_a_call_of_the_one_response(rollout):
    items = (
        rollout.changed("a.py"),
        rollout.ran("tsc", "no", 2),
        rollout.ran("ls", "a", cwd="file:///my%20web"),
    )
    rollout.script("await tools.update_plan({});" + APPLY + runs("tsc", "ls"), *items)
    assert calls_of(rollout) == [("TodoWrite", "ok"), ("Edit", "ok"), ("tsc", "failed"), ("ls", "ok")]
    recorder = read(rollout.data())
    _, edit, *_ = calls = [entry for entry in recorder.entries if entry.kind == "call"]
    assert json.loads(edit.text) == {"file_path": f"{APP}/a.py", "old_string": "a = 1", "new_string": "a = 2"}
    assert [call.cwd for call in calls] == [APP, APP, APP, "/my web"]
    assert len({call.message_id for call in calls}) == 1
    assert ("failed", "Exit code 2\nno") in said(recorder, "result")


@pytest.mark.parametrize(
    ("source", "printed", "state", "expected"),
    [
        (runs("ls", "rm x", "pwd"), f"Script error:\n{BLOCKED}", "failed", [("rm x", "refused")]),
        (
            f"try {{ {runs('ls', 'rm x')} }} catch (e) {{ text(e) }}",
            BLOCKED,
            "completed",
            [("rm x", "refused")],
        ),
        (runs("ls") + APPLY, f"Script error:\n{BLOCKED}", "failed", [("Edit", "refused")]),
        (
            runs("ls") + APPLY,
            "Script error:\napply_patch verification failed",
            "failed",
            [("Edit", "failed")],
        ),
        (runs("ls") + "no();" + runs("pwd"), "Script error:\nTypeError: no", "failed", [("exec", "failed")]),
        (runs("ls") + f"if (ok) {{ {runs('git push')} }}", "", "completed", []),
    ],
)
def test_a_call_with_no_item_was_refused_or_failed_or_never_made(rollout, source, printed, state, expected):
    rollout.script(source, rollout.ran("ls"), printed=[printed], state=state)
    assert calls_of(rollout) == [("ls", "ok"), *expected]


def test_a_refusal_that_a_command_printed_is_none(rollout):
    rollout.script(runs("cat log"), rollout.ran("cat log", BLOCKED), printed=[BLOCKED])
    assert calls_of(rollout) == [("cat log", "ok")]


@pytest.mark.parametrize("is_id_printed", [True, False])
def test_a_slow_command_ends_under_the_call_that_started_it(rollout, is_id_printed):
    rollout.script(runs("pytest"), printed=[rollout.returned("", session_id=7)] * is_id_printed)
    rollout.script(
        'await tools.write_stdin({session_id: load("s")})', rollout.ran("pytest", "no", 1, process_id="7")
    )
    assert calls_of(rollout) == [("pytest", "failed"), ("RestOfOutput", "ok")]


def test_a_server_that_is_killed_has_not_failed(rollout):
    rollout.script(runs("npm start"), printed=[rollout.returned("up", session_id=7)])
    rollout.script(
        runs("pkill node"), rollout.ran("pkill node"), rollout.ran("npm start", "", 143, process_id="7")
    )
    assert calls_of(rollout) == [("npm start", "ok"), ("pkill node", "ok")]


def test_a_slow_script_keeps_the_calls_that_end_while_it_is_awaited(rollout):
    rollout.script(runs("tsc", "pwd"), state="running with cell ID 3")
    rollout.script({"cell_id": "3"}, rollout.ran("tsc", "no", 2), rollout.ran("pwd"), tool="wait")
    assert calls_of(rollout) == [("tsc", "failed"), ("RestOfOutput", "ok"), ("pwd", "ok")]


def test_an_interrupted_script_is_cancelled(rollout):
    rollout.use(("exec", runs("make"), "aborted by user after 3s"))
    assert calls_of(rollout) == [("make", "cancelled")]


def test_older_releases_tell_only_what_the_script_printed():
    old = Rollout()
    old.prompt("Go.")
    old.script(runs("tsc", "ls"), printed=[old.returned("no", exit_code=2), old.returned("a", exit_code=0)])
    old.script(runs("tsc"), printed=[""])
    old.script(runs("pytest"), printed=["3 passed in 0.1s"])
    old.script(runs("rm x"), printed=[f"Script error:\n{BLOCKED}"], state="failed")
    assert calls_of(old) == [
        ("tsc", "failed"),
        ("ls", "ok"),
        ("tsc", "unknown"),
        ("pytest", "ok"),
        ("rm x", "refused"),
    ]


def test_a_repeat_has_the_same_result_whatever_its_chunk_ids():
    old = Rollout()
    old.prompt("Go.")
    for _ in range(2):
        printed = [old.returned("no", exit_code=2), f"[{old.returned('a', exit_code=0)}]"]
        old.script("for (const cmd of all) text(await tools.exec_command({cmd}))", printed=printed)
    first, second = said(read(old.data()), "result")
    assert first == second == ("failed", 'Exit code 2\nno\n[{"exit_code":0,"output":"a"}]')
