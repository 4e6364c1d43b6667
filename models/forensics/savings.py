"""Adds simulated outcomes up over a history, always beside their placebo and their ceiling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from beast_ledger.models.forensics.counterfactual import Outcome
from beast_ledger.models.forensics.history import Array

_RESAMPLES = 1_000


@dataclass(frozen=True)
class Amount:
    """`share` is of all tokens. Its 95% interval comes from resampling sessions, so one session has none."""

    calls: float
    tokens: float
    share: float | None
    share_low: float | None
    share_high: float | None


@dataclass(frozen=True)
class Scenario:
    recovery: float
    saving: Amount  # Stuck calls that happened, less those simulated.
    net: Amount  # That, less the placebo's.


@dataclass(frozen=True)
class WhatIf:
    points: int
    scenarios: list[Scenario]
    placebo: Amount
    ceiling: Amount


def add_up(
    outcomes: Sequence[Outcome], session_tokens: Mapping[str, float], recoveries: Sequence[float]
) -> WhatIf:
    """`session_tokens` has every session, with an intervention point or without."""
    numbers = {session_id: number for number, session_id in enumerate(sorted(session_tokens))}
    totals = np.array([session_tokens[session_id] for session_id in numbers], dtype=float)
    saved = {recovery: np.zeros(len(totals)) for recovery in (0.0, *recoveries)}
    seen = np.zeros((4, len(totals)))
    for each in outcomes:
        session = numbers[each.session_id]
        saved[each.recovery][session] += each.stuck_calls - each.simulated_stuck_calls
        if not each.recovery:
            seen[:, session] += each.window_calls, each.window_tokens, each.stuck_calls, each.stuck_tokens
    biased = [recovery for recovery in saved if recovery]
    gross, net = [saved[each] for each in biased], [saved[each] - saved[0] for each in biased]
    ceiling, placebo, *rest = _amounts(np.array([saved[0], *gross, *net]), seen, totals)
    scenarios = list(map(Scenario, biased, rest, rest[len(biased) :]))
    return WhatIf(sum(not each.recovery for each in outcomes), scenarios, placebo, ceiling)


def _amounts(saved: Array, seen: Array, totals: Array) -> list[Amount]:
    """The ceiling, and then each row of `saved`. Every column is a session."""

    def tokens_of(drawn: Array) -> Array:
        # The price of a stuck call is an estimate too, so each resample has its own.
        _, spent, stuck_calls, stuck_tokens = seen[:, drawn].sum(1)
        return np.append(spent, saved[:, drawn].sum(1) * stuck_tokens / (stuck_calls or 1))

    calls, tokens = np.append(seen[0].sum(), saved.sum(1)), tokens_of(np.arange(len(totals)))
    bounds = [(None, None)] * len(calls)
    if np.count_nonzero(totals) > 1:
        random = np.random.default_rng(0)
        draws = (random.integers(len(totals), size=len(totals)) for _ in range(_RESAMPLES))
        shares = [tokens_of(drawn) / (totals[drawn].sum() or 1) for drawn in draws]
        bounds = np.quantile(shares, [0.025, 0.975], axis=0).T.tolist()
    whole = float(totals.sum())
    return [
        Amount(count, cost, cost / whole if whole else None, low, high)
        for count, cost, (low, high) in zip(calls.tolist(), tokens.tolist(), bounds, strict=True)
    ]
