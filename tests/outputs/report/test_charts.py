from datetime import date, timedelta

import pytest

from beast_ledger.reports.report.charts import BOTTOM, LEFT, RIGHT, TOP, rate_chart
from beast_ledger.reports.shared.share import Share

FIRST = date(2026, 3, 1)


def series(*rates):
    return {
        FIRST + timedelta(days): Share(rate=rate, rate_low=rate, rate_high=rate)
        for days, rate in enumerate(rates)
    }


def test_a_day_with_no_data_breaks_the_line_and_the_band():
    chart = rate_chart(series(0, 0.2, None, 1, None))
    assert chart.line.count("M") == chart.band.count("M") == 2
    assert chart.line.startswith(f"M{LEFT:.1f},{BOTTOM:.1f}L")
    assert chart.latest == (LEFT + 0.75 * (RIGHT - LEFT), TOP)


@pytest.mark.parametrize(
    ("rates", "labels"),
    [((0.1, 0.5), "0% 25% 50%"), ((0.5, 1), "50% 75% 100%"), ((0.4, 0.6), "0% 50% 100%")],
)
def test_the_scale_is_the_half_that_holds_every_interval(rates, labels):
    assert [label for _, label in rate_chart(series(*rates)).rate_labels] == labels.split()


@pytest.mark.parametrize(
    ("days", "first"), [(1, "1 Mar"), (7, "1 Mar"), (151, "Mar 2026"), (4000, "Mar 2026")]
)
def test_any_span_has_a_few_labels(days, first):
    labels = rate_chart(series(*[0.3] * days)).day_labels
    assert labels[0][1] == first
    assert len(labels) <= 6
