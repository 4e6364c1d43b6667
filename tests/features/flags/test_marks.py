"""`beast flags`: what is listed, and all that a mark changes or must leave alone."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from beast_ledger import sql
from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.blocklist.promoter import run_promoter
from beast_ledger.pipelines.outputs.evolution_inputs import publish_inputs
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.shared.wording import FLAG_KINDS
from tests.support.commands import beast, beast_json
from tests.support.doubts import fit
from tests.support.habits import HABIT, days_ago, history_with_habit, stop_on_intent
from tests.support.ledger import Ledger
from tests.support.legacy import audit, write_lines
from tests.support.transcripts import checked_fix, save, session, unchecked_fix

CLAIMS = "dimension = 'verification_by_evidence'"


def ids(*arguments):
    return [flag["flag_id"] for flag in beast_json("flags", *arguments)]


@pytest.fixture
def demo(demo_ledger, tmp_path, monkeypatch):
    """A copy of the demo's side home, for this test to mark."""
    home = Home(tmp_path / "beast").side_home("demo")
    home.mark_as_side(demo_ledger.home.side)
    home.ledger.write_bytes(demo_ledger.home.ledger.read_bytes())
    monkeypatch.setenv("BEAST_HOME", str(home.root))
    return Ledger(home.root)


def offline_figures(ledger):
    with open_ledger(ledger.home) as connection:
        everything = {"first_day": "2000-01-01", "last_day": "2100-01-01", "projects": [], "by": None}
        changes = connection.execute(sql.read("queries/changes/tallies.sql"), everything).fetchall()
        connection.execute(
            """create temp table moments as
            select session_id, started_at as occurred_at, turn_id, null::varchar as tool_call_id from turns"""
        )
        given = {"until": 4e9, "dimensions": ["verification_by_evidence", "parallelism"]}
        trial = sorted(connection.execute(sql.read("queries/trial/outcomes.sql"), given).fetchall())
    return (
        changes,
        trial,
        [ledger.rows(f"from {name} order by all") for name in ("calibration", "judge_accuracy")],
    )


def test_every_kind_is_listed_by_seriousness_and_can_be_dismissed_without_touching_experiments(demo):
    listed = beast_json("flags")
    kinds = list(dict.fromkeys(flag["kind"] for flag in listed))
    assert set(kinds) == FLAG_KINDS.keys() - {"scope", "depth", "boldness"}
    assert kinds[:4] == list(FLAG_KINDS)[:4]
    assert len({flag["flag_id"] for flag in listed}) == len(listed)
    assert all(flag["evidence"] for flag in listed)
    leaks = "select turn_id, dimension from {} order by all"
    assert demo.rows(leaks.format("scores where score = 0")) == demo.rows(
        leaks.format("flags where dimension is not null")
    )
    before, contents = offline_figures(demo), demo.contents()

    beast("flags", "dismiss", "--days", 1000)
    assert (ids(), set(ids("--dismissed"))) == ([], {flag["flag_id"] for flag in listed})
    *_, count, hint = beast("flags", "--dismissed", "--limit", 1).stdout.splitlines()
    assert "Showing 1:" in count and re.fullmatch("To bring one back: .* flags reopen ID", hint)
    assert demo.rows("select min(score), (select count(*) from corrections) from scores") == [(1, 0)]
    assert demo.rows("select max(leaks), (select count(*) from rework_loops) from leak_rates") == [(0, 0)]
    report = beast_json("report")
    assert {each["kind"] for each in report["findings"]} <= {
        "interruption",
        "bare_continue",
        "after_compaction",
    }
    assert report["dismissed_flags"] == len(listed)
    assert offline_figures(demo) == before

    beast("flags", "reopen", "--days", 1000)
    assert demo.contents() == contents


def test_a_dismissal_at_once_leaves_every_file_and_what_the_hooks_say(ledger, projects):
    history_with_habit(projects, range(1, 6))
    latest = session(9, days_ago(1).replace(hour=15))
    turn_id = stop_on_intent(latest, "Zebra: let me sort that out now.")
    save(projects, latest)
    ledger.configure("blocklist: {auto_promote_days: 0}")
    beast("report", "--days", 30)
    run_promoter(ledger.context())
    beast("digest", "--as-of", days_ago(1).date())
    inputs = publish_inputs(ledger.context())[1]
    home = ledger.home
    files = [home.reports / "latest.html", home.digests / "LATEST.md", inputs, home.snapshot, home.blocklist]

    def citing():
        return [path for path in files if re.search(f"(?i)zebra|{turn_id}", path.read_text())]

    assert citing() == files

    flag_id = ledger.value(f"select flag_id from flags where turn_id = '{turn_id}'")
    assert f"flags dismiss {flag_id}" in files[0].read_text()
    assert f"Dismissed {flag_id} (stop on intent)" in beast("flags", "dismiss", flag_id[:7].upper()).stdout
    assert citing() == []
    assert "Last 30 days" in files[0].read_text()
    assert "(10/10)" in read_snapshot(str(home.root))["drift"]["text"]
    assert ledger.is_up_to_date()

    assert any(phrase in HABIT for phrase in read_snapshot(str(home.root))["phrases"])
    beast("flags", "dismiss", "--kind", "action_over_announcement")
    assert read_snapshot(str(home.root))["phrases"] == {}
    assert ledger.rows("select distinct hits, examples from blocklist_phrases") == [(0, [])]


