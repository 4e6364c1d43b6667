"""Looking, at the past or in a home that cannot be written, changes nothing."""

import os
from pathlib import Path

import pytest

from tests.support.commands import beast, beast_json
from tests.support.transcripts import checked_fix, save, session, unchecked_fix


@pytest.fixture
def transcript(projects):
    made = session()
    unchecked_fix(made)
    save(projects, made)
    return made


@pytest.mark.parametrize("day", ["2020-01-01", "2026-03-05"])
def test_the_past_changes_neither_the_ledger_nor_the_latest_pages(ledger, transcript, day):
    beast("report")
    beast("digest")
    home = ledger.home
    kept = [home.ledger, home.snapshot, home.digests / "LATEST.md", *home.reports.iterdir()]
    before = [path.read_bytes() for path in kept]
    for command in (["digest"], ["evolve"], ["changes"], ["blocklist", "list"], ["blocklist", "run"]):
        beast(*command, "--as-of", day)
    page = Path(beast_json("report", "--as-of", day)["page"])
    assert page.parent.name == f"as-of-{day}" and page.with_name("evidence.html").exists()
    assert [path.name for path, was in zip(kept, before, strict=True) if path.read_bytes() != was] == []
    assert ledger.is_up_to_date()


def test_only_refresh_rewinds_the_tables(ledger, transcript):
    beast("refresh", "--as-of", "2026-03-05")
    assert str(ledger.value("select max(day) from leak_rates")) == "2026-03-05"


@pytest.mark.parametrize("command", [["changes"], ["replay", "last", "--text"], ["flags"], ["calibration"]])
def test_a_read_only_home_shows_the_ledger_as_it_is(ledger, projects, transcript, monkeypatch, command):
    ledger.refresh()
    checked_fix(transcript)
    save(projects, transcript)
    before = {path: path.stat().st_mtime_ns for path in ledger.home.root.rglob("*")}
    access = os.access  # Root can write anything, so chmod won't do.
    monkeypatch.setattr(
        os, "access", lambda path, mode, **more: mode != os.W_OK and access(path, mode, **more)
    )
    assert "is read-only" in beast(*command).stderr
    assert "is read-only" in beast("refresh", code=1).stderr
    assert {path: path.stat().st_mtime_ns for path in ledger.home.root.rglob("*")} == before
