"""`beast changes` on real ledgers."""

import os
import shutil
import subprocess
from datetime import date, timedelta

import duckdb
import pytest

from beast_ledger.models.demo.transcript import read
from beast_ledger.pipelines.features.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.reader import open_ledger
from tests.support.commands import beast, beast_json
from tests.support.ledger import Ledger
from tests.support.transcripts import START, checked_fix, save, session, unchecked_fix

CLAIMS = "verification_by_evidence"
CHANGE_DAY = START.date() + timedelta(20)
EVERYTHING = Scope(date(2030, 1, 1))


def commit_rules(project):
    (project / "CLAUDE.md").write_text("Be brief.")
    when = f"{CHANGE_DAY - timedelta(1)}T18:00:00Z"
    git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add rules"]):
        subprocess.run(
            [*git, *arguments], env=os.environ | {"GIT_COMMITTER_DATE": when}, check=True, capture_output=True
        )


@pytest.fixture(scope="module")
def regressed(tmp_path_factory):
    """A session a day. From day 20 a new model and client claim more without checking.

    From day 10 the client writes too few tokens, which is no change in the agent.
    """
    root = tmp_path_factory.mktemp("regressed")
    project = root / "secret-project"
    project.mkdir()
    commit_rules(project)
    for number in range(40):
        is_later = number >= 20
        names = {"model": f"model-{1 + is_later}", "version": f"2.1.{9 + is_later}"}
        transcript = session(number, START + timedelta(number), cwd=str(project), **names)
        for turn in range(6):
            (unchecked_fix if turn < number % 2 + 4 * is_later else checked_fix)(transcript)
        for row in transcript.rows:
            if row["type"] == "assistant" and 10 <= number < 30:
                row["message"]["stop_reason"] = None
                row["message"]["usage"]["output_tokens"] = 1
        transcript.prompt("Thanks.")
        transcript.use(read("/home/dev/app/total.py"))
        transcript.respond("You are welcome.")
        save(root / "transcripts", transcript)
    return Ledger(root / "beast").refresh(root / "transcripts")


@pytest.fixture
def at_home(regressed, monkeypatch):
    monkeypatch.setenv("BEAST_HOME", str(regressed.home.root))


@pytest.fixture
def editable(regressed, tmp_path):
    with duckdb.connect(shutil.copy(regressed.home.ledger, tmp_path / "ledger.duckdb")) as connection:
        for table in ("scores", "tool_calls"):  # Without keys, and not as views.
            connection.execute(f"create temp table {table} as from ledger.main.{table}")
        view = catalog.table("dated_scores").query.replace("from scores", "from temp.scores")
        connection.execute(f"create or replace view internal.dated_scores as {view}")
        yield connection


def claims_in(found, key="changes"):
    (only,) = [each for each in found[key] if each["metric"] == CLAIMS]
    return only


def test_it_dates_and_sizes_a_change_and_says_what_it_coincides_with(at_home):
    found = beast_json("changes")
    change = claims_in(found)
    assert (change["day"], change["is_worse"], change["is_confirmed"]) == (str(CHANGE_DAY), True, True)
    assert change["before"] == {"value": pytest.approx(10 / 120), "count": 10, "total": 120, "sessions": 20}
    assert 0.5 < change["difference"]["low"] < 4 / 6 < change["difference"]["high"] < 0.8
    assert [event["name"] for event in change["coincides_with"]] == ["model-2", "2.1.10", "CLAUDE.md"]
    assert len(found["metrics"]) == 9
    assert all(each["smallest_rise"] > 0 for each in found["metrics"] if each["status"] == "no_change")
    assert beast_json("changes") == found
    assert "look again" not in beast("changes").stdout
    assert f"Worse: {change['sentence'].partition(':')[0]}" in beast("changes").stdout


def test_sessions_with_miscounted_tokens_are_left_out(at_home):
    (tokens,) = [each for each in beast_json("changes")["metrics"] if each["metric"] == "tokens_per_turn"]
    assert tokens["level"]["sessions"] == 20


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        (["--by", "model"], ["model-1", "model-2"]),
        (["--by", "version"], ["2.1.9", "2.1.10"]),
        (["--split", CHANGE_DAY], None),
    ],
)
def test_direct_comparisons(at_home, options, groups):
    found = beast_json("changes", *options)
    change = claims_in(found)
    assert (change["groups"], change["before"]["count"], change["after"]["count"]) == (groups, 10, 90)
    assert claims_in(found, "metrics")["effect"]["difference"] == change["difference"]
    assert "8.3%" in beast("changes", *options).stdout


