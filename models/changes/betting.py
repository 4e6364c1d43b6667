"""Evidence of a change that stays valid however often it is looked at.

Before each day is seen, we bet that it will lie on one side of the days so far. If nothing changed, it is
equally likely to be any of them, whatever their distribution, and the odds make the bet fair. Winnings are
staked again: a conformal test martingale. By Ville's inequality, the chance that a fair stake of 1 ever grows
to E is at most 1/E. The stake is spread over days, sizes and directions of change.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from beast_ledger.models.changes.series import Array, Units, combined, day_weights

# The stake on each size of change, in standard deviations of a day.
_SIZES = {0.4: 0.08, 1.1: 0.67, 2.2: 0.2, 4.0: 0.05}
# The stake on when it comes: log-logistic, about each of these numbers of days of use.
_MEDIAN_DAYS = {36: 0.9, 300: 0.1}
# A few days are too few to bet on, so at first sessions are bet on too, as if those of a day were much alike.
_EARLY_DAYS, _EARLY_MEDIAN_DAYS, _EARLY_STAKE, _EARLY_CORRELATION = 30, {5: 1.0}, 0.05, 0.2
_MOST_EARLY_BETS = 600  # Time and memory grow with their square. To stop betting keeps the game fair.
# Scores and shares are rounded to a grid, so that all odds come from one table.
_STEPS, _LARGEST_SCORE = 64, 4


class Evidence(NamedTuple):
    value: float  # The most that a stake of 1 ever grew to.
    day: int  # The first day of the change that had then won most.


class _Rounds(NamedTuple):
    """One for each bet, in order of time."""

    day: Array
    weight: Array  # Of each stratum in it.
    total: Array
    damping: Array  # The power to which its winnings are raised.


def evidence_over_time(units: Units) -> Evidence:
    """That the level changed on some day."""
    found = [Evidence(0.0, 0)]
    for rounds, stake, medians in _games(units):
        last = np.flatnonzero(np.diff(rounds.day))  # The round before each change.
        if not len(last):
            continue
        seen = (rounds.weight > 0).cumsum(axis=0)
        is_later = np.arange(len(rounds.day)) > last[:, None]
        share = np.where(is_later, 1 - seen[last] @ (_mix(rounds) / seen.clip(1)).T, 1)
        days = np.arange(len(last) + 1)
        stakes = np.diff(sum(part * days**2 / (days**2 + median**2) for median, part in medians.items()))
        wealth = stake * stakes[:, None] * _wealth(rounds, share, is_later)
        peak = wealth.sum(axis=0).argmax()
        day = rounds.day[last[wealth[:, peak].argmax()] + 1]
        found.append(Evidence(float(wealth[:, peak].sum()), int(day)))
    return max(found)


def evidence_between_sides(units: Units) -> Evidence:
    """That the units whose `day` is 1 differ from those whose `day` is 0. They may be mingled in time."""
    found = []
    for rounds, stake, _ in _games(units):
        is_there, is_later = rounds.weight > 0, rounds.day == 1
        later = (is_there & is_later[:, None]).cumsum(axis=0) / is_there.cumsum(axis=0).clip(1)
        share = (_mix(rounds) * later).sum(axis=1)
        found.append(
            stake * _wealth(rounds, np.where(is_later, share, 1 - share)[None], is_later[None]).max()
        )
    return Evidence(float(max(found)), 1)


def _games(units: Units) -> list[tuple[_Rounds, float, dict[int, float]]]:
    """A round for each day; and, early on, one for each unit. Each has its part of the stake."""
    days = combined(units.began, units.day)
    by_day = _rounds(units, days, day_weights(units), np.ones(len(units)))
    games = [(by_day, 1 - _EARLY_STAKE, _MEDIAN_DAYS)]
    order = np.argsort(days, kind="stable")
    early = units.take(order[days[order] < _EARLY_DAYS])
    sessions = np.bincount(combined(early.began), early.sessions)[combined(early.began)]
    damping = (1 + (early.sessions - 1) * _EARLY_CORRELATION) / (1 + (sessions - 1) * _EARLY_CORRELATION)
    first = np.arange(min(len(early), _MOST_EARLY_BETS))
    by_unit = _rounds(early.take(first), first, early.weight[first], damping[first])
    return [*games, (by_unit, _EARLY_STAKE, _EARLY_MEDIAN_DAYS)]


def _rounds(units: Units, number: Array, weight: Array, damping: Array) -> _Rounds:
    stratum, first = combined(units.stratum), np.unique(number, return_index=True)[1]
    tables = np.zeros((2, len(first), stratum.max() + 1))
    np.add.at(tables[0], (number, stratum), weight)
    np.add.at(tables[1], (number, stratum), weight * units.mean)
    return _Rounds(units.day[first], tables[0], tables[1], damping[first])


def _mix(rounds: _Rounds) -> Array:
    mix: Array = rounds.weight / rounds.weight.sum(axis=1, keepdims=True)
    return mix


def _scores(rounds: _Rounds) -> tuple[Array, Array]:
    """Each round's place on the grid, and how many rounds up to it then had each place.

    A score is the distance from the means, so far, of the round's strata. One with nothing to be compared
    with has no place.
    """
    weight, count = rounds.weight, len(rounds.day)
    inverse = 1 / np.where(weight.cumsum(axis=0) > 0, weight.cumsum(axis=0), np.inf)
    variance = weight.sum(axis=1) - inverse @ (weight**2).T  # A row for each moment, a column for each round.
    is_placed = np.tril(variance > 1e-9)
    residual = rounds.total.sum(axis=1) - (rounds.total.cumsum(axis=0) * inverse) @ weight.T
    score = is_placed * residual / np.sqrt(variance.clip(1e-9))
    score /= np.sqrt((score**2).sum(axis=1) / is_placed.sum(axis=1).clip(1))[:, None] + 1e-6
    place = np.rint(((score / _LARGEST_SCORE).clip(-1, 1) + 1) * _STEPS / 2).astype(int)
    cells = (np.arange(count)[:, None] * (_STEPS + 1) + place)[is_placed]
    counts = np.bincount(cells, minlength=count * (_STEPS + 1)).reshape(count, -1)
    own = place.diagonal()
    return own, np.where(is_placed.diagonal()[:, None], counts, own[:, None] == np.arange(_STEPS + 1))


@cache
def _chances(size: float) -> Array:
    """That a round is on the side that is higher by `size`: by that side's share, and the round's score."""
    share = np.linspace(0, 1, _STEPS + 1).clip(0.25 / _STEPS)[:, None]
    score = np.linspace(-_LARGEST_SCORE, _LARGEST_SCORE, _STEPS + 1)
    log_odds = size * (score * np.sqrt(1 + size**2 * share * (1 - share)) - size * (0.5 - share))
    chances: Array = share / (share + (1 - share) * np.exp(-log_odds))
    return chances


def _wealth(rounds: _Rounds, share: Array, is_later: Array) -> Array:
    """What 1 has grown to after each round, in a row for each way of dividing the rounds into two sides.

    `share` is that of the rounds so far, in a round's own strata, that are on its side.
    """
    own, counts = _scores(rounds)
    usual = (counts / counts.sum(axis=1, keepdims=True)).T
    cell = np.rint(share.clip(0, 1) * _STEPS).astype(int) * len(own) + np.arange(len(own))
    wealth = np.zeros(share.shape)
    for size, stake in _SIZES.items():
        higher, lower = (
            (rounds.damping * np.log(chances[:, own] / (chances @ usual))).take(cell)
            for chances in (_chances(size), _chances(-size))
        )
        for winnings in (np.where(is_later, higher, lower), np.where(is_later, lower, higher)):
            wealth += stake / 2 * np.exp(winnings.cumsum(axis=1).clip(-100, 100))
    return wealth
