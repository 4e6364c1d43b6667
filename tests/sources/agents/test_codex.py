import json

import pytest

from beast_ledger.pipelines.sources.agents.codex.compressed import zstd
from beast_ledger.pipelines.sources.agents.codex.scripts import calls_in
from tests.sources.agents.writers import APP, Rollout, patch, read, said, update
from tests.support.transcripts import lines

EDIT = {"file_path": "a.py", "old_string": "a = 1", "new_string": "a = 2"}
DENIED = "Permission for this call was denied: "
PATCH = patch(update("a.py"))


def one_call(tool, given, output=""):
    rollout = Rollout()
    rollout.prompt("Go.")
    rollout.use((tool, given, output))
    return read(rollout.data()).entries[-2:]


@pytest.mark.parametrize(
    ("tool", "given", "acts_as", "arguments"),
    [
        ("exec_command", {"cmd": "make", "yield_time_ms": 5}, "Bash", {"command": "make"}),
        ("shell", {"command": ["/bin/bash", "-lc", "a | b"]}, "Bash", {"command": "a | b"}),
        ("shell", {"command": ["pwsh.exe", "-NoProfile", "-Command", "dir"]}, "Bash", {"command": "dir"}),
        ("shell", {"command": ["grep", "-c", "a b"]}, "Bash", {"command": "grep -c 'a b'"}),
        ("shell_command", {"command": "make"}, "Bash", {"command": "make"}),
        ("apply_patch", PATCH, "Edit", EDIT),
        ("apply_patch", {"input": PATCH}, "Edit", EDIT),
        ("shell", {"command": ["apply_patch", PATCH]}, "Edit", EDIT),
        ("shell", {"command": ["bash", "-lc", f"apply_patch <<'EOF'\n{PATCH}\nEOF\n"]}, "Edit", EDIT),
        ("exec", f"const p = {json.dumps(PATCH)};\ntext(await tools.apply_patch(p));", "Edit", EDIT),
        (
            "exec",
            "await tools.exec_command({cmd: 'a'}); tools.exec_command({cmd: `b`})",
            "Bash",
            {"command": "a\nb"},
        ),
        (
            "exec",
            "tools.exec_command({cmd: `rm ${x}`})",
            "Script",
            {"input": "tools.exec_command({cmd: `rm ${x}`})"},
        ),
        ("write_stdin", {"session_id": 7, "yield_time_ms": 5}, "BashOutput", {"task_id": "7"}),
        ("docs__search", {"q": "x"}, "mcp__docs__search", {"q": "x"}),
    ],
)
def test_calls_are_put_in_our_terms(tool, given, acts_as, arguments):
    call, _ = one_call(tool, given)
    assert (call.label, call.acts_as, json.loads(call.text)) == (tool, acts_as, arguments)


def test_a_call_runs_in_its_own_folder():
    assert one_call("exec_command", {"cmd": "ls", "workdir": "web"})[0].cwd == f"{APP}/web"


def test_only_written_out_arguments_of_a_script_are_read():
    script = """// tools.skipped()
        const cmd = "say \\"tools.quoted()\\"\\n"; tools.a({cmd, env: {cmd: "inner"}, n: 3, joined: "x" + y});
        other({cmd: "later"})"""
    assert calls_in(script) == [("a", {"cmd": 'say "tools.quoted()"\n', "n": "3"})]


@pytest.mark.parametrize(
    ("command", "output", "outcome", "text"),
    [
        ("make", "Chunk ID: 1\nProcess exited with code 2\nOutput:\nno", "failed", "Exit code 2\nno"),
        (
            "cat log",
            "Exit code: 0\nWall time: 1\nOutput:\nExit code: 1\nOutput:\n",
            "ok",
            "Exit code: 1\nOutput:\n",
        ),
        ("make", '{"output": "no", "metadata": {"exit_code": 1}}', "failed", "Exit code 1\nno"),
        (
            "rm x",
            "Command blocked by PreToolUse hook: No",
            "refused",
            f"{DENIED}Command blocked by PreToolUse hook: No",
        ),
        (
            "cat log",
            "Exit code: 0\nOutput:\nCommand blocked by PreToolUse hook",
            "ok",
            "Command blocked by PreToolUse hook",
        ),
        ("rg absent", "Exit code: 1\nWall time: 1\nOutput:\n", "ok", ""),
        ("make && rg x", "Exit code: 1\nWall time: 1\nOutput:\nno", "failed", "Exit code 1\nno"),
        ("cat log", "Script completed\nWall time 1\nOutput:\nbuild failed", "ok", "build failed"),
        (
            "make",
            "Wall time: 3 seconds\naborted by user",
            "cancelled",
            "Wall time: 3 seconds\naborted by user",
        ),
    ],
)
def test_outcomes(command, output, outcome, text):
    _, result = one_call("exec_command", {"cmd": command}, output)
    assert (result.label, result.text) == (outcome, text)


def test_a_result_that_a_hook_replaced_keeps_its_exit_code():
    rollout = Rollout()
    rollout.prompt("Go.")
    rollout.use(("exec_command", {"cmd": "tsc"}, "Hidden."))
    answer = rollout.rows.pop()
    rollout.completed(**rollout.ran("tsc", "no", 2) | {"id": answer["payload"]["call_id"]})
    rollout.rows.append(answer)
    assert said(read(rollout.data()), "result") == [("failed", "Exit code 2\nHidden.")]


