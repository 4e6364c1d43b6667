"""Fits an attack, decay, sustain and release envelope to the pace of a session's or a turn's calls."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from beast_ledger.models.forensics.history import Array

BINS = 20
FEWEST_CALLS = 2 * BINS
GOOD_FIT = 0.5
_LONGEST_PAUSE_SECONDS = 60  # Beyond this the agent is waiting, not working slowly.
_STEPS = 40  # Phases are fitted to a fortieth of the whole.


@dataclass(frozen=True)
class Envelope:
    """The four phases are shares of the whole, and add up to 1. `sustain_level` is a share of the peak."""

    attack: float
    decay: float
    sustain: float
    release: float
    sustain_level: float
    peak_calls_per_minute: float
    r_squared: float

    def at(self, progress: Array) -> Array:
        rising, held = _shapes(progress, self.attack, self.decay, self.release)
        return np.asarray(self.peak_calls_per_minute * (rising + self.sustain_level * held))


def active_minutes(seconds: Array) -> Array:
    """The working time at each call, given the calls' times in order."""
    return np.cumsum(np.clip(np.diff(seconds, prepend=seconds[:1]), 0, _LONGEST_PAUSE_SECONDS) / 60)


def effort_curve(seconds: Array) -> Array | None:
    """Calls a minute, in equal slices of working time. None where there are too few calls, or no time."""
    minutes = active_minutes(seconds)
    if len(minutes) < FEWEST_CALLS or not minutes[-1]:
        return None
    return np.asarray(np.histogram(minutes, BINS, (0, minutes[-1]))[0] / (minutes[-1] / BINS))


def _shapes(progress: Array, *phases: Array | float) -> tuple[Array, Array]:
    """An envelope is the peak times the first of these, plus the sustained level times the second."""
    attack, decay, release = (np.maximum(phase, 1e-9) for phase in phases)
    decayed = np.clip((progress - attack) / decay, 0, 1)
    return np.minimum(progress / attack, 1) - decayed, decayed * np.minimum((1 - progress) / release, 1)


@cache
def _candidates() -> tuple[Array, ...]:
    """Every attack, decay and release on the grid, the two shapes of each, and their dot products."""
    grid = np.indices((_STEPS + 1,) * 3).reshape(3, -1)
    # A decay shorter than a bin would let any peak at all hide inside one.
    phases = grid[:, (grid.sum(0) <= _STEPS) & (grid[1] >= _STEPS / BINS)] / _STEPS
    # Each shape is straight within a step, so its mean over a bin is that of the steps' middles.
    shapes = _shapes((np.arange(_STEPS) + 0.5) / _STEPS, *phases[:, :, None])
    rising, held = (shape.reshape(len(shape), BINS, -1).mean(-1) for shape in shapes)
    return phases.T, rising, held, (rising**2).sum(1), (rising * held).sum(1), (held**2).sum(1)


def fit_envelope(curve: Array) -> Envelope:
    """Least squares. Every timing is tried, so there is no local minimum to fall into."""
    phases, rising, held, rr, rh, hh = _candidates()
    ry, hy = np.einsum("ij,j->i", rising, curve), np.einsum("ij,j->i", held, curve)
    free_peak, free_level = ry * hh - hy * rh, hy * rr - ry * rh  # Both times one positive determinant.
    level = np.where(free_level >= free_peak, 1, np.maximum(free_level, 0) / np.maximum(free_peak, 1e-12))
    overlap, size = ry + level * hy, rr + 2 * level * rh + level**2 * hh
    best = int(np.argmax(np.round(overlap**2 / size / (curve @ curve), 10)))
    peak = overlap[best] / size[best]
    missed = ((curve - peak * (rising[best] + level[best] * held[best])) ** 2).sum()
    spread = ((curve - curve.mean()) ** 2).sum()
    attack, decay, release = phases[best]
    r_squared = max(0, 1 - missed / spread) if spread > 1e-12 else 0
    values = (attack, decay, abs(1 - attack - decay - release), release, level[best], peak, r_squared)
    return Envelope(*(round(float(value), 3) for value in values))
