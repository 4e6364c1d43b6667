"""The models, on histories and curves whose truth is known."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beast_ledger.models.forensics import adsr, counterfactual, markov
from beast_ledger.models.forensics.counterfactual import RECOVERIES
from beast_ledger.models.forensics.health import forensic_health
from beast_ledger.models.forensics.history import History
from beast_ledger.models.forensics.savings import add_up
from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.summary import Timing
from beast_ledger.reports.shared.share import Share

MODE_OF = {"r": "exploration", "g": "search", "t": "delegation"}


def history(*sessions):
    """Each letter is a call of 100 tokens to that tool. A capital is stuck, and a space starts a turn."""
    rows = [
        (f"{s}.{t}.{c}", f"s{s:03}", f"{s}.{t}", "", tool.lower(), MODE_OF.get(tool.lower(), "execution"))
        for s, text in enumerate(sessions)
        for t, calls in enumerate(text.split())
        for c, tool in enumerate(calls)
    ]
    is_stuck = np.array([tool.isupper() for tool in "".join(sessions) if tool != " "], dtype=bool)
    columns = np.array(rows, dtype=object).reshape(-1, 6).T
    return History(*columns, np.full(len(rows), 100.0), is_stuck, np.zeros_like(is_stuck))


def noise(seed, length=60, tools="rgeb"):
    return "".join(Random(seed).choices(tools, k=length))


def held_out(sequences, name, can_repeat=True):
    return markov.score(sequences, name, can_repeat, is_held_out=True)


def test_only_a_second_order_chain_learns_a_second_order_habit():
    tools = history(*["rrbb" * 30] * 6).tools
    accuracy = {name: held_out(tools, name).accuracy.rate for name in markov.PREDICTORS}
    assert accuracy.pop("second_order") == 1
    assert list(accuracy.values()) == pytest.approx([0.5] * 3, abs=0.01)
    assert held_out(tools, "first_order").log_loss_bits == pytest.approx(1, abs=0.01)


def test_noise_looks_predictable_only_in_sample():
    tools = history(*(noise(seed, 40, "abcdefghij") for seed in range(10))).tools
    assert markov.score(tools, "second_order", True, is_held_out=False).accuracy.rate > 0.35
    unseen = held_out(tools, "second_order")
    assert unseen.accuracy.low < 0.1 < unseen.accuracy.high
    assert unseen.log_loss_bits > np.log2(10)


def test_one_session_has_no_held_out_figure():
    assert held_out(history("rbrbrb").tools, "first_order").accuracy.rate is None


def test_runs_separate_which_tool_from_how_long_and_never_join_two_sessions():
    runs, lengths = history("rrrbr", "rrb").tools.runs()
    assert ["".join(runs.names[state] for state in runs.states), lengths.tolist()] == [
        "rbrrb",
        [3, 1, 1, 2, 1],
    ]
    assert markov.count_transitions(runs)[:, :-1].sum() == 3


SESSIONS = st.lists(st.text("rgbBeE ", max_size=40), max_size=6)


@settings(max_examples=40)
@given(SESSIONS.filter(lambda sessions: "".join(sessions).strip()), st.integers(0, 2))
def test_chances_add_up_to_one_and_only_a_run_following_itself_has_none(sessions, order):
    tools = history(*sessions).tools
    for sequences, can_repeat in ((tools, True), (tools.runs()[0], False)):
        table = markov.chances(markov.count_transitions(sequences), order, can_repeat)
        assert np.allclose(table.sum(-1), 1)
        assert ((table == 0) == (np.eye(*table.shape[1:]) * (not can_repeat))).all()


def test_an_unseen_context_backs_off_to_the_shorter_one():
    tools = history("rbrbrbgg").tools
    counts, (r, b, g) = markov.count_transitions(tools), map(tools.names.index, "rbg")
    assert markov.chances(counts, 2)[g, r] == pytest.approx(markov.chances(counts, 1)[g, r])
    # `b` followed `r` in 3 of 3, and is 3 of the 8 calls, which saw 3 of the 4 states.
    assert markov.chances(counts, 1)[g, r, b] == pytest.approx((3 + (3 + 3 / 4) / (8 + 3)) / (3 + 1))


def test_health_is_whole_for_the_usual_and_falls_in_a_run_that_other_sessions_never_have():
    found = forensic_health(history("rgeb" * 5 + "b" * 20, *["rgeb" * 10] * 9))
    assert np.isnan(found.total[:5]).all()
    assert found.total[19] == pytest.approx(1)
    assert (found.entropy[39], found.run_normality[39]) == (0, 0)
    assert found.total[39] == pytest.approx(0.4 * found.predictability[39])
    assert found.predictability[39] < 0.1
    assert found.total[51] == pytest.approx(1), "one session's window must not reach into another"


def planted_times(phases, level, count, random):
    attack, decay, release = phases
    grid = np.linspace(0, 1, 2001)
    rate = np.interp(grid, [0, attack, attack + decay, 1 - release, 1], [0, 1, level, level, 0])
    return np.sort(random.choice(grid, count, p=rate / rate.sum())) * 600


@pytest.mark.parametrize("phases", [(0.1, 0.2, 0.2), (0.3, 0.15, 0.1), (0.17, 0.31, 0.28)])
@pytest.mark.parametrize("level", [0.3, 0.55])
def test_a_planted_envelope_is_recovered_from_the_times_of_calls(phases, level):
    seconds = planted_times(phases, level, 20_000, np.random.default_rng(1))
    found = adsr.fit_envelope(adsr.effort_curve(seconds))
    assert (found.attack, found.decay, found.release) == pytest.approx(phases, abs=0.051)
    assert found.sustain_level == pytest.approx(level, abs=0.05)
    assert found.attack + found.decay + found.sustain + found.release == pytest.approx(1)
    assert found.r_squared > 0.95
    assert found.at(np.linspace(0, 1, 999)).mean() == pytest.approx(2_000, rel=0.03)


def test_an_even_pace_seldom_passes_for_an_envelope():
    random = np.random.default_rng(2)
    curves = [adsr.effort_curve(np.sort(random.uniform(0, 600, 100))) for _ in range(200)]
    assert sum(adsr.fit_envelope(curve).r_squared >= adsr.GOOD_FIT for curve in curves) <= 10
    assert adsr.fit_envelope(np.full(adsr.BINS, 3.0)).r_squared == 0


def test_a_night_off_is_not_a_lull_and_too_few_calls_have_no_curve():
    seconds = np.arange(80) * 30.0
    assert adsr.effort_curve(seconds + 40_000 * (seconds > 1_200)).min() > 1
    assert adsr.effort_curve(seconds[:39]) is None
    assert adsr.effort_curve(np.zeros(50)) is None


def what_if(*sessions, seed=0):
    found = history(*sessions)
    triggers = counterfactual.find_triggers(found, forensic_health(found))
    outcomes = counterfactual.simulate(
        found, triggers, counterfactual.find_windows(found, triggers), seed=seed
    )
    tokens = {session_id: 100 * count for session_id, count in Counter(found.session_id).items()}
    return add_up(outcomes, tokens, RECOVERIES)


SPIRALS = [noise(seed, 20) + "B" * (4 + seed) + noise(-seed, 20) for seed in range(20)]


def test_with_spirals_the_saving_grows_with_the_recovery_up_to_all_the_stuck_calls():
    found = what_if(*SPIRALS)
    nets = [scenario.net.calls for scenario in found.scenarios]
    assert nets == sorted(set(nets))
    assert (
        0
        < found.scenarios[0].net.share_low
        < found.scenarios[0].net.share
        < found.scenarios[0].net.share_high
    )
    after_the_first_flag = sum(text.count("B") - 1 for text in SPIRALS)
    most = found.scenarios[-1].saving
    # A chance flag just before a spiral puts its first call in a window too.
    assert after_the_first_flag <= most.calls <= after_the_first_flag + len(SPIRALS) < found.ceiling.calls
    assert most.tokens == 100 * most.calls


def test_a_dear_session_that_recovered_at_once_is_not_credited_with_the_spirals_of_cheap_ones():
    found = history(*SPIRALS, "".join(noise(seed, 20) + "B" for seed in range(10)) + "B")
    found.tokens[found.session_id == found.session_id[-1]] *= 100
    triggers = np.outer(found.is_stuck, [False, True, False, False])
    outcomes = counterfactual.simulate(found, triggers, counterfactual.find_windows(found, triggers))
    totals = {name: found.tokens[found.session_id == name].sum() for name in set(found.session_id)}
    added = add_up(outcomes, totals, RECOVERIES)
    spent_stuck = sum(each.stuck_tokens for each in outcomes if not each.recovery)
    assert 0 < added.scenarios[-1].net.tokens < 1.1 * spent_stuck
    assert added.scenarios[-1].net.share_high < added.ceiling.share_high
    assert all(each.saving.tokens * each.saving.calls > 0 for each in added.scenarios)
    in_the_table = sum(
        each.stuck_tokens - each.simulated_stuck_tokens for each in outcomes if not each.recovery
    )
    assert added.placebo.tokens == pytest.approx(in_the_table)


def test_spirals_that_all_lie_in_two_sessions_say_nothing_of_timing():
    few = Share(7, 28, 2, 0.25, 0.005, 0.98)
    assert "too few sessions to tell" in wording.timing("spirals", Timing(few, few, few))
    none = Share(0, 0, 0, None, None, None)
    assert "no data" not in wording.timing("spirals", Timing(none, none, few))
    assert "no data" not in wording.timing("spirals", Timing(few, few, none))


def test_with_no_spirals_there_are_points_but_nothing_to_save():
    found = what_if(*(noise(seed) + "rg"[seed % 2] * 25 * (seed < 2) + noise(-seed) for seed in range(30)))
    assert found.points > 1
    assert found.ceiling.share > 0.005
    assert all(abs(scenario.net.share) < 1e-4 for scenario in found.scenarios)


def test_a_seed_fixes_the_result_and_another_changes_it_little():
    first, again, other = (what_if(*SPIRALS, seed=seed).scenarios[1].net for seed in (0, 0, 1))
    assert first == again != other
    assert first.calls == pytest.approx(other.calls, rel=0.05)


def test_sampling_agrees_with_the_exact_expectation():
    table = np.zeros((9, 9, 8))
    table[:, :4, 0], table[:, 4:, 0], table[:, 4:, 4] = 1, 0.2, 0.8
    (means,) = counterfactual.sample_stuck_calls(table, np.array([[0, 4]]), 12, seed=0)
    assert means == pytest.approx(np.cumsum([0, *0.8 ** np.arange(1, 13)]), rel=0.05)


@settings(max_examples=40)
@given(SESSIONS, st.integers(1, 12))
def test_windows_stay_in_their_turn_never_overlap_and_cover_every_trigger(sessions, horizon):
    found = history(*sessions)
    triggers = counterfactual.find_triggers(found, forensic_health(found))
    times_counted, is_point = np.zeros(len(triggers)), np.zeros(len(triggers), dtype=bool)
    for window in counterfactual.find_windows(found, triggers, horizon):
        assert window.length <= horizon
        assert set(found.turn_id[window.calls]) <= {found.turn_id[window.episode]}
        times_counted[window.calls] += 1
        is_point[window.point] = True
    assert (times_counted <= 1).all()
    assert (is_point | (times_counted == 1))[triggers.any(1)].all()
