"""`beast import`."""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml

from beast_ledger.pipelines.features.legacy.importer import Importer
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago
from tests.support.hooks import recent_history
from tests.support.legacy import audit, ts, write_lines
from tests.support.transcripts import checked_fix, save, session, unchecked_fix

WEEK = {
    "deferrals": (217, 487),
    "scope": (340, 838),
    "boldness": (225, 694),
    "depth": (193, 680),
    "sequencing": (120, 477),
    "parallelism": (47, 875),
}


@pytest.fixture
def theirs():
    return Path(os.environ["HOME"]) / ".claude" / "beast-mode"


def test_the_arithmetic_matches_theirs_however_often_it_is_imported(ledger, projects, theirs):
    rows = [
        audit(
            datetime(2026, 5, 20, tzinfo=UTC) + timedelta(minutes=11 * n),
            f"s{n % 30}",
            **{name: None if n >= total else int(n >= leaks) for name, (leaks, total) in WEEK.items()},
        )
        for n in range(875)
    ]
    path = write_lines(theirs / "ledger" / "drift.jsonl", rows)
    assert [(each["taken"], each["already_there"]) for each in beast_json("import")] == [(875, 0)]
    copy = theirs.parent / "copy.jsonl"
    copy.write_text(path.read_text().replace("+00:00", "Z"), encoding="utf-16", newline="\r\n")
    assert [(each["taken"], each["already_there"]) for each in beast_json("import", copy)] == [(0, 875)]
    rates = ledger.rows("select dimension, leaks, applicable, rate from leak_rates where day = '2026-05-26'")
    assert sorted(rates) == [(name, k, n, pytest.approx(k / n)) for name, (k, n) in sorted(WEEK.items())]
    index = ledger.rows("select passes, applicable, round(rate, 3) from beast_index where day = '2026-05-26'")
    assert index == [(2909, 4051, 0.718)]
    recent_history(projects)
    assert "The method changed on" in beast("report").stdout
    assert 'class="mark"' in (ledger.home.reports / "latest.html").read_text()


def test_rows_match_our_turns_whichever_comes_first_and_ours_win(ledger, projects, theirs):
    transcript, rows, turn_ids = session(start=days_ago(1)), [], []
    for play in (unchecked_fix, checked_fix):
        turn_ids.append(play(transcript))
        ended = datetime.fromisoformat(transcript.rows[-1]["timestamp"]) + timedelta(seconds=0.4)
        rows.append(audit(ended, transcript.session_id, version=2, verification_by_evidence=1, scope=0))
    rows.append(audit(ended + timedelta(seconds=5), transcript.session_id, scope=1))  # A second stop.
    rows.append(audit(ended + timedelta(hours=2), transcript.session_id, scope=0))
    said = []
    for words in ("No, that's wrong. It is still broken.", "Don't forget the docs."):
        turn_ids.append(transcript.prompt(words))
        said.append(
            {"ts": transcript.rows[-1]["timestamp"], "session": transcript.session_id, "user_quote": words}
        )
        transcript.respond("I see.")
    write_lines(theirs / "ledger" / "drift.jsonl", rows)
    write_lines(theirs / "calibration" / "corrections.jsonl", [*said, said[0] | {"session": "gone"}])
    beast("import")
    assert ledger.value("select count(*) from scores where turn_id is null") == 6
    save(projects, transcript)
    assert set(ledger.refresh().rows("select turn_id, dimension, score, source from scores")) == {
        (turn_ids[0], "verification_by_evidence", 0, "structural"),
        (turn_ids[1], "verification_by_evidence", 1, "structural"),
        (turn_ids[0], "scope", 0, "legacy"),
        (turn_ids[1], "scope", 1, "legacy"),
        (None, "scope", 0, "legacy"),
    }
    assert ledger.value("select count(*) from score_observations where source = 'legacy'") == 6
    assert set(ledger.rows("select prompt_turn_id, corrected_turn_id, source from corrections")) == {
        (turn_ids[2], turn_ids[1], "prompt"),
        (turn_ids[3], turn_ids[2], "legacy"),
        (None, None, "legacy"),
    }


def test_it_says_what_it_skipped_and_why(ledger, theirs):
    day, secret = days_ago(30), "ghp_" + "a1B2" * 9
    good = audit(day, leaks=[{"dim": "scope", "quote": f"used {secret} for now"}, 7], scope="0", depth=True)
    odd = audit(day + timedelta(1), scope=0.5, depth=[1], mood=1, boldness=1.0)
    torn = json.dumps(good)[:30] + json.dumps(audit(day + timedelta(2), scope=1))
    rows = [good, odd, torn, good | {"ts": "soon"}, audit(day + timedelta(3), scope=None), "[1]"]
    path = write_lines(theirs / "ledger" / "drift.jsonl", rows)
    path.write_text(path.read_text() + '{"ts": "20')
    when = {"ts": ts(day), "session": "abcdefabcdef"}
    runs = [
        when | {"injected": True},
        when | {"injected": False, "skipped_reason": "recursion_guard_auditor"},
    ]
    write_lines(theirs / "rules" / "preturn-injections.jsonl", runs)
    write_lines(
        theirs / "rules" / "action-gap-events.jsonl",
        [when | {"intent_phrase": "let me", "tail_excerpt": "So. Let me go"}],
    )
    write_lines(
        theirs / "receipts" / "2026-01-01.jsonl", [when | {"receipt_type": "calibration", "user_quote": "no"}]
    )
    step = when | {"event": "checkpoint", "step": 4, "signals": {"error_rate": 1.0, "diversity": 1.0}}
    write_lines(theirs.parent / "hooks" / "autohealth-trace.jsonl", [step, step | {"step": 5}])
    write_lines(
        theirs / "digests" / "2026-05-01.md",
        ["---\ndate: 2026-05-01\nturns_audited: 9\nleak_rate: 0.72\n---"],
    )
    before = {each: each.read_bytes() for each in theirs.parent.rglob("*.*")}
    assert "3 to take" in beast("import", "--dry-run").stdout and not ledger.home.journal.exists()
    found = {each["kind"]: each for each in beast_json("import")}
    assert {each: each.read_bytes() for each in theirs.parent.rglob("*.*")} == before
    assert {kind: (each["taken"], sum(each["skipped"].values())) for kind, each in found.items()} == {
        "drift ledger": (3, 5),
        "injections": (1, 1),
        "action gaps": (1, 0),
        "receipts": (0, 1),
        "autohealth trace": (2, 0),
        "digests": (1, 0),
    }
    assert sum(found["drift ledger"]["parts_left_out"].values()) == 3
    assert ledger.value("select count(*) from scores") == 4
    assert secret not in (ledger.home.journal / "legacy.jsonl").read_text()
    details = {
        kind: json.loads(text) for kind, text in ledger.rows("select kind, details from legacy_events")
    }
    assert details["digest"]["leak_rate"] == 0.28 and details["action_gap"]["quote"] == "Let me go"
    assert details["health_trace"]["signals"] == {"error_rate": None, "diversity": 1.0}


