"""Real rows with a part replaced by any JSON, through each reader and the hooks, and on into a report.

All of a test's examples go into one ledger, as a build takes a second. `--hypothesis-profile long` runs more.
"""

import copy
import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.hooks import entry
from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.models.demo.transcript import bash, edit, read
from beast_ledger.pipelines.features.legacy.importer import Importer
from beast_ledger.pipelines.outputs.report.publish import publish_report
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from tests.support.habits import days_ago
from tests.support.hooks import sent_call
from tests.support.legacy import audit, ts, write_lines
from tests.support.transcripts import checked_fix, session, unchecked_fix

AWKWARD = [
    "",
    "\ud800",
    "\0",
    "9999-12-31T23:59:59Z",
    "0001-01-01T00:00:00+14:00",
    "'; --",
    "../..",
    2**63,
    -1,
    1e300,
]
ANY_JSON = st.recursive(
    st.sampled_from([None, True, *AWKWARD]) | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner)
    ),
    max_leaves=4,
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@st.composite
def mutated(draw, rows):
    rows = copy.deepcopy(rows)
    for _ in range(draw(st.integers(1, 3))):
        if found := list(places(rows[draw(st.integers(0, len(rows) - 1))])):
            holder, key = found[draw(st.integers(0, len(found) - 1))]
            holder[key] = draw(ANY_JSON)
    return rows


def survives(ledger):
    context = ledger.refresh(is_full=True).context()
    publish_snapshot(ledger.home)
    return publish_report(context)


def test_no_transcript_stops_a_refresh_or_costs_a_sound_session(ledger, projects):
    sound, other = session(0, days_ago(1)), session(1, days_ago(1))
    turn_id = unchecked_fix(sound)
    checked_fix(other)
    ids = {other.session_id, *(row["uuid"] for row in other.rows), "msg_", "toolu_"}
    files = [write_lines(projects / "sound.jsonl", sound.rows)]

    @given(mutated(other.rows))
    def write(rows):
        text = "\n".join(map(json.dumps, rows))
        for each in ids:
            text = text.replace(each, f"{each}{len(files)}-")
        files.append(write_lines(projects / f"{len(files)}.jsonl", [text]))

    write()
    assert survives(ledger).coverage.turns > len(files) / 2
    assert ledger.column(f"select score from scores where turn_id = '{turn_id}'") == [0]


def test_no_payload_makes_a_hook_write_what_a_refresh_cannot_read(hooks, ledger, capfd):
    home = str(ledger.home.root)
    common = {
        "session_id": "fuzzed",
        "prompt_id": "p",
        "cwd": "/app",
        "transcript_path": "/none/fuzzed.jsonl",
    }
    uses = [edit("/app/a.py"), bash("pytest", "1 failed", 1), read("/app/b.py")]
    events = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "Fix it."},
        {"hook_event_name": "PreToolUse", **sent_call(uses[1])},
        {"hook_event_name": "PostToolBatch", "tool_calls": list(map(sent_call, uses))},
        {"hook_event_name": "Stop", "last_assistant_message": "All tests pass. Let me commit it now."},
    ]
    hooks.configure("feedback: {blocker: true}")
    snapshot = read_snapshot(home)

    @given(mutated([common | event for event in events]))
    def send(payloads):
        for payload in payloads:
            with suppress(Exception):  # `main` records a fault and exits 0.
                entry.handle_payload(home, json.loads(json.dumps(payload)), snapshot, is_observing=False)
        printed = capfd.readouterr()
        assert printed.err == "" and printed.out[:22] in ("", '{"hookSpecificOutput":')

    send()
    survives(ledger)
    assert ledger.value("select count(*) from rejected_lines") == 0
    assert ledger.value("select count(*) from hook_events") > 200
    assert {path.parent for path in ledger.home.root.parent.rglob("*.jsonl")} == {ledger.home.raw_hooks}


def test_no_legacy_row_stops_an_import_or_a_refresh(ledger, tmp_path):
    when = {"ts": ts(days_ago(2)), "session": "old"}
    phrase = {"id": "ph_a", "phrase": "for now", "status": "active", "hits": 5, "examples": ["ok for now"]}
    phrase |= {
        "dim_primary": "scope",
        "dim_counts": {"scope": 5},
        "first_seen_ts": ts(days_ago(20)),
        "trigger_count": 1,
    }
    rows = [
        audit(days_ago(2), leaks=[{"dim": "scope", "quote": "ok for now", "fix": "All."}], scope=0, depth=1),
        when | {"user_quote": "No.", "matched_pattern": "negative_eval"},
        when | {"injected": True, "skipped_reason": None},
        when | {"intent_phrase": "let me", "tail_excerpt": "Let me go"},
        when | {"event": "checkpoint", "step": 4, "signals": {"error_rate": 1.0}},
        when | {"event": "candidate_added", "actor": "promoter", "id": "ph_a", "details": phrase.copy()},
        phrase,
    ]
    files = []

    @given(mutated(rows))
    def write(changed):
        *lines, listed = json.loads(
            json.dumps(changed).replace('"old"', f'"s{len(files)}"').replace("ph_a", f"ph_{len(files)}")
        )
        files.append(write_lines(tmp_path / f"{len(files)}.jsonl", lines))
        files.append(write_lines(tmp_path / f"{len(files)}.yaml", [{"phrases": [listed]}]))

    write()
    Importer(ledger.home, is_dry_run=False).run(files)
    assert survives(ledger).imported.scores > len(files) / 2
    assert ledger.value("select count(*) from rejected_lines") == 0
