"""Laney's control chart, whose limits allow for the spread that there is from one period to the next."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from beast_ledger.models.changes.series import Array, Scale, Units, combined

_MOST_POINTS = 40
_SESSIONS_PER_POINT = 4
_MEAN_RANGE_OF_TWO = 1.128  # In standard deviations.


@dataclass(frozen=True)
class Point:
    day: date  # The first in its period with a session.
    value: float
    low: float | None  # No limits in a stage too short to show its spread.
    high: float | None


@dataclass(frozen=True)
class Stage:
    """A stretch with no change in the metric or in how it was scored."""

    centre: float
    points: list[Point]
    is_new_baseline: bool


@dataclass(frozen=True)
class ControlChart:
    days_per_point: int
    stages: list[Stage]


def control_chart(units: Units, scale: Scale, change_days: list[int]) -> ControlChart:
    days = units.day - units.day[0]
    points = max(1, min(_MOST_POINTS, units.sessions.sum() // _SESSIONS_PER_POINT))
    width = next(w for w in (1, 2, 3, *range(7, days[-1] + 8, 7)) if len(set(days // w)) <= points)
    changes_before = np.searchsorted(sorted(change_days), units.day, side="right")
    period = combined(days // width, changes_before)
    runs: list[tuple[tuple[int, int], list[Units]]] = []
    for number in range(period.max() + 1):
        within = units.take(period == number)
        # Two methods' scores are never pooled: a point shows the one that was used most.
        method = int(np.bincount(within.method, within.weight).argmax())
        key = (method, int(changes_before[period == number][0]))
        if not runs or runs[-1][0] != key:
            runs.append((key, []))
        runs[-1][1].append(within.take(within.method == method))
    return ControlChart(
        width,
        [
            _stage(periods, scale, is_new_baseline=number > 0 and method != runs[number - 1][0][0])
            for number, ((method, _), periods) in enumerate(runs)
        ],
    )


def _stage(periods: list[Units], scale: Scale, is_new_baseline: bool) -> Stage:
    sizes = np.array([period.weight.sum() for period in periods])
    means: Array = np.array([period.weight @ period.mean for period in periods]) / sizes
    centre = float(np.average(means, weights=sizes))
    # The binomial factor in Laney's z and in his limits cancels, so this serves for any mean.
    ranges = abs(np.diff((means - centre) * np.sqrt(sizes)))
    spread = 3 * float(ranges.mean()) / _MEAN_RANGE_OF_TWO if len(ranges) >= 3 else None
    points = []
    for period, mean, size in zip(periods, means.tolist(), sizes.tolist(), strict=True):
        low, high = (
            None if spread is None else scale.shown(centre + s * spread / size**0.5) for s in (-1, 1)
        )
        points.append(Point(date.fromordinal(period.day[0]), scale.shown(mean), low, high))
    return Stage(scale.shown(centre), points, is_new_baseline)
