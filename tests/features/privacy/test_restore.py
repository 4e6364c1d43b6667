"""`beast restore`."""

import duckdb
import pytest

from beast_ledger.pipelines.warehouse.backups import back_up_ledger
from beast_ledger.pipelines.warehouse.reader import DamagedLedgerError
from beast_ledger.pipelines.warehouse.restore import restore_ledger
from tests.support.commands import beast, beast_json
from tests.support.transcripts import checked_fix, save, session


@pytest.fixture
def backup(ledger, projects):
    """It alone holds the first session. The second came after it."""
    first, second = session(1), session(2)
    checked_fix(first)
    checked_fix(second)
    deleted = save(projects, first)
    made = back_up_ledger(ledger.refresh().home)
    deleted.unlink()
    save(projects, second)
    return made


def test_a_backup_and_the_raw_data_give_the_ledger_back(hooks, ledger, backup):
    hooks.prompt()
    whole, path = ledger.refresh().contents(), ledger.home.ledger
    assert beast_json("restore")["was_sound"]
    data = path.read_bytes()
    backup.with_name("ledger-2999-01.duckdb").write_bytes(
        data[:20_000].ljust(len(data) // 2) + data[len(data) // 2 :]
    )
    path.write_bytes(b"not a ledger")
    assert "beast restore" in beast("status", code=1).stderr
    assert beast_json("restore")["backup"] == str(backup)
    assert ledger.contents() == whole
    assert len(list(ledger.home.backups.glob("damaged-*"))) == 1


def test_a_whole_archive_needs_no_backup_and_a_ledger_made_anew_does(ledger, backup):
    home = ledger.home
    with duckdb.connect(home.ledger) as connection:
        connection.execute("drop table turns")
    assert beast_json("restore") | {"set_aside": None} == {
        "was_sound": False,
        "was_archive_whole": True,
        "backup": None,
        "set_aside": None,
    }
    assert ledger.value("select count(*) from turns") == 2
    home.ledger.unlink()
    assert ledger.refresh().value("select count(*) from sessions") == 1
    assert restore_ledger(home).backup == str(backup)
    assert home.ledger.read_bytes() == backup.read_bytes()


def test_damage_that_opening_misses_is_named_and_never_replaces_a_backup(ledger, backup):
    ((block, size),) = ledger.rows(
        """select max(block_id), (select max(block_size) from pragma_database_size())
        from pragma_storage_info('internal.entries') where column_name = 'result'"""
    )
    sound, data = backup.read_bytes(), bytearray(ledger.home.ledger.read_bytes())
    data[3 * 4096 + block * size + 100] ^= 0xFF  # Blocks follow three headers.
    ledger.home.ledger.write_bytes(data)
    assert "beast restore" in beast("sql", "select result from tool_calls", code=1).stderr
    with pytest.raises(DamagedLedgerError, match="not backed up"):
        back_up_ledger(ledger.home)
    assert [path.read_bytes() for path in ledger.home.backups.iterdir()] == [sound]
