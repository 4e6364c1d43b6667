"""The statistics, on simulated sessions."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beast_ledger.models.changes.control import control_chart
from beast_ledger.models.changes.effects import effect_at, p_value_by_day
from beast_ledger.models.changes.scan import Scan
from beast_ledger.models.changes.search import compare, find_changes
from beast_ledger.models.changes.series import Scale, Series, Tally, make_units
from beast_ledger.reports.changes.drawing import draw
from benchmarks.changes import DOUBLED, TARGET, World, shifts_in, simulate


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


def test_unchanged_histories_seldom_raise_a_finding():
    world = World(projects=3, project_spread=0.8, mix="shifting")
    assert sum(bool(shifts_in(simulate(world, seed))) for seed in range(60)) <= 5


def test_a_doubling_is_usually_found_and_dated():
    found = [each[0] for seed in range(40) if (each := shifts_in(simulate(DOUBLED, seed)).get(TARGET))]
    assert len(found) >= 24  # Three standard errors under 80%. The benchmark has the real figure.
    assert np.median([abs(shift.dating.day - DOUBLED.change_day) for shift in found]) <= 2


def test_the_p_value_is_that_of_all_orders_within_projects():
    rows = [
        Tally(1, project, "", "", hits, 20, 20, hits / 20, hits / 20)
        for project, counts in {"a": (1, 3, 2, 8, 9), "b": (10, 11, 15, 19)}.items()
        for hits in counts
    ]
    units = make_units(Series.of(rows, Scale.SHARE), np.array([0, 0, 1, 1, 1, 0, 0, 1, 1]))
    scan = Scan(replace(units, project=units.project * 0), 1)
    sums = [
        [sum(chosen) for chosen in itertools.combinations(means - means.mean(), 2)]
        for means in (np.array([row.mean for row in part]) for part in (rows[:5], rows[5:]))
    ]
    exact = np.mean([abs(a + b) >= abs(sums[0][0] + sums[1][0]) - 1e-9 for a in sums[0] for b in sums[1]])
    assert scan.p_value(2_000) == pytest.approx(exact, rel=0.3)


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
    assert [shift.project for shift in shifts if shift.is_confirmed] == ["a"]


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


def test_in_a_short_history_a_change_is_confirmed_only_if_it_stands_out_from_good_and_bad_days():
    def shift(*rates):
        days = [sessions(rate, [day] * 15) for day, rate in enumerate(rates, 1)]
        return min(outcome(*days).shifts, key=lambda each: each.p_value)

    uneven, even = shift(0.1, 0.25, 0.08, 0.2, 0.4, 0.22, 0.42, 0.25), shift(*[0.15] * 4, *[0.32] * 4)
    assert uneven.p_value == even.p_value <= 0.005
    assert (uneven.is_confirmed, even.is_confirmed) == (False, True)


def test_the_test_by_day_is_students():
    means = [0.1, 0.2, 0.15, 0.3, 0.45, 0.3]  # t = 3.464 on 4 degrees of freedom.
    units = make_units(
        Series.of([Tally(day, "", "", "", 0, 20, 20, m, m) for day, m in enumerate(means)], Scale.SHARE)
    )
    assert p_value_by_day(units, 3) == pytest.approx(0.0257, rel=0.1)


def test_one_bad_day_is_never_confirmed():
    (shift,) = outcome(sessions(0.1, EARLY), sessions(0.7, [41] * 15)).shifts
    assert not shift.is_confirmed
    (shift,) = outcome(sessions(0.1, EARLY), sessions(0.7, [41, 42, 43] * 5)).shifts
    assert shift.is_confirmed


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
