"""Raw rows: written whole, archived once, and equal to the replay."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.hooks import files
from beast_ledger.models.demo.transcript import bash, read
from beast_ledger.models.text import cpython
from beast_ledger.pipelines.features.upkeep.housekeeping import prune_files
from tests.support.commands import beast
from tests.support.ledger import SHARED
from tests.support.transcripts import append, checked_fix, save, session

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(values)
def test_quick_json_agrees_with_json(value):
    written = cpython.dumps(value)
    assert written == json.dumps(value, separators=(",", ":")).encode()
    assert cpython.loads(written) == json.loads(written)


@given(st.lists(st.integers(0, 90_000), max_size=8))
def test_rows_are_read_back_from_the_end_whatever_their_size(tmp_path_factory, sizes):
    path = str(tmp_path_factory.mktemp("tail") / "rows.jsonl")
    rows = [{"number": number, "text": "x" * size} for number, size in enumerate(sizes)]
    for row in rows:
        files.append_row(path, row)
    assert list(files.latest_rows(path, 10**9)) == rows[::-1]


def test_parallel_hooks_never_lose_or_tear_a_row(hooks):
    def send(number):
        hooks.batch(
            *[read(f"/{number}/{each}", "x" * 3900) for each in range(40)], agent_id=f"agent-{number}"
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send, range(32)))
    assert sorted(row["agent_id"] for row in hooks.rows()) == sorted(
        f"agent-{number}" for number in range(32)
    )
    assert {len(row["calls"]) for row in hooks.rows()} == {40}


def test_a_row_torn_by_a_full_disk_costs_no_other(hooks, ledger):
    hooks.prompt("One.")
    append(ledger.home.raw_hooks / "live.jsonl", b'{"v":1,"event":"PostToolBatch","agent_id":null,"id"')
    hooks.batch(bash("ls"))
    assert ledger.refresh().value("select count(*) from hook_events") == 2
    assert ledger.value("select count(*) from rejected_lines") == 1


def test_raw_rows_are_redacted_and_clipped(hooks, ledger):
    secret = "ghp_" + "Zq7" * 12
    hooks.prompt(f"Use {secret} " + "word " * 100_000)
    for _ in range(4):
        hooks.batch(bash(f"deploy {secret}", f"Error: bad key {secret}\n" + "line\n" * 100_000, 1))
    hooks.stop(f"I used {secret}")
    raw = (ledger.home.raw_hooks / "live.jsonl").read_bytes()
    assert b"BEAST SPIRAL" in raw
    assert b"Zq7" not in raw
    assert len(raw) < 70_000


def test_a_session_with_no_transcript_shows_as_unscored(hooks, ledger):
    hooks.prompt()
    hooks.batch(bash("false", "", 1))
    assert ledger.refresh().rows("select session_id, has_transcript from hook_sessions") == [("live", False)]
    assert ledger.rows("select target, outcome, is_in_transcript from hook_calls") == [
        ("false", "failed", False)
    ]
    assert ledger.value("select count(*) from sessions") == 0
    assert "1 session that left no transcript" in beast("status").stdout


def test_a_hook_tells_ingest_where_else_to_look(hooks, ledger, tmp_path):
    transcript = session(session_id="live")
    turn_id = checked_fix(transcript)
    path = save(tmp_path / "another config", transcript)
    hooks.fire(
        "UserPromptSubmit", prompt="Fix.", prompt_id=transcript.rows[0]["promptId"], transcript_path=str(path)
    )
    assert ledger.refresh().rows("select turn_id from hook_events") == [(turn_id,)]
    assert ledger.value("select has_transcript from hook_sessions")
    assert ledger.is_up_to_date()


def test_raw_files_are_pruned_only_when_old_and_archived(hooks, ledger):
    long_ago = (time.time() - 20 * 86_400,) * 2
    for name in ("old", "fresh", "unread"):
        if name == "unread":
            ledger.refresh()
        hooks.prompt(session_id=name)
        if name != "fresh":
            os.utime(ledger.home.raw_hooks / f"{name}.jsonl", long_ago)
    prune_files(ledger.context())
    assert sorted(path.stem for path in ledger.home.raw_hooks.iterdir()) == ["fresh", "unread"]
    hooks.prompt(session_id="old")  # Resumed after the pruning.
    assert ledger.refresh().column("select session_id from injections order by 1") == [
        "fresh",
        "old",
        "old",
        "unread",
    ]


@pytest.mark.usefixtures("corpus")
def test_on_every_capture_live_alerts_and_health_equal_the_replay(hooks, ledger):
    captures = sorted((SHARED / "claude-code" / "captures").iterdir())
    for capture in captures:
        for line in (capture / "hooks.jsonl").read_bytes().splitlines():
            hooks.send(json.loads(line))
    ledger.refresh().refresh(*(capture / "projects" for capture in captures))
    live = ledger.rows(
        "select tool_call_id, alert_kind from hook_calls where alert_kind is not null order by 1"
    )
    assert live == ledger.rows("select tool_call_id, kind from spiral_alerts order by 1")
    assert live
    compared = ledger.column(
        """select (live.health, live.outcome) = (call_health.health, tool_calls.outcome)
        from hook_calls as live left join call_health using (tool_call_id)
        left join tool_calls using (tool_call_id)"""
    )
    assert len(compared) > 20
    assert all(compared)
    assert ledger.value("select count(*) from hook_sessions where not has_transcript") == 0
