"""The statistics, on simulated sessions."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beast_ledger.models.changes import betting
from beast_ledger.models.changes.control import control_chart
from beast_ledger.models.changes.effects import effect_at
from beast_ledger.models.changes.search import compare, find_changes
from beast_ledger.models.changes.series import Scale, Series, Tally, make_units
from beast_ledger.models.statistics.calibration import Estimate
from beast_ledger.reports.changes.drawing import draw
from benchmarks.changes import DOUBLED, TARGET, World, is_split_found, shifts_in, simulate


def sessions(rate, days, project="app", agent="", method="", turns=20, seed=0):
    """One a day."""
    hits = np.random.default_rng([seed, days[0], *project.encode()]).binomial(turns, rate, len(days)).tolist()
    return [
        Tally(day, project, agent, method, count, turns, turns, count / turns, count / turns)
        for day, count in zip(days, hits, strict=True)
    ]


def outcome(*stretches, scale=Scale.SHARE):
    return find_changes({"": Series.of(list(itertools.chain(*stretches)), scale)})[""]


EARLY, LATE, ALL = range(1, 41), range(41, 81), range(1, 81)


@pytest.mark.parametrize(
    "world",
    [
        World(projects=3, project_spread=0.8, mix="shifting"),
        World(days=8, day_spread=0.3),
        World(sizes="growing"),
    ],
)
def test_unchanged_histories_seldom_raise_a_finding(world):
    assert sum(bool(shifts_in(simulate(world, seed))) for seed in range(20)) <= 2


def test_a_few_good_and_bad_days_are_no_finding_on_either_side_of_a_split():
    assert sum(is_split_found(World(days=8, day_spread=0.5), seed) for seed in range(20)) <= 2


def test_a_doubling_is_usually_found_and_dated():
    looks = (shifts_in(simulate(DOUBLED, seed)).get(TARGET) for seed in range(40))
    found = [each[0] for each in looks if each]
    assert len(found) >= 20  # Two standard errors under the benchmark's figure.
    assert np.median([abs(shift.dating.day - DOUBLED.change_day) for shift in found]) <= 2


def test_a_month_of_thousands_of_sessions_is_bet_on_in_few_rounds():
    rows = [
        row
        for project in map(str, range(100))
        for rate, days in ((0.1, range(1, 16)), (0.2, range(16, 31)))
        for row in sessions(rate, days, project)
    ]
    found = outcome(rows)
    assert [len(rounds.day) for rounds, *_ in betting._games(found.scan.units)] == [30, 600]
    assert [shift.dating.day for shift in found.shifts] == [16]


def units_of(means, side=None):
    rows = [Tally(day, "", "", "", 0, 20, 20, mean, mean) for day, mean in enumerate(means, 1)]
    return make_units(Series.of(rows, Scale.SHARE), side)


@pytest.mark.parametrize("is_later", [[0, 0, 0, 1, 1], [0, 1, 0, 1, 1], [1, 0, 0, 1, 0]])
@pytest.mark.parametrize("means", [(0.1, 0.2, 0.3, 0.45, 0.5), (0, 0, 0, 0.05, 1)])
def test_the_bets_are_fair_over_all_orders_of_the_days_however_skewed(means, is_later):
    is_later = np.array([is_later], bool)
    later = is_later.cumsum() / np.arange(1, 6)
    wealth = [
        betting._wealth(betting._games(units_of(order))[0][0], np.where(is_later, later, 1 - later), is_later)
        for order in itertools.permutations(means)
    ]
    assert np.mean(wealth, axis=0) == pytest.approx(1)
    assert np.max(wealth) > 1.5


def test_a_later_look_keeps_the_evidence_of_every_earlier_one():
    """So the chance of a false finding at any look is no more than that at the last."""
    means = np.random.default_rng(0).beta(1, 5, 60) + np.repeat([0, 0.2, 0], 20)
    looks = [betting.evidence_over_time(units_of(means[:days])).value for days in range(2, 61)]
    assert all(later >= earlier - 1e-9 for earlier, later in itertools.pairwise(looks))
    assert looks[-1] > 10 * looks[15]


@pytest.mark.parametrize("field", ["project", "agent"])
def test_a_shift_in_the_mix_is_named_and_is_no_finding(field):
    calm = sessions(0.1, [*EARLY, *LATE[::5]], **{field: "calm"})
    found = outcome(calm, sessions(0.5, [*EARLY[::5], *LATE], **{field: "wild"}))
    assert found.shifts == []
    assert found.is_mix_shift()


def test_a_change_hidden_by_the_mix_is_found_at_its_true_size():
    (shift,) = outcome(
        sessions(0.6, EARLY, "wild"),
        sessions(0.75, LATE[::3], "wild"),
        sessions(0.1, EARLY[::3], "calm"),
        sessions(0.25, LATE, "calm"),
    ).shifts
    before, after = shift.effect.before, shift.effect.after
    assert after.count / after.total < before.count / before.total
    assert shift.effect.difference.low < 0.15 < shift.effect.difference.high


def test_a_new_method_starts_a_new_baseline():
    found = outcome(sessions(0.5, EARLY, method="legacy"), sessions(0.05, LATE, method="ours"))
    assert (found.shifts, found.is_mix_shift()) == ([], False)
    stages = control_chart(found.scan.units, Scale.SHARE, []).stages
    assert [stage.is_new_baseline for stage in stages] == [False, True]


def test_a_change_in_one_project_is_put_down_to_it():
    steady = [sessions(0.15, ALL, name) for name in "bcd"]
    shifts = outcome(sessions(0.15, EARLY, "a"), sessions(0.35, LATE, "a"), *steady).shifts
    assert (shifts[0].project, shifts[0].dating.day) == ("a", 41)


def test_a_change_is_found_where_every_session_has_its_own_project():
    rows = sessions(0.15, EARLY) + sessions(0.35, LATE)
    (shift,) = outcome(row._replace(project=str(row.day)) for row in rows).shifts
    assert shift.project is None


def test_a_regression_and_its_mending_are_two_changes():
    rise, fall = outcome(sessions(0.1, EARLY), sessions(0.5, LATE), sessions(0.1, range(81, 121))).shifts
    assert (rise.dating.day, fall.dating.day) == pytest.approx((41, 81), abs=1)
    assert rise.effect.after.sessions == fall.effect.before.sessions < 43


def test_one_huge_wild_session_is_no_finding():
    assert outcome(sessions(0.05, ALL), sessions(0.9, [80], turns=5_000)).shifts == []


def test_a_brief_regression_long_ago_is_found():
    rise, fall = outcome(
        sessions(0.1, ALL), sessions(0.6, range(81, 91)), sessions(0.1, range(91, 200))
    ).shifts
    assert (rise.dating.day, fall.dating.day) == pytest.approx((81, 91), abs=1)


def test_in_a_short_history_a_change_must_stand_out_from_good_and_bad_days():
    def shifts(*rates):
        return outcome(*(sessions(rate, [day] * 15) for day, rate in enumerate(rates, 1))).shifts

    assert shifts(0.1, 0.25, 0.08, 0.2, 0.4, 0.22, 0.42, 0.25) == []
    assert [shift.dating.day for shift in shifts(*[0.15] * 4, *[0.6] * 4)] == [5]


def test_one_bad_day_is_no_change():
    assert outcome(sessions(0.1, EARLY), sessions(0.7, [41] * 15)).shifts == []
    assert len(outcome(sessions(0.1, EARLY), sessions(0.7, [41, 42, 43, 44] * 5)).shifts) == 1


def test_a_ratio_alone_does_not_make_a_change_clear():
    effect = effect_at(units_of([0.4, 0.5, 0.45, 0.1, 0.12, 0.11]), 4, Scale.SHARE)
    assert effect.clear_intervals == [True, True]
    assert replace(effect, difference=Estimate(-0.21, -0.54, 0.11)).clear_intervals == [False, True]


def test_steady_means_that_a_large_change_would_have_shown():
    assert outcome(sessions(0.15, range(1, 200))).is_steady()
    assert not outcome(sessions(0.15, range(1, 20))).is_steady()


def test_the_smallest_change_shrinks_with_data_and_is_stated_for_what_never_happened():
    few, many = (outcome(sessions(0, range(1, n))).smallest_change(is_rise=True) for n in (30, 120))
    assert 0 < many < few / 2
    assert outcome(sessions(0, ALL)).smallest_change(is_rise=False) is None
    assert not outcome(sessions(0.2, range(1, 12))).has_enough_data


def test_intervals_hold_the_true_difference():
    world = replace(DOUBLED, sizes="uneven", sessions=40, projects=3)
    spreads = [
        effect_at(make_units(simulate(world, seed)[TARGET]), world.change_day, Scale.SHARE).difference
        for seed in range(300)
    ]
    assert 0.92 <= np.mean([spread.low <= 0.15 <= spread.high for spread in spreads]) <= 0.985


def test_control_limits_are_laneys():
    hits = [2, 6, 3, 9, 4, 5, 1, 7]
    rows = [Tally(day, "", "", "", n, 20, 20, n / 20, n / 20) for day, n in enumerate(hits, 1)] * 4
    (stage,) = control_chart(make_units(Series.of(rows, Scale.SHARE)), Scale.SHARE, []).stages
    rates = np.array(hits) / 20
    sigma = math.sqrt(rates.mean() * (1 - rates.mean()) / 80)
    sigma_z = abs(np.diff((rates - rates.mean()) / sigma)).mean() / 1.128
    assert [point.value for point in stage.points] == pytest.approx(rates)
    assert stage.points[0].high == pytest.approx(rates.mean() + 3 * sigma * sigma_z)


ROWS = st.tuples(
    st.integers(1, 30), st.sampled_from("aaabc"), st.sampled_from("xxxy"), st.sampled_from([1, 2, 900]),
    st.sampled_from([0, 0, 0.5, 1]),
)  # fmt: skip


@settings(max_examples=40)
@given(st.lists(ROWS, min_size=1, max_size=9), st.integers(1, 12), st.sampled_from(Scale))
@pytest.mark.filterwarnings("error")
def test_any_history_gives_finite_answers(rows, copies, scale):
    tallies = [
        Tally(day + copy, project, "", method, n * mean, n, n, mean, mean**2 if scale is Scale.LOG else mean)
        for day, project, method, n, mean in rows
        for copy in range(copies)
    ]
    series = Series.of(tallies, scale)
    for found in (find_changes({0: series})[0], compare({0: (series, (series.day > 15).astype(int))})[0]):
        assert 0 <= (found.smallest_change(is_rise=True) or 0) < math.inf
        for shift in found.shifts:
            assert shift.dating.earliest <= shift.dating.day <= shift.dating.latest
            assert (
                shift.effect.difference.low <= shift.effect.difference.value <= shift.effect.difference.high
            )
    chart = control_chart(make_units(series), scale, [15])
    assert all(math.isfinite(point.value) for stage in chart.stages for point in stage.points)


def test_a_day_with_no_edits_does_not_flatten_the_chart_of_reads_per_edit():
    units = make_units(Series.of(sessions(0.75, EARLY) + sessions(1, [90]), Scale.ODDS))
    drawn = draw("reads_per_edit", control_chart(units, Scale.ODDS, []))
    assert 10 < float(drawn.top_label) < 15


def test_no_line_crosses_months_with_no_sessions():
    units = make_units(Series.of(sessions(0.2, EARLY) + sessions(0.2, range(250, 290)), Scale.SHARE))
    drawn = draw("spirals", control_chart(units, Scale.SHARE, []))
    assert [path.count("M") for path in (drawn.values, drawn.centres, drawn.limits)] == [2, 2, 2]
