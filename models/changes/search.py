"""Tests all metrics together, so that the chance of any false finding is bounded."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from beast_ledger.models.changes.betting import Evidence, evidence_between_sides, evidence_over_time
from beast_ledger.models.changes.effects import Effect, effect_at, smallest_change, straddling
from beast_ledger.models.changes.scan import Dating, Scan
from beast_ledger.models.changes.series import (
    SMALL_PROJECTS,
    Array,
    Scale,
    Series,
    Units,
    combined,
    make_units,
)

LEVEL = 0.1  # The chance of ever announcing a false change, in any metric, however often one looks.

_PROJECTS_SEARCHED, _PROJECTS_STAKE = 8, 0.15
_PROJECT_HANDICAP = 0.25  # In standard errors, before a change is put down to one project.
_FEWEST_DAYS = 3  # At a new level.
# In standard errors. Bets are also won when sessions change in length, so the mean itself must have moved.
_LEAST_Z = 3
# What spreading the stake costs, as a logarithm: over sizes, and over days too.
_COST_TO_COMPARE, _COST_TO_DATE = 1.5, 2.5
_OVERLAP_TO_DATE = 4  # 8 sessions a side, or 5 against 20.
_OVERLAP_TO_COMPARE = 2
_MOST_CHANGES = 5  # In one metric.

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Shift:
    dating: Dating
    project: str | None  # None where it is general.
    effect: Effect
    p_value: float  # Adjusted for all metrics, and all looks.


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

    def is_steady(self) -> bool:
        """Whether a large rise would have been found, and nothing hints at a change that was not.

        Large is a doubling, which for a share is taken as no less than 10 points and no more than 20.
        """
        units, scale, rise = self.scan.units, self.series.scale, self.smallest_change(is_rise=True)
        level = scale.shown(float(np.average(units.mean, weights=units.weight)))
        large = min(0.2, max(0.1, level)) if scale is Scale.SHARE else level
        return rise is not None and rise <= large and self.scan.largest_z() < _LEAST_Z

    def is_mix_shift(self) -> bool:
        """Whether it would have looked like a change, had projects and agents been pooled."""
        units = self.scan.units
        pooled = Scan(replace(units, stratum=combined(units.method)), _OVERLAP_TO_COMPARE * 2)
        return not self.shifts and self.scan.largest_z() < _LEAST_Z and pooled.largest_z() > self.critical_z


class _Cut(NamedTuple):
    project: int | None
    day: int
    p_value: float

    def concerns(self, units: Units) -> Array:
        return np.full(len(units), True) if self.project is None else np.equal(units.project, self.project)


def find_changes(histories: Mapping[Key, Series]) -> dict[Key, Outcome]:
    """Look for changes on any day."""
    scans = {key: Scan(make_units(series), _OVERLAP_TO_DATE) for key, series in histories.items()}
    tests = _count_tests(scans)
    outcomes = {}
    for key, scan in scans.items():
        cuts = _cuts(scan, tests)
        shifts = _dated_shifts(histories[key], scan.units, cuts)
        outcomes[key] = Outcome(histories[key], scan, shifts, _critical_z(tests, _COST_TO_DATE))
    return outcomes


def compare(pairs: Mapping[Key, tuple[Series, Array]]) -> dict[Key, Outcome]:
    """Compare the sessions marked 1 with those marked 0. The sides take the place of days."""
    scans = {key: Scan(make_units(*pair), _OVERLAP_TO_COMPARE) for key, pair in pairs.items()}
    tests = _count_tests(scans)
    outcomes = {}
    for key, scan in scans.items():
        series, cut = pairs[key][0], _strongest_cut(scan, evidence_between_sides, tests)
        shifts = []
        if cut and scan.largest_z(cut.concerns(scan.units)) >= _LEAST_Z:
            shifts = _shift(series, scan.units, cut, Dating(1, 1, 1))
        outcomes[key] = Outcome(series, scan, shifts, _critical_z(tests, _COST_TO_COMPARE))
    return outcomes


def _count_tests(scans: Mapping[Key, Scan]) -> int:
    return max(1, sum(bool(len(scan.overall.last)) for scan in scans.values()))


def _critical_z(tests: int, cost: float) -> float:
    """Roughly how many standard errors a change needs."""
    return math.sqrt(2 * (math.log(tests / LEVEL) + cost))


def _strongest_cut(scan: Scan, weigh: Callable[[Units], Evidence], tests: int) -> _Cut | None:
    """In all projects together, or in one of the busiest alone, if its evidence is enough."""
    units = scan.units
    projects, counts = np.unique(units.project, return_counts=True)
    busiest = projects[np.argsort(-counts, kind="stable")][:_PROJECTS_SEARCHED].tolist()
    alone = [project for project in busiest if project != SMALL_PROJECTS] if len(projects) > 1 else []
    stakes = {None: 1 - _PROJECTS_STAKE * bool(alone)} | {
        each: _PROJECTS_STAKE / len(alone) for each in alone
    }
    won, places = 0.0, []
    for project, stake in stakes.items():
        is_included = _Cut(project, 0, 1).concerns(units)
        if len(scan.splits(is_included).last):
            value, day = weigh(units.take(is_included))
            won = max(won, stake * value)
            places.append(
                (scan.largest_z(is_included) - _PROJECT_HANDICAP * (project is not None), project, day)
            )
    if won < tests / LEVEL:
        return None
    _, project, day = max(places, key=itemgetter(0))
    return _Cut(None if project is None or scan.do_others_agree(project, day) else project, day, tests / won)


def _apart(units: Units, cuts: list[_Cut]) -> Units:
    for cut in cuts:
        units = units.split(cut.concerns(units) & (units.day >= cut.day))
    return units


def _cuts(scan: Scan, tests: int) -> list[_Cut]:
    """Having found a change, look for another on either side of it."""
    cuts: list[_Cut] = []
    while len(cuts) < _MOST_CHANGES and (cut := _strongest_cut(scan, evidence_over_time, tests)):
        cuts.append(cut)
        scan = Scan(_apart(scan.units, [cut]), _OVERLAP_TO_DATE)
    return cuts


def _dated_shifts(series: Series, units: Units, cuts: list[_Cut]) -> list[Shift]:
    """Date and size each change between its neighbours."""
    shifts = []
    for number, cut in enumerate(cuts):
        apart = _apart(units, cuts[:number] + cuts[number + 1 :])
        scan, is_included = Scan(apart, _OVERLAP_TO_DATE), cut.concerns(units) & straddling(apart, cut.day)
        if scan.largest_z(is_included) >= _LEAST_Z and (dating := scan.dating(is_included)):
            cuts[number] = cut._replace(day=dating.day)
            shifts += _shift(series, apart, cuts[number], dating)
    return sorted(shifts, key=lambda shift: shift.dating.day)


def _shift(series: Series, units: Units, cut: _Cut, dating: Dating) -> list[Shift]:
    """Nothing where the interval allows no change, or the new level has not lasted."""
    units = units.take(cut.concerns(units))
    effect = effect_at(units, cut.day, series.scale)
    days = np.unique(units.began[straddling(units, cut.day) & (units.day >= cut.day)])
    project = None if cut.project is None else series.projects[cut.project]
    is_sound = all(effect.clear_intervals) and len(days) >= _FEWEST_DAYS
    return [Shift(dating, project, effect, cut.p_value)] if is_sound else []
