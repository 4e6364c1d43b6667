"""The fold over the log, with no ledger."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.blocklist import decay
from beast_ledger.models.blocklist.events import MOVES, Event
from beast_ledger.models.blocklist.life_cycle import Day, Use, fold
from beast_ledger.models.live.drift import MOST_CHARS, Drift, drift_block
from beast_ledger.reports.blocklist.wording import OUTCOMES

DAY = 86_400
EVERY_DAY = [Day(n * DAY, (n + 1) * DAY - 1) for n in range(200)]


def event(day, name, actor="user", key="ph_1", **details):
    return Event(day * DAY + 100, name, key, actor, details)


def added(day=0, key="ph_1", phrase="for now", **details):
    return event(day, "candidate_added", "promoter", key, phrase=phrase, **details)


def on(day, *log, uses=(), days=EVERY_DAY):
    used = [Use(each * DAY + 200, f"turn-{each}", "session") for each in uses]
    return fold([added(), *log], (day + 1) * DAY - 1, {"ph_1": used}, days)


def status(*arguments, **options):
    return on(*arguments, **options).phrases["ph_1"].status


def test_a_candidate_is_active_after_7_days_and_retired_after_28_of_silence():
    assert [status(day) for day in (6, 7, 27, 28)] == ["candidate", "active", "active", "retired"]


def test_a_use_or_a_new_leak_ends_a_silence():
    assert [status(day, uses=[20]) for day in (47, 48)] == ["active", "retired"]
    assert [status(day, event(10, "hits_updated")) for day in (37, 38)] == ["active", "retired"]


def test_days_without_the_agent_are_not_silence():
    after_a_holiday = EVERY_DAY[:11] + EVERY_DAY[100:]
    assert [status(day, days=after_a_holiday) for day in (99, 116, 117)] == ["active", "active", "retired"]


def test_a_manual_retirement_sticks_and_a_revived_phrase_starts_again():
    log = event(2, "manual_retired"), event(60, "revived")
    assert [status(day, *log, uses=[30]) for day in (59, 66, 67, 87, 88)] == [
        *("retired", "candidate", "active", "active", "retired")
    ]


def test_only_uses_while_active_are_triggers_and_each_counts_once():
    first = on(20, uses=[3, 10, 12])
    again = on(20, *first.unlogged, *first.unlogged, uses=[3, 10, 12])
    assert [each.phrases["ph_1"].trigger_count for each in (first, again)] == [2, 2]
    assert again.unlogged == []


def test_a_use_that_beast_mode_logged_is_not_counted_again():
    theirs = Event(10 * DAY + 900, "triggered", "ph_1", "pre-turn-hook", {"session": "session"})
    assert on(20, theirs, uses=[10, 12]).phrases["ph_1"].trigger_count == 2


@given(
    st.lists(st.tuples(st.integers(1, 90), st.sampled_from([*MOVES, "run", "run"])), max_size=8),
    st.sets(st.integers(0, 90), max_size=6),
    st.integers(0, 90),
)
def test_logging_later_never_changes_a_past_day(steps, uses, day):
    log, seen = [], None
    for step_day, name in sorted(dict(steps).items()):
        if seen is None and step_day > day:
            seen = on(day, *log, uses=sorted(uses)).phrases
        moment = step_day * DAY + 100
        used = [Use(each * DAY + 200, f"turn-{each}", "session") for each in sorted(uses)]
        before = fold([added(), *log], moment, {"ph_1": used}, EVERY_DAY)
        log += before.unlogged
        if name != "run" and before.phrases["ph_1"].status in MOVES[name][0]:
            log.append(Event(moment + 1, name, "ph_1", "user"))
    assert seen is None or on(day, *log, uses=sorted(uses)).phrases == seen


def test_the_five_with_most_hits_are_injected_and_a_claim_never_is():
    phrases = ["all tests pass", *(f"habit {letter}" for letter in "abcdefg")]
    log = [added(0, f"ph_{rank}", phrase, hits=20 - rank) for rank, phrase in enumerate(phrases)]
    assert [each.phrase for each in fold(log, 8 * DAY).to_inject()] == phrases[1:6]


def test_a_phrase_that_is_listed_twice_is_injected_once():
    log = [added(0, "ours", "for now", hits=5), added(0, "theirs", "For now.", hits=9)]
    assert [each.id for each in fold(log, 8 * DAY).to_inject()] == ["theirs"]


def test_details_of_the_wrong_type_are_ignored():
    phrase = on(1, event(1, "hits_updated", hits="many", examples="one", dim_counts=[1])).phrases["ph_1"]
    assert (phrase.hits, phrase.examples, phrase.dim_counts) == (0, [], {})


@pytest.mark.parametrize(("length", "shown"), [(10, 5), (50, 5), (120, 2)])
def test_the_block_holds_its_phrases_within_600_characters(length, shown):
    names = ("verification_by_evidence", "action_over_announcement", "parallelism")
    phrases = [letter * length for letter in "vwxyz"]
    block = drift_block(
        [Drift(name, 40, 100, 9, 0.4) for name in names], dict.fromkeys(names, "q" * 200), phrases
    )
    assert len(block) <= MOST_CHARS
    assert [phrase for phrase in phrases if phrase in block] == phrases[:shown]
    assert block.count("(40/100)") == 3


def test_a_gap_in_an_imported_log_retires_no_phrase_that_was_seen_after_it():
    for sign in ("hits_updated", "triggered"):
        log = event(7, "auto_promoted"), event(50, sign, "manager")
        assert [status(day, *log) for day in (40, 77, 78)] == ["active", "active", "retired"]


@pytest.mark.parametrize(("uses_after", "scored"), [(9, 10), (2, 0)])
def test_a_rise_or_an_unscored_leak_is_not_called_unchanged(uses_after, scored):
    def side(uses):
        return decay.rates_of(
            [decay.Tally(str(n), None, 10, uses, scored, scored, 0, scored, 0) for n in range(9)]
        )

    assert OUTCOMES[decay.outcome(side(2), side(uses_after))].endswith("was seen to fall.")
