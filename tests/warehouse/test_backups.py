"""Whoever refreshes has a backup, and a worse ledger never replaces it."""

import os
import time

import pytest

from tests.support.commands import beast
from tests.support.transcripts import checked_fix, save, session


def add_session(projects, seed):
    transcript = session(seed)
    checked_fix(transcript)
    return save(projects, transcript)


def age(path, days):
    os.utime(path, (time.time() - days * 86_400,) * 2)


@pytest.fixture
def backup(ledger, projects):
    """Of one session, whose transcript has since been deleted."""
    path = add_session(projects, 1)
    beast("report")
    path.unlink()
    (made,) = ledger.home.backups.iterdir()
    return made


def test_a_report_alone_leaves_a_backup_that_restores(ledger, backup):
    ledger.home.ledger.write_bytes(b"ruined")
    beast("restore")
    assert ledger.value("select count(*) from turns") == 1


def test_it_is_renewed_once_a_day_and_two_months_are_kept(ledger, projects, backup):
    first = backup.read_bytes()
    add_session(projects, 2)
    beast("refresh")
    assert backup.read_bytes() == first
    for days, month in enumerate(("2025-03", "2025-02"), 2):
        (older := backup.with_name(f"ledger-{month}.duckdb")).write_bytes(first)
        age(older, days)
    age(backup, 1.1)
    add_session(projects, 3)
    beast("refresh")
    assert backup.read_bytes() == ledger.home.ledger.read_bytes()
    assert sorted(path.name for path in ledger.home.backups.iterdir()) == [
        "ledger-2025-03.duckdb",
        backup.name,
    ]


def test_a_ledger_that_was_lost_and_begun_again_does_not_replace_it(ledger, projects, backup):
    ledger.home.ledger.unlink()
    age(backup, 2)
    add_session(projects, 2)
    beast("refresh")
    assert "holds sessions that the ledger has lost" in " ".join(beast("status").stdout.split())
    beast("restore")
    assert ledger.value("select count(*) from sessions") == 2
    assert "has lost" not in beast("status").stdout