def test_a_refusal_is_the_users():
    result, event = one_call("exec_command", {"cmd": "rm x"}, "exec command rejected by user")
    assert (result.label, event.label, event.tool_call_id) == ("refused", "refusal", result.tool_call_id)


def test_a_slow_commands_result_is_how_it_ended():
    rollout = Rollout()
    rollout.prompt("Test.")
    rollout.run_slowly("pytest", "1 failed", 1)
    assert said(read(rollout.data()), "result") == [
        ("failed", "Exit code 1\nstart\n1 failed"),
        ("ok", "1 failed"),
    ]


def test_a_server_stopped_by_the_agent_has_not_failed():
    rollout = Rollout()
    rollout.prompt("Serve.")
    rollout.use(
        ("exec_command", {"cmd": "npm start"}, rollout.terminal("up", "Process running with session ID 7"))
    )
    rollout.use(
        (
            "write_stdin",
            {"session_id": 7, "chars": "\x03"},
            rollout.terminal("", "Process exited with code 1"),
        )
    )
    assert [label for label, _ in said(read(rollout.data()), "result")] == ["ok", "ok"]


def test_only_what_a_person_typed_is_a_prompt():
    rollout = Rollout()
    rollout.message("user", "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>x</INSTRUCTIONS>")
    rollout.prompt("# Context from my IDE setup:\n\n## My request for Codex:\nFirst.")
    rollout.run("ls")
    rollout.message("user", "And this.")
    rollout.event("turn_aborted", reason="interrupted")
    rollout.prompt("<my_task>Second.</my_task>")
    rollout.respond("Done.")
    rollout.message(
        "user", "<user_shell_command><command>ls</command><result>a</result></user_shell_command>"
    )
    rollout.event("entered_review_mode", user_facing_hint="changes")
    rollout.event("task_started", turn_id=rollout.new_id())
    rollout.event("user_message", message="Review the changes.")
    rollout.respond("Tests pass.")
    recorder = read(rollout.data())
    assert said(recorder, "prompt") == [
        ("human", "First."),
        ("human", "<my_task>Second.</my_task>"),
        ("shell", "ls"),
        ("command", "/review changes"),
    ]
    assert said(recorder, "event") == [
        ("queued_prompt", "And this."),
        ("interruption", None),
        ("shell_output", "a"),
        ("command_output", "Tests pass."),
    ]


def test_newer_releases_write_events_as_items():
    rollout = Rollout()
    rollout.event("task_started", turn_id=rollout.new_id())
    rollout.message("user", "<my_task>Test.</my_task>")
    rollout.completed("UserMessage", content=[{"type": "text", "text": "<my_task>Test.</my_task>"}])
    rollout.respond("Done.")
    rollout.completed("EnteredReviewMode", user_facing_hint="changes")
    rollout.respond("Tests pass.")
    recorder = read(rollout.data())
    assert said(recorder, "prompt") == [("human", "<my_task>Test.</my_task>"), ("command", "/review changes")]
    assert said(recorder, "event") == [("command_output", "Tests pass.")]


def test_a_compressed_rollout_reads_as_the_plain_one_up_to_any_damage():
    rollout = Rollout()
    rollout.prompt("Look.")
    for number in range(8):
        rollout.run(f"cat {number}.py", "a = 1\n" * 5_000)
    packed = zstd.compress(rollout.data())
    assert read(packed).entries == read(rollout.data()).entries
    cut = read(packed[:-9])
    assert cut.rejected == {0: "the compressed file is damaged"}
    assert said(cut, "call") and said(cut, "event") == [("gap", None)]
    assert "is not Codex's" in read(zstd.compress(b'{"uuid": "a"}')).rejected[0]


def test_the_first_releases_bare_rows():
    text = [{"type": "input_text", "text": "Again."}]
    action = {"type": "exec", "command": ["bash", "-lc", "ls"]}
    turn = [
        {"type": "message", "role": "user", "content": text},
        {"type": "local_shell_call", "call_id": "call_0", "action": action},
        {"type": "function_call_output", "call_id": "call_0", "output": "a.py"},
    ]
    header = {"id": "old", "timestamp": "2025-08-01T09:00:00Z"}
    recorder = read(b"".join(lines([header, {"record_type": "state"}, *turn, *turn])))
    assert said(recorder, "call") == [("local_shell", '{"command":"ls"}')] * 2
    assert len({entry.entry_id for entry in recorder.entries}) == 6
    assert ({entry.session_id for entry in recorder.entries}, recorder.rejected) == ({"old"}, {})


def test_a_subagents_abridged_copy_of_its_parent_is_skipped():
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    rollout = Rollout(source=source, forked_from_id="parent", subagent_history_start_ordinal=2)
    rollout.message("user", "The parent's prompt.")
    rollout.prompt("Look.")
    rollout.rows = [row | {"ordinal": number} for number, row in enumerate(rollout.rows)]
    (brief,) = read(rollout.data()).entries
    assert (brief.text, brief.session_id, brief.agent_id) == ("Look.", "parent", rollout.id)
