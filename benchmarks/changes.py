"""How often `beast changes` is wrong, and what it finds, in seeded histories.

python -m benchmarks.changes [null] [power] [limit] [daily] [short] [--runs N] [--first-seed N]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from beast_ledger.models.changes.search import Shift, compare, find_changes
from beast_ledger.models.changes.series import Array, Scale, Series, Tally

TARGET = "target"
# Each metric's rate, and its observations per turn.
RATES = {
    TARGET: (0.15, 1),
    "parallelism": (0.25, 0.3),
    "announcements": (0.03, 0.5),
    "corrections": (0.1, 1),
    "rework": (0.04, 1),
    "spirals": (0.02, 0.8),
    "unread_edits": (0.06, 0.4),
    "interruptions": (0.07, 1),
    "tool_errors": (0.06, 8),
    "reads_per_edit": (0.65, 4),
}
# How many of the corpus's 87 sessions have each number of turns scored for `verification_by_evidence`.
CORPUS_CLAIMS = {0: 38, 1: 23, 2: 8, 3: 9, 4: 1, 5: 3, 7: 2, 8: 1, 10: 1, 16: 1}
# And each number of answered turns.
CORPUS_TURNS = {0: 2, 1: 19, 2: 10, 3: 4, 4: 6, 5: 9, 6: 8, 7: 5, 8: 2, 9: 2, 11: 2, 13: 2, 15: 1, 18: 2}
CORPUS_TURNS |= {19: 1, 23: 1, 24: 1, 28: 2, 30: 1, 31: 1, 34: 1, 37: 1, 42: 1, 46: 2, 52: 1}


@dataclass(frozen=True)
class World:
    sessions: int = 120
    days: int = 60
    sizes: str = "uneven"  # Or "even", "growing", "corpus turns" or "corpus claims".
    correlation: float = 0.15
    projects: int = 1
    project_spread: float = 0.0  # The standard deviation of projects' log odds.
    mix: str = "steady"  # Or "shifting", or "in turn".
    day_spread: float = 0.0
    rate_after: float = 0.15
    change_at: float = 0.5
    is_in_one_project: bool = False

    @property
    def change_day(self) -> int:
        return round(self.days * self.change_at)


def _sizes(world: World, random: np.random.Generator) -> Array:
    if world.sizes == "even":
        return np.full(world.sessions, 20)
    if counts := {"corpus turns": CORPUS_TURNS, "corpus claims": CORPUS_CLAIMS}.get(world.sizes):
        return random.choice(np.repeat(list(counts), list(counts.values())), world.sessions)
    median = np.repeat([3, 30], world.sessions // 2) if world.sizes == "growing" else 12
    return np.ceil(random.lognormal(np.log(median), 1, world.sessions)).astype(int)


def _projects(world: World, random: np.random.Generator) -> Array:
    in_turn = np.arange(world.sessions) * world.projects // world.sessions
    strays = {"steady": 1, "shifting": 0.3, "in turn": 0}[world.mix]
    is_stray = random.random(world.sessions) < strays
    return np.where(is_stray, random.integers(world.projects, size=world.sessions), in_turn)


def simulate(world: World, seed: int) -> dict[str, Series]:
    """Each session draws its own rate from a beta. Tokens have Student's tails even as logarithms."""
    random = np.random.default_rng(seed)
    day = np.arange(world.sessions) * world.days // world.sessions
    turns, project = _sizes(world, random), _projects(world, random)
    has_changed = (day >= world.change_day) & ((project == 0) | (not world.is_in_one_project))

    def surroundings() -> Array:
        by_project = random.normal(0, world.project_spread, world.projects)[project]
        return by_project + random.normal(0, world.day_spread, world.days)[day]

    def series(scale: Scale, size: Array, mean: Array, square: Array) -> Series:
        rows = zip(*(column[size > 0].tolist() for column in (day, project, size, mean, square)), strict=True)
        return Series.of([Tally(d, str(p), "", "", m * n, n, n, m, s) for d, p, n, m, s in rows], scale)

    histories = {}
    for name, (usual, per_turn) in RATES.items():
        rate = np.where(has_changed & (name == TARGET), world.rate_after, usual)
        rate = 1 / (1 + (1 - rate) / rate * np.exp(-surroundings()))
        size = turns if per_turn == 1 else random.poisson(turns * per_turn)
        strength = 1 / world.correlation - 1
        share = random.binomial(size, random.beta(rate * strength, (1 - rate) * strength)) / size.clip(1)
        histories[name] = series(Scale.ODDS if name == "reads_per_edit" else Scale.SHARE, size, share, share)
    noise = random.standard_t(3, (2, world.sessions))
    mean = 7 + surroundings() + noise[0] / 3 + noise[1] / np.sqrt(turns.clip(1))
    return histories | {"tokens": series(Scale.LOG, turns, mean, mean**2 + 3 * (1 - 1 / turns.clip(1)))}


def shifts_in(histories: dict[str, Series], last_day: int = 10**6) -> dict[str, list[Shift]]:
    known = {name: series.take(series.day <= last_day) for name, series in histories.items()}
    outcomes = find_changes({name: series for name, series in known.items() if len(series)})
    return {name: outcome.shifts for name, outcome in outcomes.items() if outcome.shifts}


