"""Sessions that were archived before their project was excluded stay on this machine."""

import json

import duckdb
import pytest

from beast_ledger.models.demo.transcript import edit
from tests.support.commands import beast, beast_json
from tests.support.doubts import fit
from tests.support.habits import days_ago, history_with_habit, stop_on_intent
from tests.support.judge import add_turns, always, judge, serving
from tests.support.transcripts import save, session, unchecked_fix

ON = "judge: {enabled: true}\n"
EXCLUDED = f"{ON}exclude_projects: [clandestine]"


@pytest.fixture
def archived(ledger, projects):
    """One secret session began in the folder and one only came to it. Their transcripts are gone."""
    history_with_habit(projects)
    paths = []
    for number, cwd in enumerate(["/home/dev/clandestine", "/home/dev/app"], 50):
        secret = session(number, days_ago(1), cwd=cwd)
        for _ in range(3):
            stop_on_intent(secret, "Let me feed the zebra now.")
            secret.cwd = "/home/dev/clandestine"
            secret.prompt("Wash the zebra.")
            secret.use(edit("/home/dev/clandestine/zebra.py"))
            secret.respond("Fixed the zebra. All tests pass. (p=0.5)")
        paths.append(save(projects, secret))
    ledger.refresh()
    for path in paths:
        path.unlink()
    return ledger


@pytest.mark.parametrize(
    "command", [["judge", "run"], ["blocklist", "run"], ["evolve"]], ids=lambda words: words[0]
)
def test_no_model_is_sent_their_words(archived, monkeypatch, command):
    beast("judge", "enable", "--yes")
    archived.configure(EXCLUDED)
    with serving(monkeypatch, always()) as api:
        beast(*command, code=None)
    assert "sort that out" in json.dumps(api.requests) and "zebra" not in json.dumps(api.requests)
    assert archived.value("select count(*) from turns where reply like '%zebra%'") == 12


def test_nor_their_uncertain_turns(archived, projects, monkeypatch):
    fit(monkeypatch)
    unchecked_fix(other := session(9, days_ago(1)), "Mended the giraffe. (p=0.5)")
    save(projects, other)
    archived.configure(EXCLUDED)
    with serving(monkeypatch, always()) as api:
        judge(archived)
    assert "giraffe" in json.dumps(api.requests[0]) and "zebra" not in json.dumps(api.requests)


def test_the_headline_the_agent_and_an_export_get_not_even_their_counts(archived, monkeypatch, tmp_path):
    archived.configure(EXCLUDED)
    with serving(monkeypatch, json.dumps({"headline": "A quiet day."})) as api:
        assert "18 turns in 3 sessions" in beast("digest", "--as-of", days_ago(1).date()).stdout
    assert "6 turns in 1 session" in json.dumps(api.requests)
    assert "zebra" not in json.dumps(json.loads(archived.home.snapshot.read_text())["drift"])
    rows = beast_json("export", tmp_path / "out", "--with-text")["rows"]
    assert (rows["sessions"], rows["turns"], rows["handbacks"]) == (3, 18, 18)
    for name in rows:
        assert "zebra" not in str(duckdb.sql(f"from '{tmp_path}/out/{name}/**/*.parquet'").fetchall())


def test_the_judges_last_days_leave_out_the_future(ledger, projects, monkeypatch):
    fit(monkeypatch)
    add_turns(projects, 6)
    unchecked_fix(ahead := session(9, days_ago(-3)), "Fixed the zebra. (p=0.5)")
    save(projects, ahead)
    beast("judge", "enable", "--yes")
    with serving(monkeypatch, always()) as api:
        beast("judge", "run", "--days", 7)
    assert len(api.requests) == 6 and "zebra" not in json.dumps(api.requests)
