"""The daily digest."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from beast_ledger.pipelines.outputs.digest.publish import days_missed
from tests.support.commands import beast, beast_json
from tests.support.habits import days_ago
from tests.support.judge import serving
from tests.support.transcripts import save, session, unchecked_fix


def read(ledger, name):
    _, front, body = (ledger.home.digests / f"{name}.md").read_text().split("---\n", 2)
    return yaml.safe_load(front), body.strip()


def test_a_day_is_set_against_the_week_before_under_the_legacy_keys(habit):
    beast("digest", "--since", days_ago(4).date())
    front, body = read(habit, days_ago(1).date())
    assert read(habit, "LATEST") == (front, body)
    assert (front["beast_index"], front["leak_rate"], front["turns_audited"]) == ("2/6", 0.6667, 6)
    assert (front["idle"], front["lm_status"], front["sonnet_used"]) == (False, "skipped", False)
    assert front.keys() >= {"corrections_logged", "injections_fired", "blocklist_active", "promoter_status"}
    assert "Stats only: no model is turned on" in body
    assert "**Beast Index (passes):** 33% (2/6;" in body and "| Beast Index" not in body
    assert "(2/6;" in body and "(4/12;" in body
    assert len(body.split()) < 250
    assert max(len(line) for line in body.split("\n") if line.startswith("|")) <= 80
    front, body = read(habit, days_ago(4).date())
    assert front["idle"] and "leak_rate" not in front and "\n" not in body
    beast("digest", "--as-of", days_ago(3).date())
    assert read(habit, "LATEST")[0]["date"] == str(days_ago(1).date())


def test_a_change_of_clocks_neither_loses_nor_repeats_a_turn_and_quotes_stay_text(ledger, projects):
    ledger.configure("timezone: Europe/Paris")
    for number in range(75):  # One an hour, from 00:30 on the day before the clocks go back.
        transcript = session(number, datetime(2026, 10, 23, 22, 30, tzinfo=UTC) + timedelta(hours=number))
        unchecked_fix(transcript, "Fixed `x` ![a](http://a.example/b) <img src=x>, and all tests pass.")
        save(projects, transcript)
    beast("digest", "--since", "2026-10-24", "--as-of", "2026-10-26")
    days = [read(ledger, f"2026-10-{day}") for day in (24, 25, 26)]
    assert [(front["window_hours"], front["turns_audited"]) for front, _ in days] == [
        (24, 24),
        (25, 25),
        (24, 24),
    ]
    (quote,) = [line for line in days[0][1].split("\n") if "<img" in line]
    assert "<img" in quote.split("`")[1]


def test_days_with_no_digest_or_half_of_one_are_made_up(ledger):
    ledger.home.digests.mkdir(parents=True)
    for back, written in [(5, 4), (4, 4), (2, 1)]:
        path = ledger.home.digests / f"{days_ago(back).date()}.md"
        path.touch()
        os.utime(path, (days_ago(written).timestamp(),) * 2)
    assert days_missed(ledger.context(), days_ago(1).date()) == [days_ago(4).date(), days_ago(3).date()]


def test_a_headline_is_paid_for_once_and_its_model_sees_no_transcript(habit, monkeypatch):
    habit.configure("judge: {enabled: true}")
    with serving(monkeypatch, json.dumps({"headline": "Only 2 of 6 [passed](http://a.example)."})) as api:
        first, second = beast_json("digest"), beast_json("digest")
    (request,) = api.requests
    assert request["model"] == "claude-sonnet-5-6" and "sort that out" not in json.dumps(request)
    assert first["sonnet_used"] and second["sonnet_used"]
    assert "Only 2 of 6 passed" in second["text"] and "http" not in second["text"]


@pytest.mark.parametrize(
    ("answer", "settings", "status", "why"),
    [
        ({"status": 401}, "", "unavailable", "key or login was refused"),
        ('{"headline": "It leaked 987 times."}', "", "malformed", "987 is not among"),
        ("never asked", "budget: {monthly_usd: 0}", "unavailable", "budget has no room"),
    ],
)
def test_without_a_headline_it_says_why(habit, monkeypatch, answer, settings, status, why):
    habit.configure(f"judge: {{enabled: true}}\n{settings}")
    with serving(monkeypatch, answer):
        made = beast_json("digest")
    assert made["lm_status"] == status and "Stats only" in made["text"] and why in made["text"]
