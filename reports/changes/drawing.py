"""Lays out a control chart for `changes.html`."""

from datetime import date
from itertools import pairwise
from typing import NamedTuple

from beast_ledger.models.changes.control import ControlChart, Point
from beast_ledger.models.changes.series import Scale
from beast_ledger.reports.changes.wording import amount, metric_of

LEFT, RIGHT, TOP, BOTTOM = 46, 292, 10, 92
_LONGEST_STEP_DAYS = 14


class Drawing(NamedTuple):
    """Paths in SVG's notation, and labels."""

    limits: str
    centres: str
    values: str
    dots: list[tuple[float, float, bool]]  # With whether it is outside its limits.
    breaks: list[tuple[float, bool]]  # With whether it is a new baseline, rather than a change.
    top_label: str
    first_day: date
    last_day: date


def _unbroken(points: list[Point], longest_step: int) -> list[list[Point]]:
    """No line crosses a long time with no sessions."""
    runs = [points[:1]]
    for previous, point in pairwise(points):
        if (point.day - previous.day).days > longest_step:
            runs.append([])
        runs[-1].append(point)
    return runs


def draw(name: str, chart: ControlChart) -> Drawing:
    points = [point for stage in chart.stages for point in stage.points]
    first, last = points[0].day, points[-1].day
    highest = max(point.value for point in points)
    # One thin period's limits can be far off the scale of the rest.
    top = min(max(highest, *(point.high or 0 for point in points)), 2 * highest) or 0.1
    if metric_of(name).scale is Scale.ODDS:  # A period with no edits has no bound.
        top = min(top, 4 * max(stage.centre for stage in chart.stages) or top)

    def x(day: date) -> float:
        return round(LEFT + (RIGHT - LEFT) * (day - first).days / max(1, (last - first).days), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * min(1, value / top), 1)

    def path(places: list[tuple[date, float]]) -> str:
        return "M" + "L".join(f"{x(day)},{y(value)}" for day, value in places) if places else ""

    limits = centres = values = ""
    longest_step = max(_LONGEST_STEP_DAYS, 3 * chart.days_per_point)
    for stage in chart.stages:
        for run in _unbroken(stage.points, longest_step):
            highs = [(point.day, point.high) for point in run if point.high is not None]
            limits += path(highs + [(point.day, point.low) for point in run[::-1] if point.low is not None])
            centres += path([(run[end].day, stage.centre) for end in (0, -1)])
            values += path([(point.day, point.value) for point in run])
    dots = [
        (
            x(p.day),
            y(p.value),
            p.low is not None and p.high is not None and not p.low - 1e-9 <= p.value <= p.high + 1e-9,
        )
        for p in points
    ]
    breaks = [(x(stage.points[0].day), stage.is_new_baseline) for stage in chart.stages[1:]]
    return Drawing(limits, centres, values, dots, breaks, amount(name, top), first, last)