def test_marks_survive_a_rebuild_a_refit_and_a_change_of_kind(ledger, projects, monkeypatch):
    fit(monkeypatch)
    made = session()
    wrong, right, unmarked = (unchecked_fix(made, f"It is {word} (p=0.9)") for word in ("on", "up", "in"))
    made.prompt("No. (p=0.9)")
    made.use(edit("/home/dev/app/a.py"))
    made.respond("Sorry.")
    save(projects, made)
    flags = {(flag["kind"], flag["turn_id"]): flag["flag_id"] for flag in beast_json("flags")}
    beast("flags", "dismiss", flags["unchecked_claim", wrong])
    beast(
        "flags",
        "confirm",
        flags["unchecked_claim", right],
        *ids("--kind", "correction", "--kind", "rework_loop"),
    )

    fit(monkeypatch, kind="contradicted_claim")
    ledger.home.ledger.unlink()
    claims = f"select turn_id, kind, verdict from flags where {CLAIMS}"
    assert set(ledger.refresh().rows(claims)) == {
        (wrong, "contradicted_claim", "dismissed"),
        (right, "contradicted_claim", "confirmed"),
        (unmarked, "contradicted_claim", None),
    }
    assert set(ids("--all")) == set(flags.values())

    fit(monkeypatch, threshold=0.95)
    assert {row[0] for row in ledger.refresh().rows(claims)} == {wrong, right}
    assert ledger.rows(f"select turn_id, score, quote from scores where {CLAIMS}") == [
        (right, 0, "It is up (p=0.9)")
    ]
    assert ledger.rows("select corrected_turn_id, source from corrections") == [(unmarked, "prompt")]
    assert {"verification_by_evidence", "correction"} <= {
        each["kind"] for each in beast_json("report")["findings"]
    }


def test_bad_input_marks_nothing_and_hostile_text_is_inert(ledger, projects, monkeypatch):
    fit(monkeypatch)
    made = session(cwd="/app/\x1b[2J[bold]")
    for _ in range(17):
        unchecked_fix(made, "\x1b]0;title\x07 [red]Fixed\u202e\nnow (p=0.9)")
    save(projects, made)
    known = ids("--kind", "unchecked_claim")
    shown = beast("flags", color=True).stdout
    assert "[red]Fixed" in shown and not any(mark in shown for mark in "\x1b\x07\u202e")
    shared = next(key[0] for key in known if sum(each[0] == key[0] for each in known) > 1)
    for arguments, code, words in [
        (("dismiss", known[0], "zz'"), 1, "No flag's id starts with `zz'`"),
        (("dismiss", ""), 1, "No flag's id"),
        (("dismiss", shared), 1, "Give more of the id"),
        (("dismiss",), 2, "Give either ids, or a filter"),
        (("dismiss", known[0], "--days", 1), 2, "Give either ids, or a filter"),
        (("--days", 1, "dismiss"), 2, "Put the options after"),
        (("dismiss", "--kind", "claim"), 1, "The kinds are: contradicted_claim"),
        (("dismiss", "--project", "other"), 1, "No project is called other"),
        (("dismiss", "--session", "zz"), 1, "No session's id"),
    ]:
        assert words in beast("flags", *arguments, code=code).stderr
    assert not (ledger.home.journal / "flags.jsonl").exists()

    beast("flags", "confirm", known[0])
    swept = beast_json("flags", "dismiss", "--kind", "unchecked_claim", "--session", made.session_id[:8])
    assert swept["flag_ids"] == known[1:]


def test_a_side_home_names_itself_and_keeps_its_marks(ledger, projects, tmp_path, monkeypatch):
    own, other = session(1), session(2)
    for made in (own, other):
        unchecked_fix(made)
        save(tmp_path / "given", made)
    save(projects, own)
    (line,) = (
        line for line in beast("report", tmp_path / "given").stdout.splitlines() if line.startswith("Flags:")
    )
    side = Ledger(Path(shlex.split(line)[1].removeprefix("BEAST_HOME=")))
    only_there = side.value(f"select flag_id from flags where {CLAIMS} and session_id = '{other.session_id}'")
    assert f"BEAST_HOME={side.home.root}" in beast("flags", "dismiss", only_there, code=1).stderr
    with monkeypatch.context() as patch:
        patch.setenv("BEAST_HOME", str(side.home.root))
        beast("flags", "dismiss", *side.column(f"select flag_id from flags where {CLAIMS}"))
    assert beast_json("report", tmp_path / "given")["dismissed_flags"] == 2
    assert ledger.column(f"select verdict from flags where {CLAIMS}") == [None]

    beast("forget", "--session", own.session_id, "--yes")
    assert own.session_id not in (side.home.journal / "flags.jsonl").read_text()
    assert beast_json("report", tmp_path / "given")["dismissed_flags"] == 1


