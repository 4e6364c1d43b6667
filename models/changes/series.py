"""One metric's sessions, and the weighted units that every test and chart is made from."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SMALL_PROJECTS = -1  # They share a stratum: alone, each has too few sessions to show a change.
_SMALL_PROJECT_SESSIONS = 3
_BURST_DAYS = 7
_SESSIONS_KEPT_APART = 150
_FEWEST_MERGED_UNITS = 40
_USUAL_CORRELATION = 0.1


class Scale(Enum):
    """What is averaged. Counts and tokens have heavy tails, which a share or a logarithm tames."""

    SHARE = "share"
    ODDS = "odds"  # a per b, averaged as the share a / (a + b).
    LOG = "log"

    def shown(self, mean: float) -> float:
        if self is Scale.LOG:
            return math.exp(mean)
        share = min(1.0, max(0.0, mean))
        return share if self is Scale.SHARE else share / max(1 - share, 1e-3)

    def slope(self, mean: float) -> float:
        """Of `shown`."""
        if self is Scale.ODDS:
            return 1 / max(1 - mean, 1e-3) ** 2
        return math.exp(mean) if self is Scale.LOG else 1.0


class Tally(NamedTuple):
    """One session's observations of one metric."""

    day: int  # An ordinal.
    project: str
    agent: str
    method: str  # Who scored it. Sessions are only compared under one method.
    hits: float  # These two are raw, for display.
    total: int
    size: float  # Fewer than `total` where observations were sampled unevenly.
    mean: float
    mean_square: float


@dataclass(frozen=True)
class _Columns:
    day: Array
    project: Array
    method: Array
    hits: Array
    total: Array
    mean: Array

    def __len__(self) -> int:
        return len(self.day)

    def take(self, rows: Array) -> Self:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        taken: dict[str, Any] = {k: v[rows] for k, v in columns.items() if isinstance(v, np.ndarray)}
        return replace(self, **taken)


@dataclass(frozen=True)
class Series(_Columns):
    """Tallies as columns, with names as numbers."""

    agent: Array
    size: Array
    mean_square: Array
    scale: Scale
    projects: list[str]

    @classmethod
    def of(cls, tallies: Sequence[Tally], scale: Scale) -> Self:
        columns: dict[str, Any] = dict(zip(Tally._fields, zip(*tallies, strict=True), strict=True))
        projects = list(dict.fromkeys(columns["project"]))
        columns |= {name: _numbered(columns[name]) for name in ("project", "agent", "method")}
        return cls(**{k: np.array(v) for k, v in columns.items()}, scale=scale, projects=projects)


@dataclass(frozen=True)
class Units(_Columns):
    """What is taken to be independent: a session, or a few that are likely to be alike. In order of `day`."""

    began: Array  # The day on which it began, even where `day` is a side.
    stratum: Array
    weight: Array  # How many independent observations would say as much.
    sessions: Array
    variance: float  # Of one observation.

    def split(self, is_later: Array) -> Self:
        """Compare no unit with one on the other side."""
        return replace(self, stratum=combined(self.stratum, is_later))


def _numbered(names: Iterable[str]) -> list[int]:
    numbers: dict[str, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names]


def combined(*columns: Array) -> Array:
    """Number the distinct rows, from 0."""
    key = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        key = key * (int(column.max()) + 2) + column + 1
    return np.unique(key, return_inverse=True)[1]


def group_means(groups: Array, values: Array, weights: Array) -> Array:
    """Each row's group's mean."""
    means: Array = np.bincount(groups, values * weights)[groups] / np.bincount(groups, weights)[groups]
    return means


def day_weights(units: Units) -> Array:
    """Weights less what a day's sessions have in common, so that one busy day cannot swamp the rest."""
    days = combined(units.began, units.day)
    weights: Array = units.weight / (1 + (np.bincount(days, units.sessions)[days] - 1) * _USUAL_CORRELATION)
    return weights


def make_units(series: Series, side: Array | None = None) -> Units:
    """With `side` (0 or 1 for each session), that takes the place of the day."""
    is_small = np.bincount(series.project)[series.project] <= _SMALL_PROJECT_SESSIONS
    project = np.where(is_small, SMALL_PROJECTS, series.project)
    stratum = combined(project, series.agent, series.method)
    variance, correlation = _spread(series, stratum)
    weight = series.size / (1 + (series.size - 1) * correlation)
    unit = _merged(series, is_small, np.zeros_like(stratum) if side is None else side)
    order = np.argsort(series.day, kind="stable")
    first = order[np.unique(unit[order], return_index=True)[1]]
    units = Units(
        day=(series.day if side is None else side)[first],
        project=project[first],
        method=series.method[first],
        hits=np.bincount(unit, series.hits),
        total=np.bincount(unit, series.total),
        mean=np.bincount(unit, weight * series.mean) / np.bincount(unit, weight),
        began=series.day[first],
        stratum=stratum[first],
        weight=np.bincount(unit, weight),
        sessions=np.bincount(unit),
        variance=variance,
    )
    return units.take(np.argsort(units.day, kind="stable"))


def _spread(series: Series, stratum: Array) -> tuple[float, float]:
    """The variance of one observation, and the correlation of two in one session, by moments."""
    weight = series.size / (1 + (series.size - 1) * _USUAL_CORRELATION)
    between = (series.mean - group_means(stratum, series.mean, weight)) ** 2
    variance = float(np.average(between + series.mean_square - series.mean**2, weights=weight))
    room = variance * (weight @ (1 - 1 / series.size))
    if room < 1e-9:
        return max(variance, 0.0), _USUAL_CORRELATION
    freedom = len(series) / max(1, len(series) - int(stratum.max()) - 1)
    # The floor keeps one huge session from outweighing all others.
    return variance, min(1.0, max(0.02, weight @ (between * freedom - variance / series.size) / room))


def _merged(series: Series, is_small: Array, side: Array) -> Array:
    """Each session's unit.

    A small project's burst of sessions is one unit, as its stratum does not allow for the project. In a long
    history so are one day's sessions in a project: there, a hard day would otherwise pass for a change.
    """
    place = combined(series.project, series.agent, series.method, side)
    order = np.lexsort((series.day, place))
    gap = np.diff(series.day[order], prepend=0)
    is_first = (np.diff(place[order], prepend=-1) != 0) | (gap > np.where(is_small[order], _BURST_DAYS, 0))
    position = np.arange(len(order))
    rank = position - np.maximum.accumulate(position * is_first)
    most = 1 if len(order) <= _SESSIONS_KEPT_APART else len(order) // _FEWEST_MERGED_UNITS
    is_first |= ~is_small[order] & (rank % most == 0)
    unit = np.empty_like(order)
    unit[order] = np.cumsum(is_first) - 1
    return unit
