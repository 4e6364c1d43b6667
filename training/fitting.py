"""Logistic regression, folds that leave owners out, and the files that the weights ship in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from beast_ledger.models.text.scorers.linear import BIAS, FOLDER, Scorer

WRITTEN = "(model-written)"  # The owner of examples that are fitted on and never measured on.
FOLDS = 8
_DIGITS = 3


class Example(NamedTuple):
    features: Mapping[str, float]
    is_positive: bool
    owner: str
    weight: float = 1.0


def fit(
    examples: Sequence[Example],
    penalty: float | Callable[[str], float],
    fewest_owners: int = 2,
    smallest_weight: float = 0.01,
) -> Scorer:
    """Fit with an L2 penalty, which may differ by feature.

    A feature counts only if several owners or the written examples have it. That keeps one person's habits,
    and their private words, out of the weights.
    """
    owners = defaultdict(set)
    for example in examples:
        for name in example.features:
            owners[name].add(example.owner)
    names = sorted(name for name, seen in owners.items() if len(seen) >= fewest_owners or WRITTEN in seen)
    matrix = _matrix(examples, {name: column for column, name in enumerate(names)})
    signs = np.array([1.0 if example.is_positive else -1.0 for example in examples])
    sizes = np.array([example.weight for example in examples])
    penalties = np.array([*(penalty(name) if callable(penalty) else penalty for name in names), 0.0])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (matrix @ weights)
        slope = matrix.T @ (-sizes * signs * special.expit(-margins)) + penalties * weights
        return sizes @ np.logaddexp(0, -margins) + penalties @ weights**2 / 2, slope

    *weights, bias = optimize.minimize(loss, np.zeros(len(names) + 1), jac=True, method="L-BFGS-B").x
    kept = {name: each for name, each in zip(names, weights, strict=True) if abs(each) >= smallest_weight}
    return Scorer({name: round(float(each), _DIGITS) for name, each in {BIAS: bias, **kept}.items()})


def _matrix(examples: Sequence[Example], columns: dict[str, int]) -> sparse.csr_array:
    """One row for each example. The last column is the bias."""
    sizes, indices, ends = [], [], [0]
    for example in examples:
        cells = sorted((columns[name], size) for name, size in example.features.items() if name in columns)
        indices += [*(column for column, _ in cells), len(columns)]
        sizes += [*(size for _, size in cells), 1.0]
        ends.append(len(indices))
    return sparse.csr_array((sizes, indices, ends), shape=(len(examples), len(columns) + 1))


def folds(owners: Iterable[str], count: int = FOLDS) -> list[frozenset[str]]:
    """Given the owner of each example, deal the owners into groups of about equal size."""
    sizes = Counter(owner for owner in owners if owner != WRITTEN)
    ranked = sorted(sizes, key=lambda owner: (-sizes[owner], owner))
    return [frozenset(ranked[start::count]) for start in range(count)]


def ship(name: str, scorer: Scorer) -> None:
    lines = (f"{feature}\t{weight:g}\n" for feature, weight in sorted(scorer.weights.items()))
    Path(FOLDER, f"{name}.tsv").write_bytes("".join(lines).encode())
