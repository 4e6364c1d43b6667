"""What each kind of transcript row becomes."""

import pytest

from beast_ledger.models.demo.transcript import Use, bash, read
from tests.support.transcripts import checked_fix, save, session


def test_a_reply_split_over_rows_is_one_message_with_its_final_usage(ledger, projects):
    transcript = session()
    transcript.prompt("Look at both.")
    transcript.respond("Reading.", read("/a.py"), read("/b.py"))
    for row, tokens in zip(transcript.rows[1:4], (2, 30, 75), strict=True):
        row["message"]["usage"]["output_tokens"] = tokens
    transcript.rows.insert(3, transcript.rows.pop(4))  # A result can lie between two calls.
    transcript.use(read("/c.py"))
    for text in ("First.", "Second."):
        transcript.respond(text)
    transcript.rows[-1]["message"]["id"] = transcript.rows[-2]["message"]["id"]
    save(projects, transcript)
    messages = ledger.refresh().rows(
        "select text, tool_call_count, output_tokens from messages order by position"
    )
    assert messages[0] == ("Reading.", 2, 75)
    assert [message[:2] for message in messages[1:]] == [(None, 1), ("First.\n\nSecond.", 0)]
    assert ledger.column("select outcome from tool_calls") == ["ok"] * 3


def test_only_prompts_open_turns(ledger, projects):
    transcript = session()
    transcript.user("<ide_opened_file>a.py</ide_opened_file>\nRename it.")
    transcript.user("<system-reminder>Only context.</system-reminder>")
    transcript.user("Stop hook feedback:\nKeep going.", isMeta=True)
    transcript.user("A summary.", isCompactSummary=True)
    transcript.user("[Request interrupted by user]")
    transcript.add(
        "attachment", attachment={"type": "queued_command", "prompt": "And b.", "commandMode": "prompt"}
    )
    transcript.user("<command-name>/model</command-name>")
    transcript.user("<local-command-stdout>Set.</local-command-stdout>")
    transcript.user("Implement the following plan:\n1. Do it.")
    transcript.user("<task-notification>Finished.</task-notification>")
    transcript.user("From a timer.", origin={"kind": "scheduled"})
    transcript.user("<bash-input>ls</bash-input>")
    transcript.user("<bash-stdout>a.py</bash-stdout>")
    transcript.user([{"type": "image", "source": {"data": "AAAA"}}])
    transcript.add("api-request-blob", message={"role": "user", "content": "Not a prompt."})
    transcript.add("hologram", message="of a later client")
    save(projects, transcript)
    ledger.refresh()
    assert ledger.column("select kind from turns order by position") == [
        *("human", "command", "plan", "notification", "notification", "shell", "human")
    ]
    assert ledger.column("select prompt from turns where kind = 'human' order by position") == [
        "Rename it.",
        "[image]",
    ]
    queued = (
        "select text, prompt from turn_events e join turns using (turn_id) where e.kind = 'queued_prompt'"
    )
    assert ledger.rows(queued) == [("And b.", "Rename it.")]
    assert ledger.column("select row_type from row_types where not is_known") == ["hologram"]
    assert ledger.value("select count(*) from rejected_lines") == 0


def test_outcomes_tell_failures_from_refusals_and_cancellations(ledger, projects):
    errors = {
        "Exit code 1\nThis command requires approval, says the script": "failed",
        "<tool_use_error>String to replace not found.</tool_use_error>": "failed",
        "The user doesn't want to proceed. To tell you how, the user said:\nUse make.": "refused",
        "Permission to use Bash has been denied.": "refused",
        "<tool_use_error>Sibling tool call errored</tool_use_error>": "cancelled",
    }
    transcript = session()
    transcript.prompt("Go.")
    transcript.use(
        *(Use("Bash", {"command": "x"}, text, True) for text in errors), bash("true"), bash("sleep 9")
    )
    transcript.rows.pop()
    save(projects, transcript)
    ledger.refresh()
    assert ledger.rows("select outcome, is_error from tool_calls order by position") == [
        *((outcome, True) for outcome in errors.values()),
        ("ok", False),
        ("unknown", None),
    ]
    assert ledger.column("select text from turn_events where kind = 'refusal'") == ["Use make."]


