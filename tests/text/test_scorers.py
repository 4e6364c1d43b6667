from pathlib import Path
from random import Random

import pytest

from beast_ledger.models.text.scorers import linear
from beast_ledger.models.text.scorers.linear import BIAS, FOLDER, Scorer, shipped
from training.fitting import WRITTEN, Example, fit, folds


@pytest.mark.parametrize("path", sorted(Path(FOLDER).glob("*.tsv")), ids=lambda path: path.stem)
def test_a_hook_that_searches_the_weights_scores_as_a_refresh_that_loads_them(path, monkeypatch):
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line)
    whole = Scorer({feature: float(weight) for feature, weight in rows})
    monkeypatch.setattr(linear, "_loaded", {})
    random, names = Random(0), [*whole.weights, "", "\U0010ffff", "\ud800", "no such term"]
    for _ in range(len(names) // 10 + 3):  # Enough to go from searching to loading.
        features = random.sample(names, 4) + [name[:-1] for name in random.sample(names, 2)]
        assert shipped(path.stem).total(features) == pytest.approx(whole.total(features))
    assert shipped(path.stem).weights == whole.weights


def test_a_fit_finds_the_true_odds():
    examples = [Example({"cue": 1}, number % 4 > 0, f"owner {number % 5}") for number in range(400)]
    examples += [Example({}, number % 5 == 0, "other") for number in range(400)]
    scorer = fit(examples, 1e-6)
    assert linear.probability(scorer.log_odds(["cue"])) == pytest.approx(0.75, abs=0.01)
    assert linear.probability(scorer.log_odds([])) == pytest.approx(0.2, abs=0.01)


def test_one_owners_words_get_no_weight():
    examples = [Example({"private": 1, "common": 1}, True, "a"), Example({"common": 1}, True, "b")]
    examples += [Example({"written": 1}, False, WRITTEN)]
    assert set(fit(examples * 5, 0.1).weights) == {BIAS, "common", "written"}


def test_each_owner_is_left_out_once():
    owners = [f"owner {number % 11}" for number in range(100)]
    assert sorted(owner for fold in folds([*owners, WRITTEN]) for owner in fold) == sorted(set(owners))
