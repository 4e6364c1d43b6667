"""What the demo plants is found, and nothing else is."""

from datetime import date, timedelta

import pytest

from beast_ledger.models.demo.history import DAYS, MODEL_CHANGE_DAY, make_history
from beast_ledger.pipelines.features.changes.gather import Scope, changes_over_time
from beast_ledger.pipelines.warehouse.reader import open_ledger

LEAKS = "select turn_id from scores where score = 0 and dimension = '{}'"
SIGNALS = "select turn_id from signal_events where signal = '{}'"
FOUND = {
    "verification_by_evidence": LEAKS,
    "action_over_announcement": LEAKS,
    "parallelism": LEAKS,
    "correction": "select prompt_turn_id from corrections",
    "spiral": "select turn_id from spiral_alerts",
    "weakened_test": SIGNALS,
    "bypass": SIGNALS,
    "unread_edit": SIGNALS,
    "interruption": SIGNALS,
    "bare_continue": SIGNALS,
}


@pytest.fixture(scope="module")
def planted():
    return make_history(0, date(2026, 1, 1)).planted


@pytest.mark.parametrize("behaviour", FOUND)
def test_what_was_planted_is_found(demo_ledger, planted, behaviour):
    expected = {each.turn_id for each in planted if each.behaviour == behaviour}
    assert len(expected) >= 5
    assert set(demo_ledger.column(FOUND[behaviour].format(behaviour))) == expected


def test_planted_rework_is_chained(demo_ledger, planted):
    corrections = sum(each.behaviour == "correction" for each in planted)
    assert demo_ledger.rows("select sum(rounds), min(rounds) from rework_loops") == [(corrections, 2)]


def test_the_planted_change_of_model_shows_in_the_breakdown(demo_ledger):
    before, after = demo_ledger.records(
        """from leak_breakdowns where grouped_by = 'model' and dimension = 'verification_by_evidence'
        order by group_name"""
    )
    assert before["rate_high"] < after["rate_low"]


def test_the_planted_regression_is_found_and_coincides_with_the_new_model(demo_ledger):
    planted_day = date.today() - timedelta(DAYS - MODEL_CHANGE_DAY)
    with open_ledger(demo_ledger.home) as connection:
        (change,) = changes_over_time(connection, Scope(date.today())).changes
        assert changes_over_time(connection, Scope(planted_day)).changes == []
    assert (change.metric, change.is_worse) == ("verification_by_evidence", True)
    assert change.earliest_day <= planted_day <= change.latest_day
    assert "coincides with the model demo-model-2" in change.sentence


def test_it_spans_sixty_days_and_a_seed_fixes_it(demo_ledger):
    assert demo_ledger.value("select max(started_at)::date - min(started_at)::date + 1 from turns") == 60
    day = date.today() - timedelta(1)
    first, again, other = (make_history(seed, day).transcripts[-1].text() for seed in (0, 0, 1))
    assert first == again != other
