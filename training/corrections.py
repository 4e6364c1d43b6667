"""Fits the scorers of corrections.

Wording is learnt from model-written examples alone: adding the corpus's words gained nothing on left-out
owners. What that wording is worth beside the other signs, and the thresholds, come from the labelled turns.
"""

import csv
import re
from collections.abc import Collection, Iterator
from functools import cache

import numpy as np

from beast_ledger.models.detectors.corrections.detector import Corrections
from beast_ledger.models.detectors.corrections.scorer import (
    CERTAIN_FROM,
    FLAGGED_FROM,
    REASONS,
    UNCERTAIN_FROM,
    confidence_of,
    features_of,
    term_size,
)
from beast_ledger.models.detectors.corrections.signs import GAP, SessionSigns, read_prompt, read_reply
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.text.scorers.linear import Scorer
from training.corpus import HERE, Session
from training.fitting import WRITTEN, Example, fit, folds, ship

PRECISION = 0.735  # Of flags: 0.72, with room for people unlike those whom we have seen.
REACH = 0.93  # Of corrections, flagged or uncertain: nine in ten, with room for those sent twice.
MOST_UNCERTAIN = 0.235  # Of all turns. It outranks the reach.
CERTAIN = 0.75
_WORDING_PENALTY = 1.0
_REASON_PENALTY = 0.5
_PENALTY = 4.0


def refit(sessions: list[Session]) -> None:
    ship("correction_wording", _wording())
    ship("correction_reply", _reply())
    for reason in REASONS:
        ship(f"correction_{reason}", _reason(reason))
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
        detector.wording, detector.reply = _wording(), _reply()
        detector.scorer = Scorer((scorers.get(session.owner) or _fit(examples)).weights | cuts)
        for turn in session.turns:
            for exchange, _, confidence in detector.read(turn):
                if exchange.source == "prompt" and turn.id in session.labels:
                    confidences[turn.id] = confidence
    return confidences


def _written(pattern: str) -> Iterator[tuple[str, str]]:
    for path in sorted((HERE / "examples").glob(pattern)):
        kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
                kind = heading[1]
            elif kind:
                yield kind, line.replace("⏎", "\n")


def _written_example(terms: set[str], is_positive: bool) -> Example:
    return Example(dict.fromkeys(terms, term_size(terms)), is_positive, WRITTEN)


@cache
def _written_prompts() -> list[tuple[str, set[str]]]:
    return [
        (kind, terms)
        for kind, text in _written("corrections/*.txt")
        if (terms := set().union(*read_prompt(text)[0].values()))
    ]


def _reason(reason: str) -> Scorer:
    """Without the pairs that have a gap, which would double the size of the weights."""
    examples = [
        Example({term: term_size(terms) for term in terms if GAP not in term}, kind == reason, WRITTEN)
        for kind, terms in _written_prompts()
    ]
    return fit(examples, _REASON_PENALTY, smallest_weight=0.2)


@cache
def _wording() -> Scorer:
    examples = [_written_example(terms, kind != "none") for kind, terms in _written_prompts()]
    return fit(examples, _WORDING_PENALTY, smallest_weight=0.08)


@cache
def _reply() -> Scorer:
    written = _written("correction_replies.txt")
    examples = [_written_example(read_reply(text)[0], kind != "none") for kind, text in written]
    return fit(examples, _WORDING_PENALTY, smallest_weight=0.08)


def _examples(sessions: list[Session], without: Collection[str] = ()) -> list[Example]:
    """A prompt labelled unsure counts half for and half against."""
    with (HERE / "labels" / "mid_turn_corrections.csv").open(encoding="utf-8", newline="") as file:
        mid_turn = {row["correction_id"]: row["correction"] for row in csv.DictReader(file)}
    examples = []
    for session in sessions:
        reader = SessionSigns()
        for turn in session.turns:
            for exchange, signs in reader.of(turn):
                if turn.id not in session.labels:
                    continue
                is_prompt = exchange.source == "prompt"
                label = session.labels[turn.id]["correction"] if is_prompt else mid_turn.get(exchange.id, "")
                sizes = features_of(signs, _wording(), _reply())
                features = {name: size for name, size in sizes.items() if name not in without}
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
