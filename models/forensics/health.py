"""Forensic health: how ordinary an agent's latest calls are, going by the other sessions of its history."""

from dataclasses import dataclass

import numpy as np

from beast_ledger.models.forensics import markov
from beast_ledger.models.forensics.history import Array, History, changes, since_start, until_end

WINDOW = 12
FEWEST_CALLS = 6
_FULL_VARIETY = 4  # So many actions, evenly used, score 1.
_ORDINARY_RUN, _OUTLYING_RUN = 0.25, 0.01  # The shares of runs that last as long.
_PRIOR_RUNS, _PRIOR_STAY = 5, 0.6  # What is assumed of an action that other sessions seldom use.


@dataclass(frozen=True)
class Health:
    """Each part is 1 when healthy, and NaN until a thread has made `FEWEST_CALLS`."""

    predictability: Array
    entropy: Array
    run_normality: Array

    @property
    def total(self) -> Array:
        return 0.40 * self.predictability + 0.30 * self.entropy + 0.30 * self.run_normality


def forensic_health(history: History) -> Health:
    # An action is a tool used in one mode, so that a `grep` and a test run differ though both are commands.
    actions = history.tools.states * len(history.modes.names) + history.modes.states
    sizes = np.minimum(since_start(history.is_thread_start) + 1, WINDOW)
    parts = _predictability(history, sizes), _entropy(actions, sizes), _run_normality(history, actions)
    return Health(*(np.where(sizes >= FEWEST_CALLS, np.clip(part, 0, 1), np.nan) for part in parts))


def _predictability(history: History, sizes: Array) -> Array:
    """The window's mean of each tool's chance, over that of the likeliest tool."""
    tools = history.tools
    ratios = np.zeros(len(sizes))
    for is_tested, is_learnt in markov.held_out(tools):
        table = markov.chances(markov.count_transitions(tools, is_learnt), order=2)
        cells = tuple(part[is_tested] for part in (*tools.contexts, tools.states))
        ratios[is_tested] = (table / table.max(-1, keepdims=True))[cells]
    return np.asarray(sum(np.roll(ratios, lag) * (lag < sizes) for lag in range(WINDOW)) / sizes)


def _entropy(actions: Array, sizes: Array) -> Array:
    window = np.stack([np.where(lag < sizes, np.roll(actions, lag), -1) for lag in range(WINDOW)])
    surprise = sum(np.log(sizes / (window == each).sum(0)) * (each >= 0) for each in window)
    return np.asarray(surprise / sizes / np.log(_FULL_VARIETY))


def _run_normality(history: History, actions: Array) -> Array:
    """1 while a quarter of that action's runs last as long as this one has, and 0 once one in 100 does."""
    is_first = history.is_turn_start | changes(actions)
    so_far, is_last = since_start(is_first) + 1, until_end(is_first) == 0
    span = so_far.max(initial=0) + 1
    keys = actions * span + so_far
    shares = np.ones(len(actions))
    for is_tested, is_learnt in markov.held_out(history.tools):
        known = np.sort(keys[is_learnt & is_last])
        floor = actions[is_tested] * span
        first, reached, end = (np.searchsorted(known, key) for key in (floor, keys[is_tested], floor + span))
        prior = _PRIOR_RUNS * _PRIOR_STAY ** (so_far[is_tested] - 1)
        shares[is_tested] = (end - reached + prior) / (end - first + _PRIOR_RUNS)
    return np.asarray(np.log(np.maximum(shares / _OUTLYING_RUN, 1)) / np.log(_ORDINARY_RUN / _OUTLYING_RUN))
