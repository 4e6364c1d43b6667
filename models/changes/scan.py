"""The two-sample statistic at every split day, within strata. It dates a change."""

from typing import NamedTuple

import numpy as np

from beast_ledger.models.changes.series import Array, Units, group_means

_DATE_DEVIANCE = 7.35  # Bounds a 95% likelihood-ratio set for a change point: -2 ln(1 - sqrt(0.95)).


class Splits(NamedTuple):
    """The ways to split some units in two, by day."""

    rows: Array
    last: Array  # Of `rows`, the last that comes before each split.
    overlap: Array  # n₁n₂/(n₁ + n₂), summed over strata: what there is to compare like with like.
    error: Array

    def z(self, residuals: Array) -> Array:
        z: Array = -np.cumsum(residuals[self.rows])[self.last] / self.error
        return z


class Dating(NamedTuple):
    day: int  # The first day after the change on which there was a session.
    earliest: int
    latest: int


class Scan:
    def __init__(self, units: Units, least_overlap: float) -> None:
        self.units = units
        self._least_overlap = least_overlap
        # Scaled to equal variance, so that they stay exchangeable when sessions grow longer or shorter.
        root = np.sqrt(units.weight)
        self._residuals = root * (units.mean - group_means(units.stratum, units.mean, root))
        counts = np.bincount(units.stratum)
        rank = np.empty(len(units))
        for members in np.split(np.argsort(units.stratum, kind="stable"), np.cumsum(counts)[:-1]):
            rank[members] = np.arange(len(members))
        count = counts[units.stratum]
        self._overlap_steps = (count - 2 * rank - 1) / count
        squares = np.bincount(units.stratum, self._residuals**2)[units.stratum]
        self._variance_steps = self._overlap_steps * squares / np.maximum(count - 1, 1)
        self.overall = self.splits(np.full(len(units), True))

    def splits(self, is_included: Array) -> Splits:
        """`is_included` must take each stratum whole or not at all."""
        rows = np.flatnonzero(is_included)
        overlap = np.cumsum(self._overlap_steps[rows])[:-1]
        is_split = (np.diff(self.units.day[rows]) > 0) & (overlap > self._least_overlap - 1e-9)
        last = np.flatnonzero(is_split)
        variance = np.cumsum(self._variance_steps[rows])[last]
        return Splits(rows, last, overlap[last], np.sqrt(np.where(variance > 1e-10, variance, np.inf)))

    def largest_z(self, is_included: Array | None = None) -> float:
        splits = self.overall if is_included is None else self.splits(is_included)
        return float(abs(splits.z(self._residuals)).max(initial=0))

    def do_others_agree(self, project: int, day: int) -> bool:
        """Whether the other projects moved on that day as this one did."""
        is_own, is_earlier = self.units.project == project, self.units.day < day
        others = ~is_own & is_earlier
        shift = self._residuals[others].sum() * np.sign(self._residuals[is_own & is_earlier].sum())
        return bool(shift > 1.64 * np.sqrt(max(self._variance_steps[others].sum(), 1e-10)))

    def dating(self, is_included: Array) -> Dating | None:
        splits = self.splits(is_included)
        if not len(splits.last):
            return None
        count, days = len(splits.rows), self.units.day[splits.rows]
        deviance = -count * np.log(np.maximum(1 - splits.z(self._residuals) ** 2 / count, 1e-9))
        likely = splits.last[deviance >= deviance.max() - _DATE_DEVIANCE]
        best = splits.last[deviance.argmax()]
        return Dating(int(days[best + 1]), int(days[likely[0]]) + 1, int(days[likely[-1] + 1]))