def _interrupt(transcript):
    transcript.user("[Request interrupted by user]")


def _api_error(transcript):
    message = {"id": "e", "model": "<synthetic>", "content": [{"type": "text", "text": "API Error: 429"}]}
    transcript.add("assistant", message=message, isApiErrorMessage=True)


def _stop_reason(reason):
    return lambda transcript: transcript.rows[-1]["message"].update(stop_reason=reason)


@pytest.mark.parametrize(
    ("version", "ending", "status"),
    [
        ("2.1.358", _stop_reason("end_turn"), "finished"),
        ("2.1.358", _interrupt, "interrupted"),
        ("2.1.358", _api_error, "unfinished"),
        ("2.1.358", _stop_reason("tool_use"), "unfinished"),
        ("2.1.358", _stop_reason(None), "unfinished"),
        ("2.0.76", _stop_reason(None), "finished"),
        ("2.1.358", lambda transcript: transcript.rows.pop(), "unfinished"),
    ],
)
def test_only_a_finished_turn_is_scored(ledger, projects, version, ending, status):
    transcript = session(version=version)
    checked_fix(transcript)
    ending(transcript)
    save(projects, transcript)
    ledger.refresh()
    assert ledger.rows("select status, model from turns") == [(status, "demo-model")]
    assert bool(ledger.rows("from scores")) == (status == "finished")


def test_a_rewind_keeps_both_branches(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    branch_point = transcript.rows[-1]["uuid"]
    checked_fix(transcript)
    checked_fix(transcript)
    transcript.prompt("Try another way.", parentUuid=branch_point)
    save(projects, transcript)
    ledger.refresh()
    assert ledger.column("select is_rewound from turns order by position") == [False, True, True, False]


def test_file_order_wins_over_a_clock_that_runs_backwards(ledger, projects):
    transcript = session()
    first = checked_fix(transcript)
    transcript.clock = transcript.clock.replace(hour=1)
    second = checked_fix(transcript)
    save(projects, transcript)
    assert ledger.refresh().column("select turn_id from turns order by position") == [first, second]


def test_worktrees_fold_into_their_repository(ledger, projects, tmp_path):
    linked = tmp_path / "elsewhere"
    linked.mkdir()
    (linked / ".git").write_text(f"gitdir: {tmp_path}/repo/.git/worktrees/elsewhere\n")
    folders = {
        "/src/app/.claude/worktrees/agent-1/lib": "/src/app",
        "C:\\src\\app\\.worktrees\\fix": "C:\\src\\app",
        "/src/worktrees/app": "/src/worktrees/app",
        str(linked): str(tmp_path / "repo"),
    }
    for seed, cwd in enumerate(folders):
        transcript = session(seed, cwd=cwd)
        transcript.prompt("Hello.")
        transcript.cwd = "/tmp"
        transcript.prompt("Now here.")
        save(projects, transcript)
    assert dict(ledger.refresh().rows("select cwd, project from sessions")) == folders


def test_no_secret_reaches_any_file(ledger, projects):
    secret = "ghp_" + "Zq7" * 12
    transcript = session()
    transcript.prompt(f"Use {secret}")
    long_output = "x " * 990 + secret + " y" * 4000  # The clip falls inside the secret.
    transcript.respond(f"With {secret}", bash(f"deploy {secret}", long_output))
    transcript.respond(
        "", Use("mcp__db__login", {"options": [{"password": "Zq7Zq7"}]}, f"No: {secret}", True)
    )
    transcript.add("attachment", attachment={"type": "hook_success", "content": secret})
    transcript.respond(f"Fixed with {secret}.")
    path = save(projects, transcript)
    path.write_text(f"{{broken {secret}\n{path.read_text()}")
    ledger.refresh()
    assert "Zq7" not in str(ledger.rows("from internal.entries")) + str(ledger.contents())
    assert ledger.value("select prompt from turns") == "Use [REDACTED]"
    assert not [
        file for file in ledger.home.root.rglob("*") if file.is_file() and b"Zq7Zq7" in file.read_bytes()
    ]
