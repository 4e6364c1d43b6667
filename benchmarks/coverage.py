"""How often the 95% intervals hold the true rate, in seeded histories with clustered, uneven sessions."""

from typing import NamedTuple

import numpy as np

from beast_ledger.models.statistics.intervals import clustered_rate, wilson

SESSION_COUNTS = (3, 10, 40)
RATES = (0.05, 0.25, 0.5)
CORRELATIONS = (0.01, 0.15, 0.3)


class Coverage(NamedTuple):
    clustered: float
    naive: float


def simulate(session_count: int, rate: float, correlation: float, runs: int = 4_000) -> Coverage:
    """Session lengths are log-normal, with median 12. Each session draws its own rate from a beta."""
    random = np.random.default_rng(0)
    shape, strength = (runs, session_count), 1 / correlation - 1
    lengths = np.ceil(random.lognormal(np.log(12), 1, shape)).astype(int)
    leaks = random.binomial(lengths, random.beta(rate * strength, (1 - rate) * strength, shape))
    clustered = naive = 0
    for history in np.stack([leaks, lengths], axis=2).tolist():
        found = clustered_rate(history)
        assert found.rate is not None and found.low is not None and found.high is not None
        low, high = wilson(found.rate, found.total)
        clustered += found.low <= rate <= found.high
        naive += low <= rate <= high
    return Coverage(clustered / runs, naive / runs)


def main() -> None:
    print(
        "correlation  sessions  " + "  ".join(f"rate {rate:<9.0%}" for rate in RATES) + "(naive in brackets)"
    )
    for correlation in CORRELATIONS:
        for count in SESSION_COUNTS:
            cells = [simulate(count, rate, correlation) for rate in RATES]
            print(f"{correlation:11}  {count:8}  " + "  ".join(f"{a:6.1%} ({b:.1%})" for a, b in cells))


if __name__ == "__main__":
    main()
