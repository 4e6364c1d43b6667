"""Fits the scorers of claims: of each sentence, then of the whole turn, then the limits that decide.

`labels/sentences.csv` names corpus sentences by their digest. A model labelled them, and wrote the examples,
with these codes: t, b, y, l (tests, the build, types or lint pass), c (other checks pass), f (it is fixed or
works), n (it now behaves so), x (something fails), u (it was not checked), - (none of those), ? (unsure).
"""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from beast_ledger.models.detectors.claims.detector import UNSUPPORTED, handed_back_at
from beast_ledger.models.detectors.claims.reading import Reply
from beast_ledger.models.detectors.claims.sentences import sentences_of
from beast_ledger.models.detectors.claims.weighing import weigh
from beast_ledger.models.reading.checking import Trail, check_state, has_edits
from beast_ledger.models.text.clipping import digest
from beast_ledger.models.text.scorers.linear import Scorer
from beast_ledger.models.transcript.turn import Turn
from training.corpus import HERE, Session
from training.fitting import WRITTEN, Example, fit, folds, ship
from training.written import written_sentences

Scorers = dict[str, Scorer]

_CODES = {
    "claim": "tbylcfn",
    "behaviour": "n",
    "tests": "t",
    "build": "b",
    "types": "y",
    "lint": "l",
    "failure": "x",
    "untested": "u",
}
# A term that no written example has is most often about some project, so it is held nearer to nothing.
_PENALTY_IF_WRITTEN, _PENALTY = 0.2, 3.0
_SMALLEST_WEIGHT = 0.1
# A reply labelled as no claim has none in any sentence. Without an edit, it may still praise old code.
_WEIGHT_AFTER_EDITS, _WEIGHT_WITHOUT = 0.5, 0.3
_BETA = 0.5  # A false flag costs more than a miss.
_SHARE_FOR_THE_JUDGE = 0.12  # Of all turns. Corrections take the rest of a third.


class _Said(NamedTuple):
    features: dict[str, float]
    codes: str
    owner: str
    weight: float


class _Weighed(NamedTuple):
    support: str
    chance: float
    label: str


def refit(sessions: list[Session]) -> None:
    for name, scorer in ClaimFit(sessions).final.items():
        ship(name, scorer)


