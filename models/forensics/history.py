"""A whole history as arrays, with one element for each call, in order of session, agent and position."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beast_ledger.models.forensics.modes import MODES

Array = NDArray[Any]

FOLDS = 5
OTHER, START = "(other)", "(start)"
_MOST_TOOLS = 40  # A second-order model has the cube of this many cells.


@dataclass(frozen=True)
class Sequences:
    """Many sequences of states, end to end."""

    names: Sequence[str]
    states: Array
    is_start: Array
    session: Array
    fold: Array  # Shared by all of a session, so that none is on both sides of a test.

    @cached_property
    def contexts(self) -> tuple[Array, Array]:
        """The state before last, and the last. Where there is none, it is `len(names)`."""
        last = np.where(self.is_start, len(self.names), np.roll(self.states, 1))
        return np.where(self.is_start, len(self.names), np.roll(last, 1)), last

    def runs(self) -> tuple["Sequences", Array]:
        """Run-length encoding: the same with repeats dropped, and how long each run was."""
        firsts = np.flatnonzero(self.states != self.contexts[1])
        parts = (self.states, self.is_start, self.session, self.fold)
        lengths = np.diff(firsts, append=len(self.states))
        return Sequences(self.names, *(part[firsts] for part in parts)), lengths


@dataclass(frozen=True)
class History:
    tool_call_id: Array
    session_id: Array
    turn_id: Array
    agent_id: Array
    tool: Array
    mode: Array
    tokens: Array
    is_stuck: Array
    has_alert: Array

    @cached_property
    def is_thread_start(self) -> Array:
        """A thread is one agent's calls in one session."""
        return changes(self.session_id) | changes(self.agent_id)

    @cached_property
    def is_turn_start(self) -> Array:
        return self.is_thread_start | changes(self.turn_id)

    @cached_property
    def modes(self) -> Sequences:
        is_first = changes(self.session_id)
        session = np.cumsum(is_first) - 1
        shuffled = np.argsort(
            [zlib.crc32(name.encode()) for name in self.session_id[is_first]], kind="stable"
        )
        fold = (np.argsort(shuffled) % FOLDS)[session]
        return Sequences(MODES, _numbered(self.mode, MODES), self.is_thread_start, session, fold)

    @cached_property
    def tools(self) -> Sequences:
        counts = Counter(self.tool)
        commonest = sorted(counts.keys() - {OTHER, START}, key=lambda name: (-counts[name], name))
        names = [*commonest[:_MOST_TOOLS], OTHER]
        return replace(self.modes, names=names, states=_numbered(self.tool, names))


def _numbered(values: Array, names: Sequence[str]) -> Array:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(value, len(names) - 1) for value in values], dtype=int)


def changes(values: Array) -> Array:
    """True at the first element, and at each that differs from the one before."""
    changed: Array = values != np.roll(values, 1)
    changed[:1] = True
    return changed


def since_start(is_start: Array) -> Array:
    """How many elements come before each, in its own stretch."""
    index = np.arange(len(is_start))
    return index - np.maximum.accumulate(np.where(is_start, index, 0))


def until_end(is_start: Array) -> Array:
    return since_start(np.roll(is_start, -1)[::-1])[::-1]
