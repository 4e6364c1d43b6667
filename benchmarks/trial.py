"""How often a trial that is looked at daily is wrong, and how long it takes to be right. Seeded."""

import argparse
import math
from statistics import median

import numpy as np

from beast_ledger.models.statistics.intervals import t_quantile
from beast_ledger.models.trial import sequential, verdict

OUTCOMES = verdict.outcomes_of("drift")


def sessions(random, count, leak_rate, mean_turns, rho, token_factor=1.0):
    """Skewed in size, alike within each session, and heavy-tailed in tokens."""
    turns = np.maximum(1, np.round(random.lognormal(math.log(mean_turns) - 0.5, 1, count))).astype(int)

    def events(rate):
        return random.binomial(turns, random.beta(rate * (1 / rho - 1), (1 - rate) * (1 / rho - 1), count))

    amounts = {
        "leaks": events(leak_rate),
        "corrections": events(0.1),
        "tokens": turns * random.lognormal(7, 1, count) * token_factor,
        "interruptions": events(0.04),
    }
    abandoned = random.random(count) < 0.1
    return [
        {name: (float(amount[n]), float(turns[n])) for name, amount in amounts.items()}
        | {"abandoned": (float(abandoned[n]), 1.0)}
        for n in range(count)
    ]


def looks(seed, count, per_day, rates, mean_turns=10, rho=0.15, token_factor=1.0):
    """Yield the sessions so far, and each arm's, once a day. The scale comes from a history, as in use."""
    random = np.random.default_rng(seed)
    history = sessions(random, 100, rates[1], mean_turns, rho)
    _, scale = verdict.plan([each["leaks"] for each in history], 0.5)
    treated = sessions(random, count, rates[0], mean_turns, rho, token_factor)
    control = sessions(random, count, rates[1], mean_turns, rho)
    treated_so_far = np.cumsum(random.random(count) < 0.5)
    for seen in range(per_day, count + 1, per_day):
        split = int(treated_so_far[seen - 1])
        yield seen, treated[:split], control[: seen - split], scale


def first_claim(*arguments, **options):
    """When "helps" or "harms" is first said, and the finding; else infinity and the last finding."""
    for seen, treated, control, scale in looks(*arguments, **options):
        finding = verdict.judge(treated, control, OUTCOMES, scale)
        if finding.verdict in ("helps", "harms"):
            return seen, finding
    return math.inf, finding


def fixed_look_sessions(runs, rates, **shape):
    """The sessions at which one two-sided test at 5%, on the same estimator, has 80% power."""
    found = {}
    for seed in range(runs):
        for seen, treated, control, _ in looks(seed, 600, 10, rates, **shape):
            effect = sequential.effect(
                *([each["leaks"] for each in arm] for arm in (treated, control)), 0.05, 1
            )
            is_found = effect.spread and -effect.value > t_quantile(seen - 2) * math.sqrt(
                effect.spread / seen
            )
            found[seen] = found.get(seen, 0) + bool(is_found)
    return next((seen for seen, count in found.items() if count >= 0.8 * runs), math.inf)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    for shape in (
        {"mean_turns": 10, "rho": 0.15},
        {"mean_turns": 3, "rho": 0.3},
        {"mean_turns": 20, "rho": 0.05},
    ):
        print(f"{shape['mean_turns']} turns a session, with a correlation of {shape['rho']}")
        for rate in (0.3, 0.05):
            claims = sum(
                first_claim(seed, 720, 8, (rate, rate), **shape)[0] < math.inf for seed in range(runs)
            )
            print(f"  no effect at {rate:.0%}, 90 daily looks: {claims / runs:.1%} ever claim one")
        found = [first_claim(seed, 1_600, 8, (0.2, 0.3), **shape) for seed in range(runs)]
        needed = sorted(seen if each.verdict == "helps" else math.inf for seen, each in found)[
            int(0.8 * runs)
        ]
        fixed = fixed_look_sessions(runs, (0.2, 0.3), **shape)
        effects = [each.effects["leaks"] for _, each in found]
        covered = sum(each.low <= -0.1 <= each.high for each in effects) / runs
        print(f"  20% against 30%: 80% power at {needed} sessions, {needed / fixed:.1f}x one look's {fixed}")
        print(
            f"  at the first claim: median {median(e.value for e in effects):+.3f}, "
            f"{covered:.1%} cover -0.100"
        )


if __name__ == "__main__":
    main()
