"""Bias and coverage of the corrected leak rate, with a judge of known error and clustered sessions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beast_ledger.models.statistics.calibration import calibrate

TRUE_RATES = (0.05, 0.10, 0.25)
LABEL_COUNTS = (30, 50, 100)
_SESSIONS, _CORRELATION = 60, 0.15
_SENSITIVITY, _SPECIFICITY = 0.80, 0.85


class Outcome(NamedTuple):
    raw_bias: float
    bias: float
    coverage: float
    width: float
    withheld: float


def _tallies(sessions: NDArray[np.int64], hits: NDArray[np.bool_]) -> list[tuple[int, int]]:
    return list(zip(np.bincount(sessions, hits).tolist(), np.bincount(sessions).tolist(), strict=True))


def _by_session(random: np.random.Generator, mean: float, sessions: NDArray[np.int64]) -> NDArray[np.bool_]:
    strength = 1 / _CORRELATION - 1
    return (
        random.random(len(sessions))
        < random.beta(mean * strength, (1 - mean) * strength, _SESSIONS)[sessions]
    )


def simulate(true_rate: float, label_count: int, runs: int = 2_000) -> Outcome:
    """Both the truth and the judge's errors cluster by session. Half the labels go to each stratum."""
    random = np.random.default_rng(0)
    raws, estimates = [], []
    for _ in range(runs):
        sessions = np.repeat(
            np.arange(_SESSIONS), np.ceil(random.lognormal(np.log(12), 1, _SESSIONS)).astype(int)
        )
        truth = _by_session(random, true_rate, sessions)
        flags = np.where(
            truth, _by_session(random, _SENSITIVITY, sessions), ~_by_session(random, _SPECIFICITY, sessions)
        )
        strata = [
            random.permutation(np.flatnonzero(flags == flag))[: label_count // 2] for flag in (True, False)
        ]
        labels = [_tallies(sessions[picked], truth[picked]) for picked in strata]
        raws.append(flags.mean())
        if corrected := calibrate(_tallies(sessions, flags), *labels, draws=400).corrected:
            estimates.append((corrected.value, corrected.low, corrected.high))
    value, low, high = np.array(estimates).T
    coverage = np.mean((low <= true_rate) & (true_rate <= high))
    return Outcome(
        np.mean(raws) - true_rate,
        value.mean() - true_rate,
        coverage,
        np.mean(high - low),
        1 - len(value) / runs,
    )


def main() -> None:
    print("true rate  labels  raw bias     bias  coverage    width  withheld")
    for rate in TRUE_RATES:
        for count in LABEL_COUNTS:
            print(
                f"{rate:9.0%}  {count:6}  " + " ".join(f"{figure:8.1%}" for figure in simulate(rate, count))
            )


if __name__ == "__main__":
    main()
