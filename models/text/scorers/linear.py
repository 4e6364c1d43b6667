"""A logistic scorer over named features, on the standard library alone."""

from __future__ import annotations

import os
from bisect import bisect_left

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

FOLDER = os.path.join(os.path.dirname(__file__), "weights")
BIAS = "(bias)"
_E = 2.718281828459045  # `math` is one more import for a hook.
_loaded: dict[str, Scorer] = {}


class Scorer:
    __slots__ = ("weights",)

    def __init__(self, weights: dict[str, float]) -> None:
        self.weights = weights

    def total(self, features: Iterable[str]) -> float:
        """The sum of these features' weights, without the bias. Unknown ones weigh nothing."""
        # Rounded, so that the order of a set cannot change the last digit.
        return round(sum(filter(None, map(self.weights.get, features)), 0.0), 6)

    def log_odds(self, features: Iterable[str]) -> float:
        return self.weights[BIAS] + self.total(features)

    def log_odds_of(self, values: dict[str, float]) -> float:
        """The same, for features that have a size."""
        return self.weights[BIAS] + sum(self.weights.get(name, 0) * size for name, size in values.items())


def probability(log_odds: float) -> float:
    return float(1 / (1 + _E ** -max(-30.0, min(30.0, log_odds))))


class _Shipped(Scorer):
    """A sorted file with a feature, a tab and its weight on each line.

    A hook scores too little to repay parsing it, so it is searched as text until it has been asked a lot.
    """

    __slots__ = ("_lines", "_name", "_searches_left")

    def __init__(self, name: str) -> None:
        self._name = name
        with open(os.path.join(FOLDER, f"{name}.tsv"), "rb") as file:
            self._lines = file.read().splitlines()
        self._searches_left = len(self._lines) // 3

    def __reduce__(self) -> tuple[object, ...]:
        return shipped, (self._name,)

    def __getattr__(self, _: str) -> dict[str, float]:
        """Called for `weights` alone, and only until they are set."""
        cells = (line.decode().partition("\t") for line in self._lines)
        self.weights = {feature: float(weight) for feature, _, weight in cells}
        self._searches_left = 0
        return self.weights

    def total(self, features: Iterable[str]) -> float:
        if self._searches_left <= 0:
            return super().total(features)
        return round(sum(map(self._search, features), 0.0), 6)

    def log_odds(self, features: Iterable[str]) -> float:
        return (self._search(BIAS) if self._searches_left > 0 else self.weights[BIAS]) + self.total(features)

    def _search(self, feature: str) -> float:
        self._searches_left -= 1
        opening = f"{feature}\t".encode(errors="surrogatepass")
        line = self._lines[bisect_left(self._lines, opening) % len(self._lines)]
        return float(line[len(opening) :]) if line.startswith(opening) else 0.0


def shipped(name: str) -> Scorer:
    if name not in _loaded:
        _loaded[name] = _Shipped(name)
    return _loaded[name]