@pytest.mark.parametrize("options", [[], ["--by", "model"], ["--project", "secret-project"]])
def test_markdown_names_nothing_private(at_home, options):
    printed = beast("changes", "--markdown", *options).stdout
    assert "Unsupported claims rose from 8.3% to 75%" in printed
    assert "model-2" in printed
    assert [word for word in ("secret", "/", "CLAUDE.md", "discount", "caused") if word in printed] == []


def test_options_narrow_the_history(at_home):
    assert beast_json("changes", "--as-of", CHANGE_DAY - timedelta(1))["changes"] == []
    later = beast_json("changes", "--as-of", CHANGE_DAY + timedelta(19), "--days", 20)
    assert (later["first_day"], later["changes"]) == (str(CHANGE_DAY), [])
    assert "Not enough data" in beast("changes", "--split", "2020-01-01").stdout
    for options in ([], ["--by", "version"], ["--split", "2020-01-01"], ["--markdown"]):
        assert "no turns to compare" in beast("changes", "--as-of", "2020-01-01", *options).stdout


def test_what_could_have_been_missed_is_not_called_no_change(at_home):
    soon_after = ["changes", "--by", "model", "--as-of", CHANGE_DAY + timedelta(2), "--days", 10]
    verdict = claims_in(beast_json(*soon_after), "metrics")
    assert (verdict["status"], verdict["is_tested"]) == ("not_enough_data", True)
    printed = beast(*soon_after).stdout
    assert printed.startswith("Can't tell between models")
    assert "no change" not in printed.lower() and "no large change" not in printed


def test_wrong_usage(at_home):
    assert "not both" in beast("changes", "--by", "model", "--split", "2026-03-01", code=2).output
    assert "not both" in beast("changes", "--json", "--markdown", code=2).output
    assert "No project is called" in beast("changes", "--project", "absent", code=1).output


def edit_scores(connection, edit):
    connection.execute(
        f"""create table edited as from internal.offline_scores; update edited set {edit};
        create or replace view internal.offline_scores as from main.edited"""
    )


@pytest.mark.parametrize(
    "edit",
    [
        "version = 'another'",
        "source = 'legacy', turn_id = null, session_id = 'gone ' || session_id",
        "source = 'legacy', turn_id = null, session_id = null, sampling_probability = null",
    ],
)
def test_a_change_of_method_is_never_a_finding(editable, edit):
    edit_scores(editable, f"{edit} where occurred_at < '{CHANGE_DAY}'")
    (verdict,) = [each for each in changes_over_time(editable, EVERYTHING).metrics if each.metric == CLAIMS]
    assert (verdict.baselines, verdict.level.value) == (2, pytest.approx(0.75))
    assert verdict.is_tested and verdict.status != "changed"


def test_sampled_scores_are_weighted(editable):
    edit_scores(editable, "sampling_probability = 0.25 where score = 1")
    (change,) = [each for each in changes_over_time(editable, EVERYTHING).changes if each.metric == CLAIMS]
    assert change.after.count == 90
    assert 4 / 12 < change.after.value < 5 / 9


def test_a_constitution_and_the_agents_own_edit_to_a_rule_file_are_lined_up(editable):
    editable.execute(
        f"""create temp table hook_sessions as
        select session_id, if(started_at < '{CHANGE_DAY}', 'aaa', 'bbb') as constitution_hash from sessions;
        update tool_calls set file_path = 'C:\\app\\.claude\\rules\\style.md'
        where tool_kind = 'edit' and called_at::date = '{CHANGE_DAY}'"""
    )
    (change,) = [each for each in changes_over_time(editable, EVERYTHING).changes if each.metric == CLAIMS]
    assert "Constitution bbb" in change.sentence
    assert "a change to style.md" in change.sentence


def test_the_corpus_has_every_metric_and_its_miscounted_tokens_are_no_finding(corpus_ledger):
    with open_ledger(corpus_ledger.home) as connection:
        found = changes_over_time(connection, EVERYTHING)
    assert len(found.metrics) == len(found.charts) == 11
    assert "tokens_per_turn" not in [change.metric for change in found.changes]
