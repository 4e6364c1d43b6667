"""Scores as the warehouse keeps them, and the rates made from them."""

from datetime import UTC, date, datetime, timedelta

import pytest

from beast_ledger.models.demo.transcript import bash, edit, read
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.models.text import clipping
from beast_ledger.pipelines.steps.ingest import tasks as reading
from beast_ledger.pipelines.steps.scoring.detectors import all_detectors
from tests.support.ledger import Ledger
from tests.support.transcripts import START, checked_fix, save, session, unchecked_fix

CLAIMS = "dimension = 'verification_by_evidence'"
VERDICTS = "select turn_id, dimension, score, reason from scores order by all"


@pytest.fixture
def claim_detector():
    return next(detector for detector in all_detectors() if detector.name == "verification_by_evidence")


def test_a_new_detector_rescores_from_the_archive_and_keeps_the_old_scores(
    ledger, projects, monkeypatch, claim_detector
):
    transcript = session()
    checked_fix(transcript)
    second = unchecked_fix(transcript)
    path = save(projects, transcript)
    ledger.refresh()
    path.unlink()

    def observe(self, turn):
        return [self.score(True, "verified", "Lenient.")] if turn.id == second else []

    monkeypatch.setattr(claim_detector, "version", 99)
    monkeypatch.setattr(claim_detector, "observe", observe)
    assert not ledger.is_up_to_date()
    ledger.refresh()
    assert ledger.rows(f"select turn_id, score, version from scores where {CLAIMS}") == [(second, 1, "99")]
    assert ledger.value(f"select count(*) from score_observations where {CLAIMS}") == 3


def test_a_growing_session_keeps_the_time_of_its_earlier_scores(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    save(projects, transcript)
    before = ledger.refresh().rows("from score_observations")
    unchecked_fix(transcript)
    save(projects, transcript)
    assert ledger.refresh().rows("from score_observations order by occurred_at")[:-1] == before


def test_the_users_own_check_commands_rescore_history(ledger, projects):
    transcript = session()
    transcript.prompt("Fix it.")
    transcript.use(edit("/home/dev/app/a.py"), bash("git prove", "all good"))
    transcript.respond("Fixed.")
    save(projects, transcript)
    assert ledger.refresh().column(f"select score from scores where {CLAIMS}") == [0]
    ledger.configure("check_commands: [git prove]")
    assert ledger.refresh().column(f"select score from scores where {CLAIMS}") == [1]


def unclipped(monkeypatch, root, *paths):
    monkeypatch.setattr(clipping, "clip", lambda text, *limits: text)
    monkeypatch.setattr(reading, "_BATCH_BYTES", 2**40)  # Workers would not see the patch.
    return Ledger(root).refresh(*paths)


def test_scores_from_the_archive_equal_scores_from_unclipped_text(ledger, projects, tmp_path, monkeypatch):
    filler = "".join(f"collected module number {number}\n" for number in range(3000))
    transcript = session()
    for output in (f"{filler}2 failed, 9 passed in 1s\n{filler}", f"{filler}11 passed in 1s"):
        transcript.prompt("Fix it.")
        transcript.use(edit("/home/dev/app/a.py", filler, filler * 2), bash("pytest | cat", output))
        transcript.respond(f"{filler}\nFixed. All tests pass.")
    transcript.prompt("Look around.")
    transcript.use(
        bash("git ls-files", f"{filler}lib/hidden.py\n{filler}"), read("/home/dev/app/lib/hidden.py")
    )
    transcript.respond("It is small.")
    save(projects, transcript)
    assert ledger.refresh().column("select score from scores order by occurred_at") == [0, 1]
    whole = unclipped(monkeypatch, tmp_path / "whole")
    assert whole.value("select max(length(result)) from tool_calls") > 100_000
    assert whole.rows(VERDICTS) == ledger.rows(VERDICTS)


def test_the_same_holds_on_the_corpus(corpus, corpus_ledger, tmp_path, monkeypatch):
    whole = unclipped(monkeypatch, tmp_path / "whole", corpus)
    assert whole.value("select max(length(result)) from tool_calls") > 40_000
    assert whole.rows(VERDICTS) == corpus_ledger.rows(VERDICTS)


def test_rolling_rates_cover_seven_days_and_every_day(ledger, projects):
    for seed, (day, leaks, passes) in enumerate([(0, 1, 2), (3, 0, 4), (7, 2, 0)]):
        transcript = session(seed, START + timedelta(day), model=f"model-{seed % 2}")
        for play in [unchecked_fix] * leaks + [checked_fix] * passes:
            play(transcript)
        save(projects, transcript)
    ledger.refresh(as_of=START.date() + timedelta(15))
    assert ledger.rows(f"select leaks, applicable from leak_rates where {CLAIMS} order by day") == [
        *[(1, 3)] * 3, *[(1, 7)] * 4, *[(2, 6)] * 3, *[(2, 2)] * 4, *[(0, 0)] * 2
    ]  # fmt: skip
    expected = clustered_rate([(2, 3), (4, 4)])
    index = ledger.rows("select rate, rate_low, rate_high from beast_index order by day")
    assert index[3] == pytest.approx((6 / 7, expected.low, expected.high))
    assert index[-1] == (None, None, None)
    assert ledger.rows(
        """select group_name, leaks, applicable from leak_breakdowns
        where grouped_by in ('all', 'model') order by group_name"""
    ) == [("all", 3, 9), ("model-0", 3, 5), ("model-1", 0, 4)]

    ledger.refresh(as_of=START.date() + timedelta(3))
    assert ledger.value("select applicable from index_breakdowns where grouped_by = 'all'") == 7


@pytest.mark.parametrize(("zone", "day"), [("Asia/Tokyo", 3), ("America/Denver", 2)])
def test_days_are_local(ledger, projects, zone, day):
    transcript = session(start=datetime(2026, 3, 2, 22, tzinfo=UTC))
    checked_fix(transcript)
    save(projects, transcript)
    ledger.configure(f"timezone: {zone}")
    assert ledger.refresh().value("select min(day) from beast_index") == date(2026, 3, day)
