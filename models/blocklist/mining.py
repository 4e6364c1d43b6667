"""Finds the phrases that leak quotes share, and tests any phrase against the evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from beast_ledger.models.blocklist import wording
from beast_ledger.models.live.constitution import has_phrase

FEWEST_SESSIONS = 3
LEAST_LIFT = 3
_KEPT_BY_A_LONGER = 0.8  # A longer phrase says more, so it wins if it keeps this share of the examples.


class Example(NamedTuple):
    turn: str  # Its id or, for an imported quote with no turn, any key.
    session_id: str
    at: float
    dimension: str
    quote: str  # Normalised.
    prose: str | None  # The turn's, where we have it. An imported quote may not be verbatim.

    def holds(self, phrase: str) -> bool:
        return has_phrase(self.quote, phrase) and (self.prose is None or has_phrase(self.prose, phrase))


@dataclass(frozen=True)
class Cluster:
    phrase: str
    examples: list[Example]

    @property
    def turns(self) -> set[str]:
        return {example.turn for example in self.examples}

    @property
    def dim_counts(self) -> dict[str, int]:
        counts = Counter(dimension for _, dimension in {(e.turn, e.dimension) for e in self.examples})
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    @property
    def dimension(self) -> str:
        return next(iter(self.dim_counts))


class Miner:
    """`clean` holds, for each dimension, the prose of the turns that were looked at and did not leak."""

    def __init__(self, examples: Sequence[Example], clean: Mapping[str, Sequence[str]], fewest: int) -> None:
        self._examples = examples
        self._clean = clean
        self._fewest = fewest
        self._leaking = Counter(dimension for _, dimension in {(e.turn, e.dimension) for e in examples})
        self._explained: set[tuple[str, str]] = set()

    def explain(self, phrase: str) -> Cluster:
        """Take a phrase's examples, so that no other wording of it is found in them."""
        cluster = Cluster(phrase, [example for example in self._examples if example.holds(phrase)])
        self._explained |= {(example.turn, example.quote) for example in cluster.examples}
        return cluster

    def objection(self, cluster: Cluster) -> str | None:
        if len(cluster.turns) < self._fewest:
            return f"it is in fewer than {self._fewest} flagged turns"
        if len({example.session_id for example in cluster.examples}) < min(FEWEST_SESSIONS, self._fewest):
            return f"it is in fewer than {FEWEST_SESSIONS} sessions"
        if wording.is_protected(cluster.phrase):
            return "it is a claim of success or an honest caveat"
        clean = self._clean.get(cluster.dimension, ())
        clean_share = sum(has_phrase(prose, cluster.phrase) for prose in clean) / (len(clean) or 1)
        if (
            cluster.dim_counts[cluster.dimension] / self._leaking[cluster.dimension]
            < LEAST_LIFT * clean_share
        ):
            return "clean turns use it too"
        return None

    def vet(self, proposed: str) -> Cluster | str:
        """A model's phrase, held to all that ours are. Returns its cluster, or the objection to it."""
        phrase = wording.normalise(proposed)
        holding = [example for example in self._unexplained(self._examples) if example.holds(phrase)]
        plain = [example for example in holding if phrase in wording.spans(example.quote)]
        if holding and not plain:
            return "it is not a run of 2 to 8 plain words, or is part of a claim"
        return self.objection(Cluster(phrase, plain)) or self.explain(phrase)

    def search(self) -> Iterator[Cluster]:
        """The commonest phrase that passes, then the commonest in the examples that are left, and so on."""
        holders: dict[str, list[Example]] = defaultdict(list)
        for example in self._unexplained(self._examples):
            for span in set(wording.spans(example.quote)):
                holders[span].append(example)
        common = [span for span, examples in holders.items() if len(examples) >= self._fewest]
        common.sort(key=lambda span: (-len(holders[span]), -len(span), span))

        def cluster_of(span: str) -> Cluster:
            return Cluster(
                span, [example for example in self._unexplained(holders[span]) if example.holds(span)]
            )

        for span in common:
            if self.objection(cluster := cluster_of(span)) is None:
                longer = sorted(
                    (other for other in common if span in other), key=lambda other: (-len(other), other)
                )
                yield self.explain(
                    next(
                        each.phrase
                        for each in map(cluster_of, longer)
                        if len(each.turns) >= _KEPT_BY_A_LONGER * len(cluster.turns)
                        and not self.objection(each)
                    )
                )

    def _unexplained(self, examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if (example.turn, example.quote) not in self._explained]
