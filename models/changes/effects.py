"""How large a change was, and how large one had to be to be seen."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from beast_ledger.models.changes.series import Array, Scale, Units, combined, day_weights, group_means
from beast_ledger.models.statistics.calibration import Estimate
from beast_ledger.models.statistics.intervals import t_quantile

_Z_FOR_POWER = NormalDist().inv_cdf(0.8)


@dataclass(frozen=True)
class Level:
    """`value` is weighted by session. `count` and `total` are raw: hits and chances, or a per b."""

    value: float
    count: int
    total: int
    sessions: int


@dataclass(frozen=True)
class Effect:
    """Both sides are weighted to the same mix of projects."""

    before: Level
    after: Level
    difference: Estimate
    ratio: Estimate | None  # None where either side is 0.

    @property
    def clear_intervals(self) -> list[bool]:
        """Whether each interval, of which either may be shown, rules out no change."""
        spreads = ((self.difference, 0), (self.ratio, 1))
        return [not spread.low <= nothing <= spread.high for spread, nothing in spreads if spread]


def level_of(units: Units, scale: Scale, weights: Array | None = None) -> Level:
    mean = float(np.average(units.mean, weights=units.weight if weights is None else weights))
    count, total = round(units.hits.sum()), round(units.total.sum())
    return Level(scale.shown(mean), count, total - count * (scale is Scale.ODDS), int(units.sessions.sum()))


def straddling(units: Units, day: int) -> Array:
    """Whether each unit's stratum has units both before the day and from it on."""
    later_share = group_means(units.stratum, units.day >= day, np.ones(len(units)))
    is_straddling: Array = (later_share > 0) & (later_share < 1)
    return is_straddling


def _mix_weights(units: Units, is_later: Array) -> Array:
    """Mantel-Haenszel weights. Either side's sum to the information in the comparison."""
    later_share = group_means(units.stratum, is_later, units.weight)
    weights: Array = units.weight * np.where(is_later, 1 - later_share, later_share)
    return weights


def effect_at(units: Units, day: int, scale: Scale) -> Effect:
    """With 95% intervals from the spread between units, on Welch's degrees of freedom."""
    units = units.take(straddling(units, day))
    is_later = units.day >= day
    weights, sides = _mix_weights(units, is_later), (~is_later, is_later)
    means = [float(np.average(units.mean[side], weights=weights[side])) for side in sides]
    residuals = units.mean - (means[1] - means[0]) * is_later
    residuals -= group_means(units.stratum, residuals, units.weight)
    strata = int(combined(units.stratum).max()) + 1
    leverage = units.weight / np.bincount(units.stratum, units.weight)[units.stratum]
    variances = []
    for side in sides:
        shares = weights[side] / weights[side].sum()
        kept = np.maximum(1 - leverage[side] - shares * weights[side] / units.weight[side], 0.1)
        # Sessions that all agree still leave room for doubt about a share.
        floor = 1e-12 if scale is Scale.LOG else (units.weight[side].sum() + 2) ** -2
        variances.append(max(floor, float(((shares * residuals[side]) ** 2 / kept).sum())))
    freedom = sum(variances) ** 2 / sum(
        variance**2 / max(1, side.sum() - 1) for variance, side in zip(variances, sides, strict=True)
    )
    quantile = t_quantile(max(1, min(int(freedom), len(units) - strata - 1)))

    before, after = (level_of(units.take(side), scale, weights[side]) for side in sides)
    errors = [scale.slope(mean) * math.sqrt(v) for mean, v in zip(means, variances, strict=True)]
    difference, half = after.value - before.value, quantile * math.hypot(*errors)
    bound = 1.0 if scale is Scale.SHARE else math.inf
    spread = Estimate(difference, max(-bound, difference - half), min(bound, difference + half))
    if not before.value or not after.value:
        return Effect(before, after, spread, None)
    ratio = after.value / before.value
    factor = math.exp(min(20, quantile * math.hypot(errors[0] / before.value, errors[1] / after.value)))
    return Effect(before, after, spread, Estimate(ratio, ratio / factor, ratio * factor))


def smallest_change(units: Units, day: int, scale: Scale, z: float, is_rise: bool) -> float | None:
    """The change on that day that would be found four times in five, as shown. None if none would."""
    units = units.take(straddling(units, day))
    units, is_later = replace(units, weight=day_weights(units)), units.day >= day
    before, after = (len(set(units.began[side].tolist())) for side in (~is_later, is_later))
    orders = math.log(math.comb(before + after, after))
    if orders <= z**2 / 2:
        return None  # Even the most striking order of so few days is not rare enough.
    information = _mix_weights(units, is_later)[is_later].sum()
    freedom = max(1.0, orders - z**2 / 2)  # Near that limit, only a change that parts all the days will do.
    needed = (z + (z**3 + z) / (4 * freedom) + _Z_FOR_POWER) / math.sqrt(information)
    mean, sign = float(np.average(units.mean, weights=units.weight)), 1 if is_rise else -1
    if scale is Scale.LOG:
        moved = mean + sign * needed * math.sqrt(units.variance)
    else:
        # On the arcsine scale a share's variance is the same everywhere, even at 0.
        angle = math.asin(math.sqrt(min(1.0, mean))) + sign * needed / 2
        if not 0 <= angle <= math.pi / 2:
            return None
        moved = math.sin(angle) ** 2
    return scale.shown(moved) - scale.shown(mean)
