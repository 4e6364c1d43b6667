"""Lays out a rate by day for `rate_chart.html`, so that the page needs no script and no network."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from beast_ledger.reports.shared.share import Share

LEFT, RIGHT, TOP, BOTTOM = 42, 422, 10, 150
_MOST_POINTS = 800
_MOST_LABELS = 6
_MOST_DAYS_NAMED = 150  # A longer chart is labelled by month.


class RateChart(NamedTuple):
    """Paths in SVG's notation, and where the labels go."""

    band: str
    line: str
    latest: tuple[float, float] | None
    marks: list[float]
    rate_labels: list[tuple[float, str]]
    day_labels: list[tuple[float, str]]


def _rate_range(shares: list[Share]) -> tuple[float, float]:
    """The half of the scale that holds every interval, or else all of it."""
    bounds = [end for share in shares for end in (share.rate_low, share.rate_high) if end is not None]
    if max(bounds, default=1) <= 0.5:
        return 0, 0.5
    return (0.5, 1) if min(bounds, default=0) >= 0.5 else (0, 1)


def _day_labels(first: date, last: date) -> list[tuple[date, str]]:
    days = [date.fromordinal(number) for number in range(first.toordinal(), last.toordinal() + 1)]
    if len(days) > _MOST_DAYS_NAMED:
        labels = [(day, f"{day:%b %Y}") for day in days if day.day == 1]
    else:
        labels = [(day, f"{day.day} {day:%b}") for day in days]
    return labels[:: (len(labels) - 1) // _MOST_LABELS + 1]


def rate_chart(series: dict[date, Share], marks: Sequence[date] = ()) -> RateChart:
    """A rate by day with its interval. Days with no data are gaps, and marked days get a dashed line."""
    days = sorted(series)
    # Windows overlap, so over several years every few days tell the same story. Keep the latest.
    kept = days[::-1][:: min(7, len(days) // _MOST_POINTS + 1)][::-1]
    bottom, top = _rate_range([series[day] for day in kept])

    def x(day: date) -> float:
        span = (days[-1] - days[0]).days
        return round(LEFT + (RIGHT - LEFT) * ((day - days[0]).days / span if span else 0.5), 1)

    def y(rate: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (rate - bottom) / (top - bottom), 1)

    def places(run: list[tuple[date, float | None]]) -> list[tuple[float, float]]:
        return [(x(day), y(rate)) for day, rate in run if rate is not None]

    def path(points: list[tuple[float, float]]) -> str:
        return "M" + "L".join(f"{across},{down}" for across, down in points) if points else ""

    band, line, latest = "", "", None
    for _, unbroken in groupby(kept, lambda day: series[day].rate is None):
        run = [(day, series[day]) for day in unbroken]
        if rates := places([(day, share.rate) for day, share in run]):
            highs = [(day, share.rate_high) for day, share in run]
            band += path(places(highs + [(day, share.rate_low) for day, share in run[::-1]]))
            line += path(rates) + "h0"  # So that a lone day shows, as a dot.
            latest = rates[-1]
    return RateChart(
        band,
        line,
        latest,
        [x(day) for day in marks if day in series],
        [(y(rate), f"{rate:.0%}") for rate in (bottom, (bottom + top) / 2, top)],
        [(x(day), label) for day, label in _day_labels(days[0], days[-1])],
    )