@pytest.mark.parametrize("has_log", [True, False])
def test_the_blocklist_arrives_as_it_stood(ledger, theirs, has_log):
    def phrase(key, status, first_seen, **fields):
        times = {"first_seen_ts": ts(days_ago(first_seen)), "last_seen_ts": ts(days_ago(first_seen))}
        return {
            "id": key,
            "phrase": f"habit {key}",
            "status": status,
            "hits": 7,
            "source": "haiku",
            **times,
            **fields,
        }

    def line(day, event, key, actor="promoter", **details):
        return {
            "ts": ts(days_ago(day) + timedelta(seconds=1)),
            "event": event,
            "id": key,
            "actor": actor,
            "details": details,
        }

    used = {"promoted_ts": ts(days_ago(20)), "last_triggered_ts": ts(days_ago(4)), "trigger_count": 2}
    phrases = [phrase("a", "active", 30, **used), phrase("b", "retired", 30), phrase("c", "candidate", 2)]
    write_lines(
        theirs / "rules" / "blocklist.yaml",
        [yaml.safe_dump({"updated_ts": ts(days_ago(1)), "phrases": phrases})],
    )
    log = [
        line(day, "candidate_added", key, phrase=f"habit {key}")
        for key, day in zip("abc", (30, 30, 2), strict=True)
    ]
    log += [line(20, "auto_promoted", "a"), line(25, "manual_retired", "b", "adrian")]
    log += [line(day, "triggered", "a", "pre-turn-hook", session="old") for day in (9, 4)]
    write_lines(theirs / "rules" / "blocklist-log.jsonl", log if has_log else [])
    beast("import")
    beast("blocklist", "retire", "habit c")
    assert sum(each["taken"] for each in beast_json("import")) == 0
    saved_again = {"updated_ts": ts(datetime.now(UTC)), "phrases": phrases}  # Their daily job is still on.
    write_lines(theirs / "rules" / "blocklist.yaml", [yaml.safe_dump(saved_again)])
    assert sum(each["taken"] for each in beast_json("import")) == 0
    assert [
        (p["id"], p["status"], p["hits"], p["trigger_count"]) for p in beast_json("blocklist", "list")
    ] == [
        ("a", "active", 7, 2),
        ("b", "retired", 7, 0),
        ("c", "retired", 7, 0),
    ]


def test_their_constitution_replaces_only_our_default(ledger, theirs):
    path = write_lines(theirs.parent / "instructions" / "beast-mode-constitution.md", ["# Theirs"])
    beast("import")
    assert ledger.home.constitution.read_text() == "# Theirs\n"
    path.write_text("# Theirs, again")
    assert "so that stays" in beast("import", path).stdout
    assert ledger.home.constitution.read_text() == "# Theirs\n"


def test_a_wrong_path_is_explained(ledger, projects, tmp_path):
    assert "If it is elsewhere" in beast("import").stdout
    assert "does not exist" in beast("import", tmp_path / "nowhere", code=1).stderr
    transcript = session()
    checked_fix(transcript)
    assert "Transcripts go to" in beast("import", save(projects, transcript), code=1).stderr
    broken = write_lines(tmp_path / "blocklist.yaml", ["phrases: [", "a: b: c"])
    assert "not valid YAML" in beast("import", broken, code=1).stdout


def test_an_import_into_a_side_home_leaves_the_users_constitution(ledger, projects, theirs):
    path = write_lines(theirs.parent / "instructions" / "beast-mode-constitution.md", ["# Theirs"])
    side = ledger.home.side_home_for([projects])
    (report,) = Importer(side, is_dry_run=False).run([path])
    assert "side home" in report.note and not ledger.home.constitution.exists()
    assert [each.read_text() for each in side.constitutions.iterdir()] == ["# Theirs\n"]


def test_audits_with_no_session_or_transcript_are_neither_one_session_nor_called_unscored(ledger, theirs):
    rows = [audit(days_ago(day), "unknown", scope=day % 2) for day in range(1, 21)]
    write_lines(theirs / "ledger" / "drift.jsonl", rows)
    beast("import")
    (scope,) = beast_json("changes")["metrics"]
    assert (scope["is_tested"], scope["level"]["sessions"]) == (True, 20)
    run = beast_json("evolve")
    assert "Imported faults with no transcript cannot be cited" in run["message"]
    assert "scope" not in Path(run["inputs"]).read_text().partition("Not scored at all")[2]
