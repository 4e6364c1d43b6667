"""What an intervention might have changed. It is a what-if: the effect is assumed, and only then priced.

A state is a mode, either healthy or stuck. From each intervention point, trajectories of the history's own
second-order chain are sampled with a bias toward the healthy states.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from beast_ledger.models.forensics import markov
from beast_ledger.models.forensics.health import FEWEST_CALLS, Health
from beast_ledger.models.forensics.history import Array, History, Sequences, since_start, until_end
from beast_ledger.models.forensics.modes import MODES

TRIGGERS = ("alert", "cycle", "long_run", "health_dip")
HORIZON = 12
DIP = 0.5
RECOVERY = 0.25  # The one that is shown first.
RECOVERIES = (0.0, 0.1, RECOVERY, 0.5, 1.0)
_TRAJECTORIES = 2_000


@dataclass(frozen=True)
class Window:
    """The calls after an intervention point, up to the horizon or the end of the turn."""

    point: int
    length: int
    episode: int  # The first point of the windows that follow one another without a gap.

    @property
    def calls(self) -> slice:
        return slice(self.point + 1, self.point + 1 + self.length)


@dataclass(frozen=True)
class Outcome:
    """A row of `counterfactuals`."""

    tool_call_id: str
    recovery: float
    session_id: str
    episode_id: str
    trigger: str
    window_calls: int
    window_tokens: float
    stuck_calls: int
    stuck_tokens: float
    simulated_stuck_calls: float
    simulated_stuck_tokens: float


def find_triggers(history: History, health: Health, dip: float = DIP) -> Array:
    """For each call and each of `TRIGGERS`, whether it holds."""
    # Early in a turn, health still speaks of the turn before.
    is_dip = (health.total < dip) & (since_start(history.is_turn_start) + 1 >= FEWEST_CALLS)
    return np.stack([history.has_alert, history.is_stuck, health.run_normality == 0, is_dip], axis=1)


def find_windows(history: History, triggers: Array, horizon: int = HORIZON) -> list[Window]:
    """No call is in two windows: a trigger inside one opens no other, unless it is its last call."""
    left = until_end(history.is_turn_start)
    windows: list[Window] = []
    end = -1
    for point in np.flatnonzero(triggers.any(1)).tolist():
        if point > end or (point == end and left[point]):
            length = min(horizon, int(left[point]))
            windows.append(Window(point, length, windows[-1].episode if point == end else point))
            end = point + length
    return windows


def _states(history: History) -> Sequences:
    names = [*MODES, *(f"stuck in {mode}" for mode in MODES)]
    states = history.modes.states + len(MODES) * history.is_stuck
    return replace(history.modes, names=names, states=states, is_start=history.is_turn_start)


def _biased(table: Array, recovery: float) -> Array:
    """Move that share of the chance of each stuck state to the healthy modes, keeping their proportions."""
    healthy, stuck = np.split(table, 2, axis=-1)
    gain = recovery * stuck.sum(-1, keepdims=True) / healthy.sum(-1, keepdims=True)
    return np.concatenate([healthy * (1 + gain), stuck * (1 - recovery)], axis=-1)


def sample_stuck_calls(table: Array, starts: Array, horizon: int, seed: int) -> Array:
    """The mean count of stuck calls after 0 to `horizon` steps, from each start of two states.

    Every start and every bias meets the same random numbers, so chance does not tell them apart.
    """
    random = np.random.default_rng(seed)
    bounds = table.cumsum(-1)[..., :-1]
    before, last = (np.repeat(column[:, None], _TRAJECTORIES, 1) for column in starts.T)
    shares = [np.zeros(len(starts))]
    for _ in range(horizon):
        before, last = last, (bounds[before, last] < random.random((_TRAJECTORIES, 1))).sum(-1)
        shares.append((last >= len(MODES)).mean(1))
    return np.cumsum(shares, axis=0).T


def _stuck_call_price(history: History, windows: Sequence[Window]) -> float:
    """The mean tokens of the stuck calls in all windows, or 0 where there are none.

    The chain knows how long spirals last in the whole history, not in one session. At each window's own
    price, a dear session that recovered at once would be credited with the spirals of cheap ones.
    """
    tokens = np.concatenate([history.tokens[each.calls][history.is_stuck[each.calls]] for each in windows])
    return float(tokens.mean()) if len(tokens) else 0.0


def simulate(
    history: History,
    triggers: Array,
    windows: Sequence[Window],
    recoveries: Sequence[float] = RECOVERIES,
    seed: int = 0,
) -> list[Outcome]:
    """One outcome for each window and recovery. A recovery of 0 is the placebo."""
    if not windows:
        return []
    states = _states(history)
    table = markov.chances(markov.count_transitions(states), order=2)
    points, lengths = [window.point for window in windows], [window.length for window in windows]
    pairs = np.stack([states.contexts[1][points], states.states[points]], axis=1)
    starts, start_of = np.unique(pairs, axis=0, return_inverse=True)
    simulated = [
        sample_stuck_calls(_biased(table, recovery), starts, max(lengths), seed)[start_of, lengths]
        for recovery in recoveries
    ]
    price = _stuck_call_price(history, windows)
    outcomes = []
    for window, means in zip(windows, np.transpose(simulated).tolist(), strict=True):
        tokens, is_stuck = history.tokens[window.calls], history.is_stuck[window.calls]
        seen = {
            "tool_call_id": history.tool_call_id[window.point],
            "session_id": history.session_id[window.point],
            "episode_id": history.tool_call_id[window.episode],
            "trigger": TRIGGERS[triggers[window.point].argmax()],
            "window_calls": window.length,
            "window_tokens": float(tokens.sum()),
            "stuck_calls": int(is_stuck.sum()),
            "stuck_tokens": float(tokens[is_stuck].sum()),
        }
        outcomes += [
            Outcome(
                recovery=recovery, simulated_stuck_calls=mean, simulated_stuck_tokens=mean * price, **seen
            )
            for recovery, mean in zip(recoveries, means, strict=True)
        ]
    return outcomes
