"""`beast restore`."""

import pytest

from beast_ledger.pipelines.housekeeping import back_up_ledger
from tests.support.commands import beast, beast_json
from tests.support.transcripts import checked_fix, save, session


def scribbled(data):
    return data[: len(data) // 8] + bytes(len(data) // 4) + data[len(data) // 8 + len(data) // 4 :]


@pytest.mark.parametrize("damage", [scribbled, lambda data: b"not a ledger"], ids=["blocks", "header"])
def test_a_backup_and_the_raw_data_give_the_ledger_back(hooks, ledger, projects, damage):
    first, second = session(1), session(2)
    checked_fix(first)
    checked_fix(second)
    deleted = save(projects, first)
    backup = back_up_ledger(ledger.refresh().home)
    deleted.unlink()
    save(projects, second)
    hooks.prompt()
    whole = ledger.refresh().contents()
    assert beast_json("restore")["was_sound"]
    ledger.home.ledger.write_bytes(damage(ledger.home.ledger.read_bytes()))
    backup.with_name("ledger-2999-01.duckdb").write_bytes(b"newer, but no better")
    if damage is not scribbled:
        assert "beast restore" in beast("status", code=1).stderr
    assert beast_json("restore")["backup"] == str(backup)
    assert ledger.contents() == whole
    assert len(list(ledger.home.backups.glob("damaged-*"))) == 1
