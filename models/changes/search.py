"""Tests all metrics together, so that the chance of any false finding is bounded."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from beast_ledger.models.changes.effects import (
    Effect,
    critical_z,
    effect_at,
    p_value_by_day,
    smallest_change,
    straddling,
)
from beast_ledger.models.changes.scan import Dating, Scan
from beast_ledger.models.changes.series import Array, Series, Units, combined, make_units

# Under the promised 5%, as real sessions are never quite exchangeable.
LEVEL = 0.03
# Looking every day gives chance many tries, so what is announced unasked must pass a harder test, and last.
CONFIRMING_LEVEL = 0.005
CONFIRMING_DAYS = 3
CONFIRMING_SESSIONS = 10
# In a short history a few hard days pass for a change, so there it must also stand with days as the units.
_SHORT_HISTORY_DAYS = 30
_CONFIRMING_LEVEL_BY_DAY = 0.002

_OVERLAP_TO_DATE = 4  # 8 sessions a side, or 5 against 20.
_OVERLAP_TO_COMPARE = 2
_MOST_CHANGES = 5  # In one metric.

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Shift:
    dating: Dating
    project: str | None  # None where it is general.
    effect: Effect
    p_value: float  # Adjusted for all that was tested.
    is_confirmed: bool


@dataclass(frozen=True)
class Outcome:
    """What became of one metric."""

    series: Series
    scan: Scan
    shifts: list[Shift]
    critical_z: float

    @property
    def has_enough_data(self) -> bool:
        return bool(len(self.scan.overall.last))

    @property
    def best_split(self) -> int:
        splits = self.scan.overall
        return int(self.scan.units.day[splits.last[splits.overlap.argmax()] + 1])

    def smallest_change(self, is_rise: bool) -> float | None:
        if not self.has_enough_data:
            return None
        return smallest_change(self.scan.units, self.best_split, self.series.scale, self.critical_z, is_rise)

    def is_mix_shift(self) -> bool:
        """Whether it would have looked like a change, had projects and agents been pooled."""
        units = self.scan.units
        pooled = Scan(replace(units, stratum=combined(units.method)), _OVERLAP_TO_COMPARE * 2)
        return not self.shifts and pooled.largest_z() > max(self.critical_z, self.scan.largest_z() + 1)


class _Cut(NamedTuple):
    project: int | None
    day: int
    p_value: float

    def concerns(self, units: Units) -> Array:
        return np.full(len(units), True) if self.project is None else np.equal(units.project, self.project)


def find_changes(histories: Mapping[Key, Series]) -> dict[Key, Outcome]:
    """Look for changes on any day."""
    scans = {key: Scan(make_units(series), _OVERLAP_TO_DATE) for key, series in histories.items()}
    p_values, permutations = _adjusted_p_values(scans)
    tests = max(1, len(p_values))
    outcomes = {}
    for key, scan in scans.items():
        cuts = _cuts(scan, p_values.get(key, 1), tests, permutations)
        shifts = _dated_shifts(histories[key], scan.units, cuts)
        outcomes[key] = Outcome(histories[key], scan, shifts, critical_z(LEVEL / tests, is_dated=False))
    return outcomes


def compare(pairs: Mapping[Key, tuple[Series, Array]]) -> dict[Key, Outcome]:
    """Compare the sessions marked 1 with those marked 0. The sides take the place of days."""
    scans = {key: Scan(make_units(*pair), _OVERLAP_TO_COMPARE) for key, pair in pairs.items()}
    p_values, _ = _adjusted_p_values(scans)
    z = critical_z(LEVEL / max(1, len(p_values)), is_dated=True)
    outcomes = {}
    for key, scan in scans.items():
        series, shifts = pairs[key][0], []
        if p_values.get(key, 1) <= LEVEL:
            shifts = _shift(series, scan.units, _Cut(*scan.best(), p_values[key]), Dating(1, 1, 1))
        outcomes[key] = Outcome(series, scan, shifts, z)
    return outcomes


def _adjusted_p_values(scans: Mapping[Key, Scan]) -> tuple[dict[Key, float], int]:
    """By Holm's method, over the scans that could find anything. Also the permutations that this needs."""
    tested = {key: scan for key, scan in scans.items() if scan.can_find}
    permutations = math.ceil(max(4, len(tested)) * 15 / LEVEL)
    raw = {key: scan.p_value(permutations) for key, scan in tested.items()}
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(raw, key=raw.__getitem__)):
        adjusted[key] = highest = min(1.0, max(highest, raw[key] * (len(raw) - rank)))
    return adjusted, permutations


def _apart(units: Units, cuts: list[_Cut]) -> Units:
    for cut in cuts:
        units = units.split(cut.concerns(units) & (units.day >= cut.day))
    return units


def _cuts(scan: Scan, p_value: float, tests: int, permutations: int) -> list[_Cut]:
    """Having found a change, look for another on either side of it."""
    cuts: list[_Cut] = []
    while p_value <= LEVEL and len(cuts) < _MOST_CHANGES:
        cuts.append(_Cut(*scan.best(), p_value))
        scan = Scan(_apart(scan.units, cuts[-1:]), _OVERLAP_TO_DATE)
        p_value = max(p_value, scan.p_value(permutations) * tests) if scan.can_find else 1
    return cuts


def _dated_shifts(series: Series, units: Units, cuts: list[_Cut]) -> list[Shift]:
    """Date and size each change between its neighbours."""
    shifts = []
    for number, cut in enumerate(cuts):
        apart = _apart(units, cuts[:number] + cuts[number + 1 :])
        if dating := Scan(apart, _OVERLAP_TO_DATE).dating(cut.concerns(units) & straddling(apart, cut.day)):
            cuts[number] = cut._replace(day=dating.day)
            shifts += _shift(series, apart, cuts[number], dating)
    return sorted(shifts, key=lambda shift: shift.dating.day)


def _shift(series: Series, units: Units, cut: _Cut, dating: Dating) -> list[Shift]:
    """Nothing where the interval allows no change, as when a few wild sessions swayed the test."""
    units = units.take(cut.concerns(units))
    effect = effect_at(units, cut.day, series.scale)
    days = np.unique(units.day[straddling(units, cut.day)])
    is_confirmed = (
        cut.p_value <= CONFIRMING_LEVEL
        and effect.after.sessions >= CONFIRMING_SESSIONS
        and int((days >= cut.day).sum()) >= CONFIRMING_DAYS
        and (len(days) >= _SHORT_HISTORY_DAYS or p_value_by_day(units, cut.day) <= _CONFIRMING_LEVEL_BY_DAY)
    )
    project = None if cut.project is None else series.projects[cut.project]
    return [Shift(dating, project, effect, cut.p_value, is_confirmed)] if effect.is_clear else []
