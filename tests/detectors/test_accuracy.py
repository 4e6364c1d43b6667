import pytest

from benchmarks.accuracy import outcomes, tables
from benchmarks.accuracy.outcomes import Outcome
from benchmarks.accuracy.pages import PAGES, with_tables
from tests.support.ledger import SHARED
from training.corpus import SET_ASIDE, sources


def test_unsure_labels_count_neither_way_and_few_cases_give_no_share():
    cases = (
        [("unsupported", True)] * 9 + [("none", True)] * 3 + [("unsure", True), ("unsupported", False)] * 6
    )
    turns = [
        Outcome(f"owner {number % 4}", {"claim": label, "correction": ""}, {"claim"} if is_flagged else set())
        for number, (label, is_flagged) in enumerate(cases)
    ]
    claims, corrections = tables.pooled(turns).splitlines()[2:]
    assert "0.75: 9 of 12 (" in claims
    assert "0.60: 9 of 15 (" in claims
    assert claims.endswith("| 0.67 |")
    assert "unmeasured: 0 of 0" in corrections


def test_the_fit_never_reads_an_owner_who_is_set_aside(tmp_path):
    aside = min(SET_ASIDE)
    for name in (f"wide/{aside}+app", "wide/other+app", "codex/other+app"):
        (tmp_path / "corpus" / name).mkdir(parents=True)
    assert list(sources(tmp_path, set_aside=False)) == [tmp_path / "corpus/wide/other+app"]
    assert list(sources(tmp_path, set_aside=True)) == [tmp_path / f"corpus/wide/{aside}+app"]


@pytest.mark.skipif(
    not (SHARED / "corpus" / "wide").exists(), reason="the wide corpus is not beside the checkout"
)
def test_the_published_figures_are_those_of_todays_detectors():
    measured = tables.of_set_aside(outcomes.of_set_aside_owners(SHARED))
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        assert measured["headline"] in text, "run `make accuracy`"
        assert with_tables(text, measured) == text, "run `make accuracy`"
