"""A trial's outcomes, and the rule that turns their intervals into a verdict. Lower is better in all."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from beast_ledger.models.trial import sequential
from beast_ledger.models.trial.sequential import Count, Effect

HARMS = ("tokens", "interruptions", "abandoned")
_OWN_OUTCOMES = dict.fromkeys(("spiral", "blocker"), ("unrecovered",)) | dict.fromkeys(
    ("guard", "test_gate", "bypass_gate"), ("repeats",)
)
USEFUL_SHARE = 0.25  # The least fall in the main outcome that is worth the feedback.
MAIN_ALPHA, _OTHER_ALPHA = 0.03, 0.02  # Together, the chance of ever making a false claim.
DEFAULT_SCALE = 20.0
_SCALES = (5.0, 60.0)
_IMBALANCE_ALPHA = 0.001

Session = Mapping[str, Count]  # By outcome.


@dataclass(frozen=True)
class Finding:
    verdict: str  # helps, harms, no_useful_effect or not_enough_data
    decided_by: str | None
    effects: dict[str, Effect]
    sessions_more: int | None  # With `not_enough_data`, where it can be told.


def outcomes_of(feedback: str) -> list[str]:
    """The main one is first."""
    return [*_OWN_OUTCOMES.get(feedback, ()), "leaks", "corrections", *HARMS]


def plan(history: Sequence[Count], probability: float) -> tuple[int | None, float]:
    """The sessions that an answer should take, and the scale that makes the interval tightest near there."""
    history = [session for session in history if session[1] > 0]
    rate = sequential.rate_of(history)
    if not rate or len(history) < sequential.FEWEST_SESSIONS // 2:
        return None, DEFAULT_SCALE
    mean_size = math.fsum(size for _, size in history) / len(history)
    spread = sequential.variance_per_turn(history) / mean_size / (probability * (1 - probability))
    rough = sequential.sessions_needed(spread, USEFUL_SHARE * rate, MAIN_ALPHA, DEFAULT_SCALE) or math.inf
    scale = min(max(rough / 15, _SCALES[0]), _SCALES[1])  # A larger effect should be found sooner.
    return sequential.sessions_needed(spread, USEFUL_SHARE * rate, MAIN_ALPHA, scale), scale


def judge(
    treated: Sequence[Session], control: Sequence[Session], outcomes: Sequence[str], scale: float
) -> Finding:
    main, *others = outcomes
    alphas = {main: MAIN_ALPHA} | dict.fromkeys(others, _OTHER_ALPHA / max(1, len(others)))
    effects = {
        name: sequential.effect(
            [each[name] for each in treated], [each[name] for each in control], alpha, scale
        )
        for name, alpha in alphas.items()
    }
    for name, found in effects.items():
        if found.low is not None and found.low > 0:
            return Finding("harms", name, effects, None)
    for name, found in effects.items():
        if name not in HARMS and found.high is not None and found.high < 0:
            return Finding("helps", name, effects, None)
    found = effects[main]
    useful = USEFUL_SHARE * (found.control or 0)
    if found.low is not None and found.low > -useful:
        return Finding("no_useful_effect", main, effects, None)
    needed = (
        sequential.sessions_needed(found.spread, useful, MAIN_ALPHA, scale)
        if found.spread and useful
        else None
    )
    count = sum(each[main][1] > 0 for each in (*treated, *control))
    return Finding("not_enough_data", None, effects, needed and max(needed - count, count // 10, 1))


def is_balanced(treated: int, control: int, probability: float) -> bool:
    """Whether the split is one that chance could give, by a test that may also be repeated at will."""
    count = treated + control
    if not count:
        return True
    errors = abs(treated - count * probability) / math.sqrt(count * probability * (1 - probability))
    return errors < sequential.multiplier(count, 1e6, _IMBALANCE_ALPHA, DEFAULT_SCALE)
