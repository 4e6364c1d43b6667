"""Rates with 95% intervals that allow for turns of one session being alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Z = 1.959964
_T_FOR_FEW_DEGREES = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


@dataclass(frozen=True)
class Rate:
    """`hits` of `total` are raw counts. The estimate and its bounds are None where there is no data."""

    hits: int
    total: int
    sessions: int
    rate: float | None
    low: float | None
    high: float | None
    effective_size: float = 0.0  # How many independent turns would say as much.


def t_quantile(degrees: int) -> float:
    """Student's t at 97.5%, by the Cornish-Fisher series. SciPy takes longer to import than a refresh."""
    if degrees in _T_FOR_FEW_DEGREES:
        return _T_FOR_FEW_DEGREES[degrees]
    z = Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(degrees**power) for power, term in enumerate(terms, 1))


def wilson(rate: float, size: float, quantile: float = Z) -> tuple[float, float]:
    spread = quantile**2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(rate, centre - half)), min(1.0, max(rate, centre + half))


def clustered_rate(sessions: Sequence[Sequence[float]]) -> Rate:
    """Pool sessions, each `(hits, total)` or, where turns were sampled, those and their weighted forms.

    Wilson's interval, on the effective size that a delete-one-session jackknife gives, with a t quantile.
    One session says nothing of how sessions differ, so its interval is all of 0 to 1.
    """
    sessions = [session for session in sessions if session[1]]
    count = len(sessions)
    if not count:
        return Rate(0, 0, 0, None, None, None)
    hits, total = int(sum(s[0] for s in sessions)), int(sum(s[1] for s in sessions))
    weight = math.fsum(s[-1] for s in sessions)
    rate = math.fsum(s[-2] for s in sessions) / weight
    if count == 1:
        return Rate(hits, total, 1, rate, 0.0, 1.0)
    shifts = math.fsum(((s[-2] - rate * s[-1]) / (weight - s[-1])) ** 2 for s in sessions)
    variance = (count - 1) / count * shifts
    size = min(total, rate * (1 - rate) / variance) if variance > 1e-18 else count
    return Rate(hits, total, count, rate, *wilson(rate, size, t_quantile(count - 1)), size)


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float


def difference(first: Rate, second: Rate) -> Difference | None:
    """The second less the first, with Newcombe's interval from their own. None if either has no data."""
    if first.rate is None or first.low is None or first.high is None:
        return None
    if second.rate is None or second.low is None or second.high is None:
        return None
    value = second.rate - first.rate
    return Difference(
        value,
        value - math.hypot(second.rate - second.low, first.high - first.rate),
        value + math.hypot(second.high - second.rate, first.rate - first.low),
    )
