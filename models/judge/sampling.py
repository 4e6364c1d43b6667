"""Random samples that can be repeated, enlarged and weighted.

Each thing has a fixed draw between 0 and 1, and is in the sample if that is under the highest probability
ever offered to it. So raising the probability only adds to a sample, and no earlier work is wasted.
"""

import hashlib
from collections.abc import Iterable

_LOWEST_PROBABILITY = 0.02  # No turn stands for more than fifty.


def draw(*names: str) -> float:
    return int.from_bytes(hashlib.sha256("\0".join(names).encode()).digest()[:6]) / 2**48


def probability_for(draws: Iterable[float], count: int) -> float:
    """The probability at which exactly `count` of these are in the sample, or all if there are no more."""
    ordered = sorted(draws)
    return ordered[count] if count < len(ordered) else 1.0


def spread_probability(affordable: float, waiting: int, per_day: float, days_left: float) -> float:
    """The share of turns to judge so that the money lasts as long as the month, at the recent pace."""
    expected = waiting + per_day * days_left
    return 1.0 if affordable >= expected else max(_LOWEST_PROBABILITY, affordable / expected)
