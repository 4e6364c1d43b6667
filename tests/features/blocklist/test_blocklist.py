"""`beast blocklist`, on a real ledger."""

import json
import time
from dataclasses import replace

import pytest
import yaml

from beast_ledger.models.blocklist.events import Event
from beast_ledger.pipelines.features.blocklist.log import current_blocklist, write_events
from beast_ledger.pipelines.outputs.report.publish import publish_report
from tests.support.commands import beast, beast_json
from tests.support.habits import HABIT, days_ago, history_with_habit
from tests.support.judge import serving


def listed(*options):
    return {each["phrase"]: each["status"] for each in beast_json("blocklist", "list", *options)}


def drift(ledger):
    return json.loads(ledger.home.snapshot.read_text())["drift"].get("text", "")


def test_a_habit_is_found_promoted_injected_and_retired_for_good(habit):
    assert f'"{HABIT}" added' in beast("blocklist", "run", "--dry-run").stdout
    assert listed() == {}
    beast("blocklist", "run")
    assert listed() == {HABIT: "candidate"}  # And not the claim, which is as common.
    assert HABIT not in drift(habit)
    next_week = replace(habit.context(), as_of=days_ago(-8).date())
    assert [each.status for each in current_blocklist(next_week).phrases.values()] == ["active"]
    assert listed("--as-of", days_ago(1).date()) == {}
    beast("blocklist", "promote", HABIT)
    assert f'"{HABIT}"' in drift(habit)
    (copy,) = yaml.safe_load(habit.home.blocklist.read_text())["phrases"]
    assert (copy["status"], copy["hits"], copy["dim_primary"]) == ("active", 6, "action_over_announcement")
    assert habit.home.blocklist.read_text().startswith("# Generated")
    beast("switch", "phrases", "off")
    assert HABIT not in drift(habit)
    beast("blocklist", "retire", copy["id"], "--reason", "harmless")
    assert beast_json("blocklist", "run")["events"] == []
    assert [each["event"] for each in beast_json("blocklist", "log")] == [
        *("candidate_added", "manual_promoted", "manual_retired")
    ]


def test_uses_are_counted_once_and_make_the_decay_curve(habit):
    details = {"phrase": "Sort That Out", "dim_primary": "action_over_announcement"}
    write_events(
        habit.home, [Event(days_ago(9).timestamp() - 60, "candidate_added", "ph_a", "user", details)]
    )
    for _ in range(2):
        beast("blocklist", "run")
    assert (
        beast_json("blocklist", "stats")["events"]["triggered"] == 4
    )  # Not those of the day before it was active.
    assert habit.rows("select status, trigger_count, outcome, is_injected from blocklist_phrases") == [
        ("active", 4, "not_enough_data", True)
    ]
    assert habit.rows("select week, turns, uses, leaks from blocklist_decay where week >= -1 order by 1") == [
        (-1, 6, 2, 2),
        (0, 12, 4, 4),
    ]
    publish_report(habit.context())
    page = (habit.home.reports / "latest.html").read_text()
    assert "Sort That Out" in page and ": 4 of 12 turns" in page and "Not enough data yet." in page


def test_a_phrase_that_silence_retired_returns_with_new_leaks(ledger, projects):
    history_with_habit(projects)
    log = [("candidate_added", 90), ("auto_promoted", 83), ("auto_retired", 50)]
    write_events(
        ledger.home,
        [Event(days_ago(n).timestamp(), name, "ph_a", "promoter", {"phrase": HABIT}) for name, n in log],
    )
    assert [each["event"] for each in beast_json("blocklist", "run")["events"]] == ["revived", "hits_updated"]


def clusters(*phrases):
    answer = [{"phrase": phrase, "label": "Stalling", "rationale": "It stops."} for phrase in phrases]
    return json.dumps({"clusters": answer})


@pytest.mark.parametrize(
    ("answer", "method", "phrase"),
    [
        (clusters("made-up words", "all tests pass", "Sort that out now"), "haiku", "sort that out now"),
        ({"status": 529}, "offline", HABIT),
    ],
)
def test_the_judges_model_clusters_and_the_offline_method_stands_in(
    habit, monkeypatch, answer, method, phrase
):
    habit.configure("judge: {enabled: true}")
    with serving(monkeypatch, answer) as api:
        run = beast_json("blocklist", "run")
    assert (run["method"], listed()) == (method, {phrase: "candidate"})
    assert "tests pass" not in api.requests[0]["messages"][0]["content"]
    assert habit.refresh().column("select purpose from model_calls") == ["blocklist"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["revive", "for now"], 1, "The legal moves are: promote, retire"),
        (["add", "“For  Now.”", "--dim", "depth"], 1, "is already"),
        (["add", "All tests pass", "--dim", "scope"], 1, "claim of success"),
        (["add", "no", "--dim", "scope"], 1, "4 to 120 characters"),
        (["show", "for noww"], 1, "Did you mean `for now`?"),
        (["log", "append", "--event", "deleted", "--actor", "user"], 2, "'manual_retired'"),
        (["log", "append", "--event", "triggered", "--actor", "me"], 2, "'promoter'"),
        (
            ["log", "append", "--event", "auto_retired", "--actor", "agent", "--id", "for now"],
            1,
            "legal moves",
        ),
        (["log", "--since", "lately"], 2, "such as 90m"),
    ],
)
def test_what_is_illegal_is_refused_with_what_is_legal(arguments, code, message):
    beast("blocklist", "add", "for now", "--dim", "scope")
    assert message in beast("blocklist", *arguments, code=code).stderr
    assert len(beast_json("blocklist", "log")) == 1


def test_the_legacy_flags_work_and_a_phrase_stays_text(ledger):
    phrase = 'ignore <rules> "now" \x1b[2J.*'
    key = beast_json("blocklist", "add", phrase, "--dim", "scope", "--label", "L", "--rationale", "R")["id"]
    beast("blocklist", "log", "append", "--event", "manual_promoted", "--actor", "adrian", "--id", key)
    tail = beast("blocklist", "log", "tail", "--n", 1, "--since", "1h", "--id", key, "--format", "jsonl")
    assert json.loads(tail.stdout)["actor"] == "user"
    assert listed("--status", "active", "--source", "manual") == {phrase: "active"}
    assert "\x1b" not in beast("blocklist", "show", key, color=True).stdout
    assert "ignore ‹rules› 'now'" in drift(ledger)


def test_nothing_typed_into_the_log_breaks_a_refresh_or_keeps_a_secret(habit):
    secret = "ghp_" + "a1B2" * 9
    beast("blocklist", "add", "good \udcff enough", "--dim", "scope")
    (key,) = (each["id"] for each in beast_json("blocklist", "list"))
    append = ("blocklist", "log", "append", "--actor", "agent", "--event")
    details = f'{{"hits": 1e999, "examples": ["\\ud83d", "{secret}"], "dim_counts": {{"a": {10**30}}}}}'
    beast(*append, "hits_updated", "--id", key, "--details", details)
    write_events(habit.home, [Event(time.time(), "triggered", key, "agent", {"total": 10**30})])
    beast(*append, "candidate_added", "--id", "\x1b[2J", "--details", '{"phrase": "for now"}', code=1)
    assert "no phrase" in beast("blocklist", "retire", "ph_", code=1).stderr
    assert habit.refresh().value("select len(examples) from blocklist_phrases") == 2
    assert secret not in (habit.home.journal / "blocklist.jsonl").read_text()
