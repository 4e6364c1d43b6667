"""OpenCode's database: in use, growing, locked, damaged or hostile."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.sources import database as databases
from beast_ledger.pipelines.sources.database import ReadOnlyTables
from beast_ledger.pipelines.sources.discovery import list_sources
from beast_ledger.pipelines.sources.read_file import ReadTask, read_files
from tests.sources.agents.scenes import DATABASE, restore
from tests.support.ledger import Ledger

CREDENTIAL = "not-for-the-ledger"
TABLES = ("entries", "rejected_lines", "row_counts", "source_files")


@pytest.fixture
def path(tmp_path):
    restore("opencode", tmp_path / "home")
    with closing(connect(tmp_path / "home" / DATABASE)) as owner:
        owner.executescript(
            f"create table credential (value); insert into credential values ('{CREDENTIAL}')"
        )
    return tmp_path / "home" / DATABASE


def connect(path):
    return sqlite3.connect(path, isolation_level=None)


@pytest.fixture
def read(path, tmp_path_factory):
    """What one reading of the file spools, without the cost of a ledger."""

    def read(cursor=None):
        folder = tmp_path_factory.mktemp("spool")
        read_files([ReadTask(1, *list_sources([path.parent]).files, cursor)], folder)
        texts = {name: "".join(each.read_text() for each in folder.glob(f"{name}.*")) for name in TABLES}
        assert CREDENTIAL not in str(texts)
        return SimpleNamespace(
            **{name: list(map(json.loads, text.splitlines())) for name, text in texts.items()}
        )

    return read


def prompts(found):
    return {entry["text"] for entry in found.entries if entry["kind"] == "prompt"}


def reword(owner):
    owner.execute(
        """update part set data = replace(data, 'Patched.', 'Reworded.'), time_updated = 9e12
        where data like '%Patched.%' """
    )


@pytest.mark.parametrize("state", ["closed", "crashed", "in use"])
def test_nothing_is_made_or_changed_beside_it(path, read, state, tmp_path):
    def files():
        return {each.name: each.name.endswith("-shm") or each.read_bytes() for each in path.parent.iterdir()}

    with closing(connect(path)) as owner:
        reword(owner)
        shutil.copytree(path.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
        if state == "in use":
            owner.executescript("begin; delete from part")
        else:
            owner.close()
        if state == "crashed":
            shutil.copytree(tmp_path / "copy", path.parent, dirs_exist_ok=True)
        before = files()
        assert "Reworded." in {entry.get("text") for entry in read().entries}
        assert files() == before


def test_only_changed_sessions_are_read_again(path, read):
    first = read()
    assert read(first.source_files[0]["cursor"]).entries == []
    with closing(connect(path)) as owner:
        reword(owner)
        second = read(first.source_files[0]["cursor"])
    assert len({entry["session_id"] for entry in second.entries}) == 1
    assert sorted(map(str, second.row_counts)) == sorted(map(str, first.row_counts))


def test_a_database_in_use_gives_the_same_ledger_in_steps(path, ledger, tmp_path):
    with closing(connect(path)) as owner:
        (cut,) = owner.execute("select min(time_created) from part where data like '%echo seen%'").fetchone()
        for table in ("session", "message", "part"):
            owner.execute(
                f"create temp table later_{table} as select * from {table} where time_created >= {cut}"
            )
            owner.execute(f"delete from {table} where time_created >= {cut}")
        assert ledger.refresh().value("select count(*) from turns") == 2
        assert ledger.is_up_to_date()
        for table in ("session", "message", "part"):
            owner.execute(f"insert into {table} select * from later_{table}")
        assert not ledger.is_up_to_date()  # Only the log has changed.
        ledger.refresh()
        reword(owner)  # The fork is read again, and its original is not.
        whole = ledger.refresh().contents()
        assert whole == Ledger(tmp_path / "fresh").refresh().contents()
        owner.executescript("delete from part; delete from message; delete from session")
    assert ledger.refresh().contents() == whole


def test_a_locked_database_is_noted_and_read_later(path, ledger, monkeypatch):
    monkeypatch.setattr(databases, "WAIT_SECONDS", 0)
    with closing(connect(path)) as owner:
        owner.executescript("pragma journal_mode = delete; begin exclusive; delete from credential")
        (warning,) = refresh(ledger.context()).warnings
    assert (
        warning == f"{path} cannot be read: database is locked. It was skipped; the next refresh tries again."
    )
    assert refresh(ledger.context()).warnings == []
    assert ledger.value("select count(*) from turns") == 8


def test_a_change_that_no_lock_kept_out_is_noticed(path):
    with closing(ReadOnlyTables(str(path), ["session"])) as tables:
        tables.rows("select id from session")
        os.utime(path, ns=(0, 0))
        with pytest.raises(OSError, match="changed while"):
            tables.rows("select id from session")


def test_no_other_table_can_be_read_even_through_a_view(path, read):
    with closing(ReadOnlyTables(str(path), ["session"])) as tables, pytest.raises(MalformedRowError):
        tables.rows("select value from credential")
    with closing(connect(path)) as owner:
        owner.executescript("drop table session; create view session as select value as id from credential")
    found = read()
    assert (found.entries, len(found.rejected_lines)) == ([], 1)


def test_a_damaged_row_costs_only_its_turn(path, read):
    with closing(connect(path)) as owner:
        owner.execute("update part set data = substr(data, 1, 30) where data like '%Understood.%'")
    found = read()
    (rejected,) = found.rejected_lines
    assert rejected["reason"].startswith("a part cannot be read")
    assert [entry["label"] for entry in found.entries if entry["entry_id"].endswith("#gap")] == ["gap"]
    assert read(found.source_files[0]["cursor"]).rejected_lines == [rejected]


@pytest.mark.parametrize("start", [0, 100, 4096 * 2, 4096 * 14, -4096 * 3])
def test_damaged_pages_are_reported_and_a_mended_file_is_read(path, read, start):
    whole, data = read(), path.read_bytes()
    path.write_bytes(data[:start] + b"\xff" * 4096 + data[start + 4096 :])
    damaged = read()
    assert damaged.source_files[0]["problem"] is None
    assert damaged.rejected_lines or len(damaged.entries) == len(whole.entries)
    path.write_bytes(data)
    mended = read(damaged.source_files[0]["cursor"])
    assert (prompts(damaged) | prompts(mended), mended.rejected_lines) == (prompts(whole), [])
