"""Fits the scorers of corrections.

Wording is learnt from model-written examples alone: adding the corpus's words gained nothing on left-out
owners. What that wording is worth beside the other signs, and the thresholds, come from the labelled turns.
"""

import csv
import re
from collections.abc import Collection, Iterator
from functools import cache

import numpy as np

from beast_ledger.models.corrections.exchanges import Exchanges
from beast_ledger.models.corrections.scorer import (
    CERTAIN_FROM,
    FLAGGED_FROM,
    REASONS,
    UNCERTAIN_FROM,
    confidence_of,
    features_of,
    term_size,
)
from beast_ledger.models.corrections.signs import Signs
from beast_ledger.models.detectors.corrections import Corrections
from beast_ledger.models.scorers.linear import Scorer
from beast_ledger.models.settings import DetectorSettings
from training.corpus import HERE, Session
from training.fitting import WRITTEN, Example, fit, folds, ship

PRECISION = 0.72  # Of flags.
REACH = 0.93  # Of corrections, flagged or uncertain: nine in ten, with room for those sent twice.
MOST_UNCERTAIN = 0.21  # Of all turns. It outranks the reach.
CERTAIN = 0.75
_WORDING_PENALTY = 0.5
_PENALTY = 2.0


def refit(sessions: list[Session]) -> None:
    ship("correction_wording", _wording())
    for reason in REASONS:
        ship(f"correction_{reason}", _fit_written({reason}, smallest_weight=0.2))
    examples = _examples(sessions)
    cuts = _cuts(examples, turn_count=sum(len(session.labels) for session in sessions))
    ship("correction", Scorer(_fit(examples).weights | cuts))


def left_out_confidence(sessions: list[Session], without: Collection[str] = ()) -> dict[str, float]:
    """For each labelled turn, what the detector gives its prompt when its owner was not fitted on.

    It is 0 where the detector does not ask, as of machine text. `without` names signs to ablate.
    """
    examples = _examples(sessions, without)
    cuts = _cuts(examples, turn_count=sum(len(session.labels) for session in sessions))
    scorers = _by_left_out_owner(examples)
    confidences = {turn_id: 0.0 for session in sessions for turn_id in session.labels}
    for session in sessions:
        detector = Corrections(DetectorSettings())
        detector.wording = _wording()
        detector.scorer = Scorer((scorers.get(session.owner) or _fit(examples)).weights | cuts)
        for turn in session.turns:
            for exchange, _, confidence in detector.read(turn):
                if exchange.source == "prompt" and turn.id in session.labels:
                    confidences[turn.id] = confidence
    return confidences


def _written() -> Iterator[tuple[str, str]]:
    for path in sorted((HERE / "examples" / "corrections").glob("*.txt")):
        kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
                kind = heading[1]
            elif kind:
                yield kind, line.replace("⏎", "\n")


def _fit_written(kinds: Collection[str], smallest_weight: float) -> Scorer:
    examples = []
    for kind, text in _written():
        if terms := set().union(*Signs(text, "", set()).sentences.values()):
            examples.append(Example(dict.fromkeys(terms, term_size(terms)), kind in kinds, WRITTEN))
    return fit(examples, _WORDING_PENALTY, smallest_weight=smallest_weight)


@cache
def _wording() -> Scorer:
    return _fit_written({*REASONS, "error_log", "other"}, smallest_weight=0.06)


def _examples(sessions: list[Session], without: Collection[str] = ()) -> list[Example]:
    """A prompt labelled unsure counts half for and half against."""
    with (HERE / "labels" / "mid_turn_corrections.csv").open(encoding="utf-8", newline="") as file:
        mid_turn = {row["correction_id"]: row["correction"] for row in csv.DictReader(file)}
    examples = []
    for session in sessions:
        exchanges = Exchanges()
        for turn in session.turns:
            for exchange in exchanges.of(turn):
                if turn.id not in session.labels:
                    continue
                is_prompt = exchange.source == "prompt"
                label = session.labels[turn.id]["correction"] if is_prompt else mid_turn.get(exchange.id, "")
                signs = features_of(Signs(exchange.words, exchange.reply, exchange.facts), _wording())
                features = {name: size for name, size in signs.items() if name not in without}
                answers = {"yes": [True], "no": [False], "unsure": [True, False]}.get(label, [])
                examples += [Example(features, each, session.owner, 1 / len(answers)) for each in answers]
    return examples


def _fit(examples: list[Example]) -> Scorer:
    return fit(examples, _PENALTY)


def _by_left_out_owner(examples: list[Example]) -> dict[str, Scorer]:
    scorers: dict[str, Scorer] = {}
    for owners in folds(example.owner for example in examples):
        scorers |= dict.fromkeys(owners, _fit([each for each in examples if each.owner not in owners]))
    return scorers


def _cuts(examples: list[Example], turn_count: int) -> dict[str, float]:
    """The thresholds, from the confidences of prompts whose owners were left out."""
    scorers = _by_left_out_owner(examples)
    prompts = [each for each in examples if {"refusal", "mid_turn"}.isdisjoint(each.features)]
    confidences = np.array([confidence_of(dict(each.features), scorers[each.owner]) for each in prompts])
    order = np.argsort(-confidences, kind="stable")
    confidences = confidences[order]
    sizes = np.array([each.weight for each in prompts])[order]
    is_sure = sizes == 1
    caught = np.cumsum(is_sure & np.array([each.is_positive for each in prompts])[order])
    is_precise = caught >= PRECISION * np.cumsum(is_sure)
    is_affordable = np.cumsum(sizes * (confidences < CERTAIN)) <= MOST_UNCERTAIN * turn_count
    reach = min(np.argmax(caught >= REACH * caught[-1]), np.flatnonzero(is_affordable)[-1])
    return {
        UNCERTAIN_FROM: float(confidences[reach]),
        FLAGGED_FROM: float(confidences[np.flatnonzero(is_precise)[-1]]),
        CERTAIN_FROM: CERTAIN,
    }
