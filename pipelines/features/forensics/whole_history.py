"""Builds the tables that rest on models of the whole history, from the few columns of `call_modes`."""

from collections.abc import Iterable, Iterator
from itertools import compress, groupby, product
from operator import attrgetter

import numpy as np
from duckdb import DuckDBPyConnection

from beast_ledger.models.forensics import counterfactual, markov
from beast_ledger.models.forensics.counterfactual import Window
from beast_ledger.models.forensics.health import Health, forensic_health
from beast_ledger.models.forensics.history import START, Array, History, Sequences
from beast_ledger.pipelines.warehouse.writer import Staging

Rows = Iterator[dict[str, object]]


def load_history(connection: DuckDBPyConnection) -> History:
    columns = connection.execute(
        """select
            tool_call_id, session_id, coalesce(turn_id, '') as turn_id, coalesce(agent_id, '') as agent_id,
            tool, mode, tokens, is_stuck,
            tool_call_id in (select tool_call_id from spiral_alerts) as has_alert
        from call_modes
        order by session_id, agent_id, position, tool_call_id"""
    ).fetchnumpy()
    return History(**{name: np.asarray(column) for name, column in columns.items()})


def fill(staging: Staging) -> None:
    history = load_history(staging.connection)
    health = forensic_health(history)
    triggers = counterfactual.find_triggers(history, health)
    windows = counterfactual.find_windows(history, triggers)
    rows: dict[str, Iterable[object]] = {
        "markov_transitions": _transition_rows(history),
        "markov_accuracy": accuracy_rows(history),
        "run_lengths": _run_rows(history),
        "forensic_health": _health_rows(history, health),
        "episodes": _episode_rows(history, triggers, windows),
        "counterfactuals": counterfactual.simulate(history, triggers, windows),
    }
    for name, found in rows.items():
        staging.replace_rows(name, found)


def _chains(history: History) -> Iterator[tuple[dict[str, object], Sequences, bool]]:
    """Each chain's key, its sequences, and whether a state can follow itself in them."""
    for alphabet, sequences in (("tool", history.tools), ("mode", history.modes)):
        yield {"alphabet": alphabet, "unit": "call"}, sequences, True
        yield {"alphabet": alphabet, "unit": "run"}, sequences.runs()[0], False


def _transition_rows(history: History) -> Rows:
    for (key, sequences, can_repeat), order in product(_chains(history), (1, 2)):
        counts, names = markov.count_transitions(sequences), [*sequences.names, START]
        chances = markov.chances(counts, order, can_repeat)
        seen = counts if order == 2 else counts.sum(0, keepdims=True)
        for before, last, following in np.argwhere(seen).tolist():
            yield key | {
                "chain_order": order,
                "earlier_state": names[before] if order == 2 else "",
                "state": names[last],
                "next_state": names[following],
                "transition_count": int(seen[before, last, following]),
                "probability": float(chances[before, last, following]),
            }


def accuracy_rows(history: History) -> Rows:
    for (key, sequences, can_repeat), name in product(_chains(history), markov.PREDICTORS):
        if can_repeat or name != "repeat_last":
            seen, unseen = (markov.score(sequences, name, can_repeat, is_held) for is_held in (False, True))
            yield key | {
                "predictor": name,
                "predictions": seen.accuracy.total,
                "in_sample_accuracy": seen.accuracy.rate,
                "in_sample_log_loss_bits": seen.log_loss_bits,
                "held_out_accuracy": unseen.accuracy.rate,
                "held_out_accuracy_low": unseen.accuracy.low,
                "held_out_accuracy_high": unseen.accuracy.high,
                "held_out_log_loss_bits": unseen.log_loss_bits,
            }


def _run_rows(history: History) -> Rows:
    for alphabet, sequences in (("tool", history.tools), ("mode", history.modes)):
        runs, lengths = sequences.runs()
        pairs, counts = np.unique(np.stack([runs.states, lengths], axis=1), axis=0, return_counts=True)
        for (state, length), count in zip(pairs.tolist(), counts.tolist(), strict=True):
            yield {"alphabet": alphabet, "state": runs.names[state], "length": length, "run_count": count}


def _health_rows(history: History, health: Health) -> Rows:
    is_known = ~np.isnan(health.total)
    parts = {"health": health.total, **vars(health)}
    columns = {"tool_call_id": history.tool_call_id, "session_id": history.session_id}
    columns |= {name: part.round(3) for name, part in parts.items()}
    for values in zip(*(column[is_known].tolist() for column in columns.values()), strict=True):
        yield dict(zip(columns, values, strict=True))


def _episode_rows(history: History, triggers: Array, windows: list[Window]) -> Rows:
    for first, its_windows in groupby(windows, attrgetter("episode")):
        end = list(its_windows)[-1].calls.stop
        tokens, is_stuck = history.tokens[first + 1 : end], history.is_stuck[first + 1 : end]
        yield {
            "episode_id": history.tool_call_id[first],
            "session_id": history.session_id[first],
            "turn_id": history.turn_id[first] or None,
            "last_call_id": history.tool_call_id[end - 1],
            "triggers": list(compress(counterfactual.TRIGGERS, np.asarray(triggers[first:end].any(0)))),
            "call_count": len(tokens),
            "tokens": float(tokens.sum()),
            "stuck_calls": int(is_stuck.sum()),
            "stuck_tokens": float(tokens[is_stuck].sum()),
        }
