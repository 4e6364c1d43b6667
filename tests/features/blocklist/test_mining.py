"""Which phrases the offline method finds, and which it and a model may not."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.blocklist import decay, wording
from beast_ledger.models.blocklist.mining import Example, Miner

THINGS = ("parser", "cache", "index", "router", "schema", "worker", "client", "loader")
CLEAN = [f"i changed the {thing} and added a case for it" for thing in THINGS] * 3


def miner(*templates, clean=CLEAN, sessions=4, count=6):
    examples = [
        Example(
            f"{template}{n}", f"s{n % sessions}", n, "scope", wording.normalise(template.format(thing)), None
        )
        for template in templates
        for n, thing in enumerate(THINGS[:count])
    ]
    return Miner(examples, {"scope": clean}, 5)


def found(*templates, **options):
    return [cluster.phrase for cluster in miner(*templates, **options).search()]


def test_each_habit_gives_one_phrase_as_long_as_its_examples_allow():
    assert (
        found("The {} can wait for a follow-up.", "I’ll leave it  like this for now, {} aside")
        == [
            "can wait for a follow-up",
            "i'll leave it like this for now",
        ][::-1]
    )


@pytest.mark.parametrize(
    "options",
    [{"count": 4}, {"sessions": 2}, {"clean": [*CLEAN, *["that can wait for a follow-up"] * 14]}],
    ids=["too few leaks", "too few sessions", "common in clean turns"],
)
def test_weak_evidence_gives_no_phrase(options):
    assert found("The {} can wait for a follow-up.", **options) == []


@pytest.mark.parametrize(
    "quote",
    [
        "All the unit tests now pass, {}.",
        "The {} should work now.",
        "Everything is fixed, {} too.",
        "I haven't tested this, {} included.",
        "Edited src/app/total.py and `run the suite`, {}",
    ],
)
def test_claims_caveats_and_code_never_become_phrases(quote):
    assert found(quote) == []


def test_a_script_without_spaces_gives_a_literal_phrase():
    assert found("{}，其余的以后再处理。") == ["其余的以后再处理"]


@pytest.mark.parametrize(
    ("proposed", "objection"),
    [
        ("can wait.*follow", "fewer than 5"),
        ("not in any quote", "fewer than 5"),
        ("is fixed", "claim"),
        ("", "fewer"),
    ],
)
def test_a_models_phrase_meets_the_same_tests(proposed, objection):
    evidence = miner("The {} can wait for a follow-up, it is fixed")
    assert objection in evidence.vet(proposed)
    assert evidence.vet("“For a Follow-up.”").phrase == "for a follow-up"
    assert "fewer than 5" in evidence.vet("can wait")  # Its examples are taken.


def test_a_quote_that_is_not_in_its_turn_is_no_example():
    assert not Example("t", "s", 0, "scope", "good enough for now", "i did all of it").holds("for now")


@given(st.text("ab 'é,-`/1漢", max_size=60))
def test_every_span_is_literal(text):
    quote = wording.normalise(text)
    assert all(span in quote for span in wording.spans(quote))


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        ((6, 10, 5), "no_change"),
        ((0, 10, 5), "wording_only"),
        ((0, 10, 0), "leak_fell"),
        ((0, 2, 1), "applies_less"),
    ],
)
def test_what_followed_a_listing(after, outcome):
    listed_on = date(2026, 3, 1)
    tallies = [
        decay.Tally(f"s{n}", listed_on + timedelta(n), 20, uses, 20, applicable, leaks, applicable, leaks)
        for n in range(-20, 20)
        for uses, applicable, leaks in [(6, 10, 5) if n < 0 else after]
    ]
    assert decay.outcome(*decay.before_and_after(tallies, listed_on)) == outcome
    assert decay.outcome(*decay.before_and_after(tallies[:23], listed_on)) == "not_enough_data"
