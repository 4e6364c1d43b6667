import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from beast_ledger.models.statistics.intervals import clustered_rate, t_quantile, wilson
from benchmarks.coverage import RATES, SESSION_COUNTS, simulate

sessions = st.lists(
    st.integers(1, 500).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))), min_size=1
)


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 6, 10, 30, 10_000])
def test_the_t_quantile_agrees_with_scipy(degrees):
    assert t_quantile(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=2e-4)


def test_wilson_agrees_with_scipy():
    assert wilson(7 / 40, 40) == pytest.approx(tuple(stats.binomtest(7, 40).proportion_ci(method="wilson")))


@given(sessions)
def test_the_interval_holds_the_rate_and_is_never_narrower_than_a_naive_one(tallies):
    found = clustered_rate(tallies)
    low, high = wilson(found.rate, found.total)
    assert found.rate == pytest.approx(found.hits / found.total)
    assert 0 <= found.low <= low + 1e-9
    assert high - 1e-9 <= found.high <= 1


@given(sessions)
def test_passes_mirror_leaks(tallies):
    leaks, passes = clustered_rate(tallies), clustered_rate([(n - hits, n) for hits, n in tallies])
    assert (leaks.low, leaks.high) == pytest.approx((1 - passes.high, 1 - passes.low), abs=1e-6)


def test_too_little_data_is_said_plainly():
    assert clustered_rate([]).rate is None
    alone = clustered_rate([(3, 900)])
    assert (alone.low, alone.high) == (0, 1)


def test_weights_move_the_rate_and_not_the_counts():
    found = clustered_rate([(1, 2, 10.0, 20.0), (0, 5, 0.0, 5.0)])
    assert (found.hits, found.total, found.rate) == (1, 7, 0.4)


@pytest.mark.parametrize("session_count", SESSION_COUNTS)
@pytest.mark.parametrize("rate", RATES)
def test_intervals_cover_at_least_90_percent_of_clustered_histories(session_count, rate):
    assert simulate(session_count, rate, correlation=0.15).clustered >= 0.90


def test_the_simulation_can_fail_an_interval():
    assert simulate(40, 0.25, correlation=0.15).naive < 0.75
