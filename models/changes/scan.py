"""The largest two-sample statistic over all split days, tested by permuting units within their strata."""

from typing import NamedTuple

import numpy as np

from beast_ledger.models.changes.series import SMALL_PROJECTS, Array, Units, group_means

_PROJECTS_SCANNED = 8
# Handicaps, in standard errors. Lopsided splits and single projects are many, and their tails are heavy:
# unchecked, they would take most of the allowance for false findings.
_LOPSIDED_HANDICAP = 0.25
_PROJECT_HANDICAP = 0.25
_DATE_DEVIANCE = 7.35  # Bounds a 95% likelihood-ratio set for a change point: -2 ln(1 - sqrt(0.95)).
_CELLS_AT_ONCE = 500_000


class Splits(NamedTuple):
    """The ways to split some units in two, by day."""

    rows: Array
    last: Array  # Of `rows`, the last that comes before each split.
    overlap: Array  # n₁n₂/(n₁ + n₂), summed over strata: what there is to compare like with like.
    error: Array

    def z(self, residuals: Array) -> Array:
        z: Array = -np.cumsum(residuals[..., self.rows], axis=-1)[..., self.last] / self.error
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
        self._members = np.split(np.argsort(units.stratum, kind="stable"), np.cumsum(counts)[:-1])
        rank = np.empty(len(units))
        for members in self._members:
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

    @property
    def can_find(self) -> bool:
        """With under four units that differ from the rest, no order of them is surprising."""
        mean = self.units.mean
        return bool(len(self.overall.last)) and int((abs(mean - np.median(mean)) > 1e-9).sum()) >= 4

    def largest_z(self) -> float:
        return float(abs(self.overall.z(self._residuals)).max(initial=0))

    def p_value(self, most_permutations: int) -> float:
        """Seeded, so that it repeats. Stops as soon as the answer is plain."""
        scopes = self._scopes().values()

        def statistic(residuals: Array) -> Array:
            peaks: Array = np.max([(abs(s.z(residuals)) - cost).max(axis=-1) for s, cost in scopes], axis=0)
            return peaks

        observed = statistic(self._residuals) - 1e-9
        random = np.random.default_rng(0)
        done = as_large = 0
        while done < most_permutations and as_large < (10 if as_large > done / 10 else 60):
            count = min(max(50, done), most_permutations - done, _CELLS_AT_ONCE // len(self.units) + 1)
            shuffled = np.empty((count, len(self.units)))
            for members in self._members:
                shuffled[:, members] = random.permuted(np.tile(self._residuals[members], (count, 1)), axis=1)
            as_large += int((statistic(shuffled) >= observed).sum())
            done += count
        return (as_large + 1) / (done + 1)

    def best(self) -> tuple[int | None, int]:
        """The project in which the change is, or None if it is general, and its day."""
        scopes = self._scopes()
        scores = {key: abs(s.z(self._residuals)) - cost for key, (s, cost) in scopes.items()}
        project = max(scores, key=lambda key: scores[key].max())
        splits, peak = scopes[project][0], scores[project].argmax()
        day = int(self.units.day[splits.rows[splits.last[peak] + 1]])
        others = (self.units.project != project) & (self.units.day < day)
        shift = -self._residuals[others].sum() * np.sign(splits.z(self._residuals)[peak])
        do_others_agree = shift > 1.64 * np.sqrt(max(self._variance_steps[others].sum(), 1e-10))
        return None if do_others_agree else project, day

    def dating(self, is_included: Array) -> Dating | None:
        splits = self.splits(is_included)
        if not len(splits.last):
            return None
        count, days = len(splits.rows), self.units.day[splits.rows]
        deviance = -count * np.log(np.maximum(1 - splits.z(self._residuals) ** 2 / count, 1e-9))
        likely = splits.last[deviance >= deviance.max() - _DATE_DEVIANCE]
        best = splits.last[deviance.argmax()]
        return Dating(int(days[best + 1]), int(days[likely[0]]) + 1, int(days[likely[-1] + 1]))

    def _scopes(self) -> dict[int | None, tuple[Splits, Array]]:
        """All projects together, then each of the busiest alone, with the handicap of each split."""
        found: dict[int | None, Splits] = {None: self.overall}
        projects, counts = np.unique(self.units.project, return_counts=True)
        for project in projects[np.argsort(-counts, kind="stable")][:_PROJECTS_SCANNED].tolist():
            if len(projects) > 1 and project != SMALL_PROJECTS:
                found[project] = self.splits(self.units.project == project)
        most = self.overall.overlap.max()
        return {
            key: (s, _LOPSIDED_HANDICAP * np.log(most / s.overlap) + _PROJECT_HANDICAP * (key is not None))
            for key, s in found.items()
            if len(s.last)
        }
