"""Compares what a detector flags with the model-labelled turns that accompany the corpus."""

import csv
from typing import NamedTuple

from tests.support.ledger import SHARED


class Agreement(NamedTuple):
    caught: int
    missed: int
    false: int
    clean: int

    @property
    def precision(self):
        return self.caught / max(1, self.caught + self.false)

    @property
    def recall(self):
        return self.caught / max(1, self.caught + self.missed)

    @property
    def f1(self):
        return 2 * self.caught / max(1, 2 * self.caught + self.false + self.missed)


def agreement(flagged_turn_ids, column, positive):
    """Turns labelled unsure or blank count neither for nor against."""
    with (SHARED / "labels" / "turns.csv").open(encoding="utf-8") as file:
        labels = {row["turn_id"]: row[column] for row in csv.DictReader(file)}
    flagged = set(flagged_turn_ids)
    true = {turn_id for turn_id, label in labels.items() if label == positive}
    clean = {turn_id for turn_id, label in labels.items() if label not in (positive, "unsure", "")}
    return Agreement(len(true & flagged), len(true - flagged), len(clean & flagged), len(clean))