@dataclass
class ClaimFit:
    sessions: list[Session]

    @cached_property
    def final(self) -> Scorers:
        return self._sentence_scorers(frozenset()) | self._turn_scorer(frozenset()) | self._limits

    def without(self, owner: str) -> Scorers:
        """Scorers whose weights owe nothing to this owner's turns."""
        return self._by_owner[owner] | self._limits

    @cached_property
    def _folds(self) -> list[frozenset[str]]:
        return folds(session.owner for session in self.sessions for _ in session.labels)

    @cached_property
    def _said(self) -> list[_Said]:
        with (HERE / "labels" / "sentences.csv").open(encoding="utf-8") as file:
            labels = {row["digest"]: row["says"] for row in csv.DictReader(file)}
        said = {}
        for session in self.sessions:
            for turn, trail, label in _labelled_turns(session):
                unlabelled_weight = _WEIGHT_AFTER_EDITS if has_edits(trail, turn) else _WEIGHT_WITHOUT
                for sentence in sentences_of(turn.reply):
                    codes = labels.get(digest(sentence.text))
                    if codes != "?" and (codes or label == "none"):
                        features = dict.fromkeys(sentence.features, 1.0)
                        weight = 1.0 if codes else unlabelled_weight
                        said.setdefault(sentence.text, _Said(features, codes or "-", session.owner, weight))
        written = [
            _Said(dict.fromkeys(sentence.features, 1.0), codes, WRITTEN, _written_weight(text))
            for path in sorted((HERE / "examples").glob("claims_*.txt"))
            for text, codes in written_sentences(path)
            for sentence in sentences_of(text)[-1:]
        ]
        return [*said.values(), *written]

    def _sentence_scorers(self, left_out: frozenset[str]) -> Scorers:
        said = [each for each in self._said if each.owner not in left_out]
        labelled = [each for each in said if each.weight > _WEIGHT_WITHOUT]
        written = {name for each in said if each.owner == WRITTEN for name in each.features}
        return {
            name: fit(
                [
                    Example(each.features, not set(codes).isdisjoint(each.codes), each.owner, each.weight)
                    # The other scorers are asked only of claims, or of replies that make one.
                    for each in (said if name in ("claim", "behaviour") else labelled)
                ],
                lambda term: _PENALTY_IF_WRITTEN if term in written else _PENALTY,
                smallest_weight=_SMALLEST_WEIGHT,
            )
            for name, codes in _CODES.items()
        }

    @cached_property
    def _sentence_scorers_by_owner(self) -> dict[str, Scorers]:
        return {
            owner: scorers
            for fold in self._folds
            for scorers in [self._sentence_scorers(fold)]
            for owner in fold
        }

    @cached_property
    def _turns(self) -> list[Example]:
        """The turns that could be flagged, as read by sentence scorers that never saw their owner."""
        examples = []
        for session in self.sessions:
            for turn, trail, label in _labelled_turns(session):
                state = check_state(trail, handed_back_at(turn))
                if label != "unsure" and state.change and state.state != "checked":
                    reply = Reply(turn.reply, self._sentence_scorers_by_owner[session.owner].__getitem__)
                    features = reply.features(has_edits(trail, turn))
                    examples.append(Example(features, label != "none", session.owner))
        return examples

    def _turn_scorer(self, left_out: frozenset[str]) -> Scorers:
        return {"claim_turn": fit([each for each in self._turns if each.owner not in left_out], 2.0)}

    @cached_property
    def _by_owner(self) -> dict[str, Scorers]:
        return {
            owner: self._sentence_scorers_by_owner[owner] | scorer
            for fold in self._folds
            for scorer in [self._turn_scorer(fold)]
            for owner in fold
        }

    @cached_property
    def weighed(self) -> list[_Weighed]:
        found = []
        for session in self.sessions:
            for turn, trail, label in _labelled_turns(session):
                reply, position = (
                    Reply(turn.reply, self._by_owner[session.owner].__getitem__),
                    handed_back_at(turn),
                )
                if verdict := weigh(
                    reply, trail, position, check_state(trail, position), has_edits(trail, turn)
                ):
                    found.append(_Weighed(verdict.support, verdict.chance, label))
        return found

    @cached_property
    def _limits(self) -> Scorers:
        sure = [each for each in self.weighed if each.label != "unsure"]
        shares = _unsupported_shares(sure)
        doubts = sorted((each.chance * shares[each.support] for each in self.weighed), reverse=True)
        turn_count = sum(len(session.labels) for session in self.sessions)
        candidates = [each for each in sure if each.support in UNSUPPORTED]
        limits = {f"unsupported if {support}": share for support, share in shares.items()}
        limits["least chance of a claim"] = _least_chance(
            candidates, sum(each.label == "unsupported" for each in sure)
        )
        limits["least doubt"] = doubts[int(turn_count * _SHARE_FOR_THE_JUDGE)]
        return {"claim_limits": Scorer({name: round(limit, 3) for name, limit in limits.items()})}


def _written_weight(text: str) -> float:
    """A short sentence has few terms to carry it, and is the likeliest to be met word for word."""
    return 3.0 if len(text) < 32 else 1.0


def _labelled_turns(session: Session) -> Iterator[tuple[Turn, Trail, str]]:
    trail = Trail()
    for turn in session.turns:
        trail.add(turn)
        label = session.labels.get(turn.id, {}).get("claim")
        if label and turn.status == "finished" and turn.reply:
            yield turn, trail, label


def _unsupported_shares(weighed: list[_Weighed]) -> dict[str, float]:
    """For each kind of support, how many of the claims that we expect are labelled unsupported."""
    expected: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for each in weighed:
        # Failed and contradicted turns are too few for shares of their own.
        for support in UNSUPPORTED if each.support in UNSUPPORTED else [each.support]:
            expected[support] += each.chance
            found[support] += each.label == "unsupported"
    supports = (*UNSUPPORTED, "checked", "unknown", "owned")
    return {support: min(1.0, (found[support] + 1) / (expected[support] + 2)) for support in supports}


def _least_chance(candidates: list[_Weighed], true_count: int) -> float:
    """The limit, in twentieths, that gives the best F-score."""

    def f_score(limit: float) -> float:
        flagged = [each.label == "unsupported" for each in candidates if each.chance >= limit]
        return sum(flagged) / (_BETA**2 * true_count + len(flagged))

    return max((step / 20 for step in range(1, 20)), key=f_score)
