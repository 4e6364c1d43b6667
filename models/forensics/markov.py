"""Markov chains of order 1 and 2, smoothed by Witten-Bell back-off, and their test on unseen sessions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from beast_ledger.models.forensics.history import Array, Sequences
from beast_ledger.models.statistics.intervals import Rate, clustered_rate

PREDICTORS = ("commonest", "repeat_last", "first_order", "second_order")


def count_transitions(sequences: Sequences, chosen: Array | slice = slice(None)) -> Array:
    """Counts by state before last, last state and next state."""
    size = len(sequences.names)
    before, last = sequences.contexts
    cells = (before * (size + 1) + last) * size + sequences.states
    return np.bincount(cells[chosen], minlength=(size + 1) ** 2 * size).reshape(size + 1, size + 1, size)


def _backed_off(counts: Array, shorter: Array) -> Array:
    """The shorter context weighs as much as the number of different states seen after the longer one."""
    weight = np.maximum(1, (counts > 0).sum(-1, keepdims=True))
    return np.asarray((counts + weight * shorter) / (counts.sum(-1, keepdims=True) + weight))


def chances(counts: Array, order: int, can_repeat: bool = True) -> Array:
    """The chance of each next state, in the shape of `counts`. Order 0 is each state's share."""
    size = counts.shape[-1]
    shares = _backed_off(counts.sum((0, 1)), np.full(size, 1 / size))
    table = np.tile(shares, (size + 1, 1))
    if not can_repeat and size > 1:
        table *= 1 - np.eye(size + 1, size)
        table /= table.sum(-1, keepdims=True)
    for longer in (counts.sum(0), counts)[:order]:
        table = _backed_off(longer, table)
    return np.broadcast_to(table, counts.shape)


def _predictor(name: str, counts: Array, can_repeat: bool) -> tuple[Array, Array]:
    """Its chances, and its one guess in each context."""
    if name != "repeat_last":
        table = chances(counts, {"commonest": 0, "first_order": 1, "second_order": 2}[name], can_repeat)
        return table, table.argmax(-1)
    # To have a log loss, it repeats as often as the calls that it learnt from, and else goes by shares.
    pairs = counts.sum(0)[:-1]
    stay = (np.trace(pairs) + 1) / (pairs.sum() + 2)
    table = stay * np.eye(*counts.shape[1:]) + (1 - stay) * chances(counts, 0, can_repeat=False)
    return table, np.broadcast_to(np.arange(len(counts)), counts.shape[:2])


def held_out(sequences: Sequences) -> Iterator[tuple[Array, Array]]:
    """For each fold, which elements are in it and which to learn from. A lone session learns from itself."""
    for fold in np.unique(sequences.fold):
        is_tested = sequences.fold == fold
        yield is_tested, is_tested if is_tested.all() else ~is_tested


@dataclass(frozen=True)
class Score:
    accuracy: Rate
    log_loss_bits: float | None


def score(sequences: Sequences, name: str, can_repeat: bool, is_held_out: bool) -> Score:
    """Predict every state but the first of each sequence. With one session, nothing can be held out."""
    everything = np.ones(len(sequences.states), dtype=bool)
    is_scored = ~sequences.is_start
    if not is_scored.any() or (is_held_out and not np.ptp(sequences.fold)):
        return Score(clustered_rate([]), None)
    is_right, chance = np.zeros_like(everything), np.ones(len(everything))
    for is_tested, is_learnt in held_out(sequences) if is_held_out else [(everything, everything)]:
        table, guesses = _predictor(name, count_transitions(sequences, is_learnt), can_repeat)
        before, last, actual = (part[is_tested] for part in (*sequences.contexts, sequences.states))
        is_right[is_tested] = guesses[before, last] == actual
        chance[is_tested] = table[before, last, actual]
    session = sequences.session[is_scored]
    tallies = np.stack([np.bincount(session, is_right[is_scored]), np.bincount(session)], axis=1)
    return Score(clustered_rate(tallies.tolist()), float(-np.log2(chance[is_scored]).mean()))
