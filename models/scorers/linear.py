"""A logistic scorer over named features, on the standard library alone."""

from __future__ import annotations

import os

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


def shipped(name: str) -> Scorer:
    """The package's own weights: a feature, a tab and its weight on each line."""
    if name not in _loaded:
        with open(os.path.join(FOLDER, f"{name}.tsv"), "rb") as file:
            cells = file.read().decode().replace("\t", "\n").split("\n")
        _loaded[name] = Scorer(dict(zip(cells[:-1:2], map(float, cells[1::2]), strict=True)))
    return _loaded[name]