def test_marks_follow_export_restore_exclusion_and_forget(ledger, projects, tmp_path):
    kept, gone = session(1), session(2, cwd="/home/dev/secret")
    for made, words in ((kept, "Fixed. All tests pass."), (gone, "Fixed. All zebra tests pass.")):
        checked_fix(made)
        unchecked_fix(made, words)
        save(projects, made)
    beast("flags", "dismiss", "--kind", "unchecked_claim", "--kind", "contradicted_claim")
    beast("export", tmp_path / "team")
    assert ledger.column(f"select score from '{tmp_path}/team/scores/**/*.parquet' where {CLAIMS}") == [1, 1]
    exported = f"select verdict from '{tmp_path}/team/flags/**/*.parquet' where kind like '%claim'"
    assert ledger.column(exported) == ["dismissed"] * 2

    ledger.configure("exclude_projects: [/home/dev/secret]")
    ledger.home.ledger.write_bytes(b"not a ledger")
    shutil.rmtree(ledger.home.backups)
    beast("restore")
    assert [flag["session_id"] for flag in beast_json("flags", "--dismissed")] == [kept.session_id]

    ledger.configure("")
    assert len(ids("--dismissed")) == 2
    beast("forget", "--session", gone.session_id, "--yes")
    assert len(ids("--dismissed")) == 1
    assert "zebra" not in json.dumps(ledger.column("select body from internal.journal"))
    assert "zebra" not in (ledger.home.journal / "flags.jsonl").read_text()


def test_imported_leaks_and_corrections_can_be_dismissed_and_erased(ledger, tmp_path):
    leaks = [
        audit(days_ago(day), leaks=[{"dim": "deferrals", "quote": "zebra"}], deferrals=0) for day in (9, 2)
    ]
    said = {"ts": days_ago(2).isoformat(), "session": "old", "user_quote": "No."}
    beast(
        "import",
        write_lines(tmp_path / "drift.jsonl", leaks),
        write_lines(tmp_path / "corrections.jsonl", [said]),
    )
    _, older = ids("--kind", "deferrals")
    beast("flags", "dismiss", older, *ids("--kind", "correction"))
    assert ledger.rows("select count(*), (select count(*) from corrections) from scores") == [(1, 0)]
    beast("forget", "--before", days_ago(5).date(), "--yes")
    assert [flag["kind"] for flag in beast_json("flags", "--dismissed")] == ["correction"]
    assert "zebra" not in (ledger.home.journal / "flags.jsonl").read_text()


def test_dismissals_after_one_script_offer_the_line_that_cures_them(ledger, projects):
    made = session()
    for _ in range(3):
        made.prompt("Fix the discount.")
        made.use(edit("/home/dev/app/discount.py"), bash("git prove", "fine"))
        made.respond("Fixed. All tests pass.")
    save(projects, made)
    ledger.configure("check_commands: [just verify]")
    first, second, _ = ids("--kind", "unchecked_claim", "--kind", "contradicted_claim")
    assert "check_commands" not in beast("flags", "dismiss", first).stdout
    *_, why, line = beast("flags", "dismiss", second).stdout.splitlines()
    assert why.startswith("2 claims that you dismissed came after `git prove`, as did 1 still open.")
    assert line == 'check_commands: ["just verify", "git prove"]'
    ledger.configure(line)
    assert "settings have changed since" in beast("status").stdout
    assert "check_commands" not in beast("flags").stdout
    assert "; up to date" in beast("status").stdout
    assert ledger.column(f"select score from scores where {CLAIMS}") == [1, 1, 1]
    assert ledger.column("select distinct check_state from handbacks") == ["checked"]


def test_two_flags_whose_ids_would_clash_stop_no_refresh(ledger, projects):
    made = session()
    for turn_id in ("turn-1676544", "turn-2220684"):  # Their digests share ten digits.
        given = unchecked_fix(made)
        made.rows = json.loads(json.dumps(made.rows).replace(given, turn_id))
    save(projects, made)
    short, long = ledger.refresh().column(f"select flag_id from flags where {CLAIMS} order by 1")
    assert (len(short), long[:10]) == (10, short)
    beast("flags", "dismiss", long)
    assert ledger.column(f"select verdict from flags where {CLAIMS} order by flag_id") == [None, "dismissed"]