NULLS = {
    "one project, uneven sessions": World(),
    "20 turns each": World(sizes="even"),
    "the corpus's session sizes": World(sizes="corpus turns"),
    "30 sessions": World(sessions=30),
    "correlation 0.4": World(correlation=0.4),
    "sessions grow tenfold half way": World(sizes="growing"),
    "4 unlike projects, shifting mix": World(projects=4, project_spread=0.8, mix="shifting"),
    "50 unlike projects, one after another": World(projects=50, project_spread=0.8, mix="in turn"),
    "good and bad days, 2 sessions a day": World(day_spread=0.3),
    "good and bad days, 15 a day": World(sessions=900, day_spread=0.3),
    "good and bad days, 15 a day for only 8 days": World(days=8, day_spread=0.3),
}
DOUBLED = World(sizes="even", rate_after=0.3)
CHANGES = {
    "20 turns each": DOUBLED,
    "uneven sessions": replace(DOUBLED, sizes="uneven"),
    "the corpus's turns per session": replace(DOUBLED, sizes="corpus turns"),
    "the corpus's claims per session": replace(DOUBLED, sizes="corpus claims"),
    "4 projects": replace(DOUBLED, projects=4),
    "100 tiny projects": replace(DOUBLED, projects=100),
    "in one of 3 projects, of 120 sessions each": replace(
        DOUBLED, sessions=360, projects=3, is_in_one_project=True
    ),
    "in the last 20 sessions": replace(DOUBLED, change_at=5 / 6),
}


# Looked at on each day.
DAILY = {
    "2 sessions a day for 90 days": World(sessions=180, days=90),
    "good and bad days, 15 a day for 8 days": World(days=8, day_spread=0.3),
    "very good and bad days, 15 a day for 20 days": World(sessions=300, days=20, day_spread=0.8),
    "sessions grow tenfold half way": World(sizes="growing"),
    "good and bad days, 2 a day for 90 days": World(sessions=180, days=90, day_spread=0.3),
}
SHORT = {
    f"15% to {rate:.0%} in {days} days": replace(DOUBLED, days=days, rate_after=rate)
    for rate in (0.3, 0.6)
    for days in (8, 20)
}
LONG = {"after 11 months of a year": replace(DOUBLED, sessions=720, days=360, change_at=11 / 12)}


def is_split_found(world: World, seed: int) -> bool:
    pairs = {name: (s, (s.day >= world.change_day).astype(int)) for name, s in simulate(world, seed).items()}
    return any(outcome.shifts for outcome in compare(pairs).values())


def null(seeds: range) -> Iterator[str]:
    for name, world in NULLS.items():
        yield f"{name}: any finding in {np.mean([bool(shifts_in(simulate(world, n))) for n in seeds]):.1%}"
    for world in (World(), World(days=8, day_spread=0.3)):
        wrong = np.mean([is_split_found(world, seed) for seed in seeds])
        yield f"--split, {world.days} days: any finding in {wrong:.1%}"


def power(seeds: range) -> Iterator[str]:
    for name, world in CHANGES.items():
        results = [shifts_in(simulate(world, seed)).get(TARGET) for seed in seeds]
        found = [min(each, key=lambda shift: shift.p_value) for each in results if each]
        if not found:
            yield f"{name}: found none"
            continue
        errors = [abs(shift.dating.day - world.change_day) * world.sessions / world.days for shift in found]
        dated = np.mean([s.dating.earliest <= world.change_day <= s.dating.latest for s in found])
        sized = np.mean([s.effect.difference.low <= 0.15 <= s.effect.difference.high for s in found])
        yield (
            f"{name}: found {len(found) / len(seeds):.1%}; "
            f"off by {np.median(errors):.0f} sessions (90%: {np.quantile(errors, 0.9):.0f}); "
            f"dates hold {dated:.0%}, intervals hold {sized:.0%}; "
            f"mean size {np.mean([s.effect.difference.value for s in found]):.3f}"
        )
    yield f"--split on the right day: found {np.mean([is_split_found(DOUBLED, n) for n in seeds]):.1%}"


def limit(seeds: range) -> Iterator[str]:
    """Plant the smallest change that an unchanged history says it could have seen."""
    for world in (World(), World(sessions=40), World(sizes="corpus turns")):
        found = []
        for seed in seeds:
            if rise := find_changes(simulate(world, seed))[TARGET].smallest_change(is_rise=True):
                planted = replace(world, rate_after=min(0.99, 0.15 + rise))
                found.append(TARGET in shifts_in(simulate(planted, len(seeds) + seed)))
        yield f"{world.sessions} sessions, {world.sizes}: the stated change is found in {np.mean(found):.0%}"


def daily(seeds: range) -> Iterator[str]:
    for name, world in DAILY.items():
        histories = (simulate(world, seed) for seed in seeds)
        wrong = [any(shifts_in(each, day) for day in range(world.days)) for each in histories]
        yield f"{name}: a finding on some day in {np.mean(wrong):.1%}"


def short(seeds: range) -> Iterator[str]:
    """What is found when there are few days to go on, or very many."""
    for name, world in (SHORT | LONG).items():
        yield f"{name}: found {np.mean([TARGET in shifts_in(simulate(world, n)) for n in seeds]):.0%}"


def main() -> None:
    studies = {"null": (null, 200), "power": (power, 300), "limit": (limit, 50), "daily": (daily, 80)}
    studies["short"] = (short, 50)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(studies))
    parser.add_argument("--runs", type=int)
    parser.add_argument(
        "--first-seed", type=int, default=100_000, help="The method was tuned on those from 0."
    )
    options = parser.parse_args()
    for name in options.studies:
        study, runs = studies[name]
        for line in study(range(options.first_seed, options.first_seed + (options.runs or runs))):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
