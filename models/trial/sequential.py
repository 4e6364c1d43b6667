"""The difference between two arms, with an interval that holds however often it is looked at.

It is a confidence sequence: a normal mixture (Robbins 1970) in its form for an estimated variance, which
widens like Student's t while sessions are few.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Count = tuple[float, float]  # One session's amount, and the turns or nudges that it is counted over.

FEWEST_SESSIONS = 10  # In each arm. The variance is estimated from them.
_Z_FOR_POWER = 0.8416  # 80%
_MOST_SESSIONS = 10**6


@dataclass(frozen=True)
class Effect:
    """Treated less control. The bounds are None until both arms have enough sessions."""

    treated: float | None
    control: float | None
    low: float | None = None
    high: float | None = None
    spread: float | None = None  # The variance of the difference, times the number of sessions.

    @property
    def value(self) -> float | None:
        return None if self.treated is None or self.control is None else self.treated - self.control


def rate_of(sessions: Sequence[Count]) -> float | None:
    total = math.fsum(size for _, size in sessions)
    return math.fsum(amount for amount, _ in sessions) / total if total else None


def _jackknife(sessions: Sequence[Count]) -> float:
    rate, total = rate_of(sessions) or 0.0, math.fsum(size for _, size in sessions)
    shifts = math.fsum(((amount - rate * size) / (total - size)) ** 2 for amount, size in sessions)
    return shifts * (len(sessions) - 1) / len(sessions)


def variance_per_turn(sessions: Sequence[Count]) -> float:
    """Never less than that of independent events, with one added so that a rate of 0 is not taken as sure."""
    total = math.fsum(size for _, size in sessions)
    share = (math.fsum(amount for amount, _ in sessions) + 1) / (total + 2)
    return max(_jackknife(sessions) * total, share * (1 - share))


def _effective_sessions(sessions: Sequence[Count]) -> float:
    return math.fsum(size for _, size in sessions) ** 2 / math.fsum(size**2 for _, size in sessions)


def multiplier(sessions: float, degrees: float, alpha: float, scale: float) -> float:
    """Standard errors in the interval's half-width. It is least at about ten times `scale` sessions."""
    shrink = 1 / (1 + sessions / scale)
    level = (alpha**2 * shrink) ** (1 / (degrees + 1))
    return math.sqrt(degrees * (1 - level) / (level - shrink)) if level > shrink else math.inf


def effect(treated: Sequence[Count], control: Sequence[Count], alpha: float, scale: float) -> Effect:
    arms = [[session for session in arm if session[1] > 0] for arm in (treated, control)]
    first, second = map(rate_of, arms)
    if first is None or second is None or min(map(len, arms)) < FEWEST_SESSIONS:
        return Effect(first, second)
    # Skewed counts make an arm that was lucky look steady too, so the arms' pooled variance is a floor.
    pooled = variance_per_turn(arms[0] + arms[1]) * sum(
        1 / math.fsum(size for _, size in arm) for arm in arms
    )
    variance, count = max(pooled, sum(map(_jackknife, arms))), sum(map(len, arms))
    degrees = max(1.0, sum(map(_effective_sessions, arms)) - 2)
    half = multiplier(count, degrees, alpha, scale) * math.sqrt(variance)
    if math.isinf(half):
        return Effect(first, second, spread=variance * count)
    return Effect(first, second, first - second - half, first - second + half, variance * count)


def sessions_needed(spread: float, difference: float, alpha: float, scale: float) -> int | None:
    """In both arms together, to find that difference four times in five. None if it is out of reach."""
    count = 2.0 * FEWEST_SESSIONS
    while (multiplier(count, count / 2, alpha, scale) + _Z_FOR_POWER) * math.sqrt(
        spread / count
    ) > difference:
        count *= 1.03
        if count > _MOST_SESSIONS:
            return None
    return math.ceil(count)
