"""How right a detector or judge is, and the leak rate corrected for that, from a stratified sample of labels.

Turns are labelled in two strata: those flagged, and those passed. With p the share flagged, and a and b the
shares of true leaks in each, the true rate is p·a + (1 − p)·b.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from beast_ledger.models.statistics.intervals import Rate, Z, clustered_rate, t_quantile

FEWEST_LABELS = 10  # In each stratum. With fewer, the interval says next to nothing.
LEAST_PRECISION = 0.6
_FEWEST_SESSIONS = 3
_DRAWS = 2_000

Tallies = Sequence[Sequence[float]]  # One for each session, as `clustered_rate` takes them.


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Calibration:
    raw: Rate
    flagged: Rate  # True leaks among the labelled turns that were flagged.
    passed: Rate
    labels_needed: int
    corrected: Estimate | None = None
    recall: Estimate | None = None
    kappa: Estimate | None = None

    @property
    def is_distrusted(self) -> bool:
        return self.flagged.high is not None and self.flagged.high < LEAST_PRECISION


def _figures(share: float, among_flagged: float, among_passed: float) -> tuple[float, float, float]:
    """The true rate, recall and Cohen's kappa, for the whole population and not just the sample."""
    rate = share * among_flagged + (1 - share) * among_passed
    agreement = share * among_flagged + (1 - share) * (1 - among_passed)
    by_chance = share * rate + (1 - share) * (1 - rate)
    kappa = (agreement - by_chance) / (1 - by_chance) if by_chance < 1 else 0.0
    return rate, share * among_flagged / rate if rate else 0.0, kappa


def _plausible(rate: Rate, random: Random, draws: int) -> list[float]:
    """Draws from Jeffreys' posterior, on the effective size. A normal interval covers far too seldom."""
    size = rate.effective_size * (Z / t_quantile(rate.sessions - 1)) ** 2 if rate.sessions > 1 else 0.0
    hits = (rate.rate or 0.0) * size
    return [random.betavariate(hits + 0.5, size - hits + 0.5) for _ in range(draws)]


def _shortfall(labelled: Rate, population: int) -> int:
    if labelled.total >= population:
        return 0
    missing = max(0, FEWEST_LABELS - labelled.total, _FEWEST_SESSIONS - labelled.sessions)
    return min(missing, population - labelled.total)


def calibrate(
    scores: Tallies, flagged_labels: Tallies, passed_labels: Tallies, draws: int = _DRAWS
) -> Calibration:
    raw, flagged, passed = map(clustered_rate, (scores, flagged_labels, passed_labels))
    needed = _shortfall(flagged, raw.hits) + _shortfall(passed, raw.total - raw.hits)
    if needed or raw.rate is None:
        return Calibration(raw, flagged, passed, needed)
    random = Random(0)
    simulated = map(_figures, *(_plausible(rate, random, draws) for rate in (raw, flagged, passed)))
    values = _figures(raw.rate, flagged.rate or 0.0, passed.rate or 0.0)
    tail = draws // 40
    corrected, recall, kappa = (
        Estimate(value, min(value, ordered[tail]), max(value, ordered[-1 - tail]))
        for value, ordered in zip(values, map(sorted, zip(*simulated, strict=True)), strict=True)
    )
    has_leaks = corrected.value > 0
    return Calibration(
        raw, flagged, passed, 0, corrected, recall if has_leaks else None, kappa if has_leaks else None
    )
