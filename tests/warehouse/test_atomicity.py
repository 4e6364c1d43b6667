"""One writer, one publication, and readers that neither block nor are blocked."""

import os
import shutil
import stat
import subprocess
import sys
import time

import duckdb
import psutil
import pytest

import beast_ledger
from beast_ledger import LedgerError
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.defs.instance import prepare_for_ui
from beast_ledger.pipelines.warehouse import catalog, migrations, writer
from tests.support.commands import BEAST, beast, beast_process
from tests.support.transcripts import checked_fix, save, session


@pytest.fixture
def behind(ledger, projects):
    """A ledger of one turn, with a second waiting in the transcript."""
    transcript = session()
    checked_fix(transcript)
    save(projects, transcript)
    ledger.refresh()
    checked_fix(transcript)
    save(projects, transcript)
    return ledger


def turn_count(ledger):
    return ledger.value("select count(*) from turns")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_kill_9_mid_refresh_leaves_the_last_good_ledger(behind, projects):
    for seed in range(2, 5):  # Enough to start the workers.
        large = session(seed)
        large.prompt("filler " * 2_000_000)
        save(projects, large)
    before = behind.home.ledger.read_bytes()
    with subprocess.Popen([*BEAST, "refresh"]) as run:
        wait_until(lambda: any(behind.home.staging.glob("*/ledger.duckdb")))
        children = psutil.Process(run.pid).children()
        run.kill()
    assert behind.home.ledger.read_bytes() == before
    wait_until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))

    beast("refresh")
    assert turn_count(behind) == 5
    assert not behind.home.staging.exists()


def test_a_failing_middle_asset_publishes_nothing_and_shows_in_status(behind, monkeypatch):
    before = behind.home.ledger.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(catalog.table("scores"), "query", "select error('broken')")
        assert "Nothing was lost" in beast("refresh", code=1).stderr
    assert behind.home.ledger.read_bytes() == before
    assert "The refresh job failed" in beast("status").stdout

    beast("refresh")
    assert turn_count(behind) == 2
    assert "failed" not in beast("status").stdout


def log_of_a_killed_writer(ledger, folder):
    folder.mkdir()
    database = shutil.copy(ledger.home.ledger, folder)
    script = (
        "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]); c.execute('delete from turns'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, database], check=True)
    return folder / "ledger.duckdb.wal"


def test_a_stale_log_is_never_replayed(behind, tmp_path):
    log = log_of_a_killed_writer(behind, tmp_path / "killed")
    shutil.copytree(log.parent, behind.home.staging / "leftover")
    shutil.copy(log, behind.home.root)
    assert not behind.is_up_to_date()
    assert turn_count(behind.refresh()) == 2
    assert not list(behind.home.root.glob("*.wal"))


@pytest.mark.parametrize("read_only", [True, False])
def test_a_shell_that_holds_the_file_does_not_block_a_refresh(behind, read_only):
    script = f"""if True:
        import duckdb, sys
        connection = duckdb.connect(sys.argv[1], read_only={read_only})
        for _ in range(2):
            print(connection.execute("select count(*) from turns").fetchone()[0], flush=True)
            sys.stdin.readline()"""
    command = [sys.executable, "-c", script, behind.home.ledger]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:
        assert shell.stdout.readline() == "1\n"
        beast("refresh")
        assert turn_count(behind) == 2
        assert shell.communicate("\n\n")[0] == "1\n"


def test_a_notebook_sees_a_refresh_on_its_next_connect(behind):
    with beast_ledger.connect() as old:
        behind.refresh()
        with beast_ledger.connect() as new:
            assert [each.execute("select count(*) from turns").fetchone() for each in (old, new)] == [
                (1,),
                (2,),
            ]
            assert new.cursor().execute("select count(*) from turns").fetchone() == (2,)
            with pytest.raises(duckdb.Error, match="read-only"):
                new.execute("delete from turns")


def test_a_writer_does_not_block_a_reader(behind):
    with writer.staged_ledger(behind.home, None, lambda: None) as staging:
        staging.execute("delete from turns")
        assert beast_process("sql", "--csv", "select count(*) as n from turns").stdout == "n\n1\n"


def test_a_ui_run_during_a_cli_run_loses_nothing(behind, tmp_path):
    outside = session(2)
    checked_fix(outside)
    module = "beast_ledger.pipelines.definitions"
    as_the_ui_runs = [sys.executable, "-m", "dagster", "job", "execute", "-m", module, "-j", "refresh"]
    prepare_for_ui(behind.home)
    environment = os.environ | {"DAGSTER_HOME": str(behind.home.dagster)}
    with locked(behind.home.lock):
        cli = subprocess.Popen([*BEAST, "refresh", save(tmp_path / "outside", outside)])
        ui = subprocess.Popen(
            as_the_ui_runs, env=environment, cwd=tmp_path, stderr=subprocess.PIPE, text=True
        )
        assert any("STEP_START" in line for line in ui.stderr)
        assert turn_count(behind) == 1
    ui.communicate()
    assert (cli.wait(), ui.returncode) == (0, 0)
    assert turn_count(behind) == 3


@pytest.mark.parametrize("command", [["refresh"], ["report"], ["status"], ["check"], ["sql", "select 1"]])
def test_a_ledger_from_a_newer_release_is_refused_untouched(behind, command):
    with duckdb.connect(behind.home.ledger) as connection:
        connection.execute("insert into internal.migrations values (999, 'later', '9.0.0')")
    before = behind.home.ledger.read_bytes()
    assert "newer Beast Ledger (9.0.0" in beast(*command, code=1).stderr
    assert behind.home.ledger.read_bytes() == before


def test_a_corrupt_ledger_is_refused_untouched(behind):
    behind.home.ledger.write_bytes(b"not a database" * 1000)
    said = beast("refresh", code=1).stderr
    assert "has not been touched" in said and "staging" not in said
    assert behind.home.ledger.read_bytes() == b"not a database" * 1000


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_a_disk_that_takes_no_more_is_named_as_the_cause(behind):
    # With -B, as Python would cache bytecode that the limit has cut short.
    limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", sys.executable, "-B", *BEAST[1:], "refresh"]
    done = subprocess.run(limited, capture_output=True, text=True, timeout=180)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "Check the free space" in done.stderr
    assert turn_count(behind) == 1
    beast("refresh")
    assert turn_count(behind) == 2


def test_a_migration_runs_once_after_a_backup(behind, tmp_path, monkeypatch):
    before, known = behind.home.ledger.read_bytes(), migrations.available()
    later = tmp_path / "0999_notes.sql"
    later.write_text("create table internal.notes (note varchar)")
    monkeypatch.setattr(migrations, "available", lambda: [*known, later])
    assert behind.refresh().refresh().rows("from internal.notes") == []
    assert [backup.read_bytes() for backup in behind.home.backups.glob("*format*")] == [before]


def test_a_table_that_another_program_wrote_can_be_migrated_and_added_to(behind, tmp_path, monkeypatch):
    with duckdb.connect(behind.home.ledger) as connection:
        connection.execute("create table internal.notes as from range(20000)")
    known, later = migrations.available(), tmp_path / "0999_notes.sql"
    later.write_text("alter table internal.notes add column note varchar")
    monkeypatch.setattr(migrations, "available", lambda: [*known, later])
    with writer.staged_ledger(behind.home, None, lambda: None) as staging:
        staging.execute("insert into internal.notes values (0, 'new')")
        staging.publish(behind.home)
    assert behind.rows("select count(*), count(note) from internal.notes") == [(20001, 1)]


def test_a_refused_rename_is_retried_and_then_explained(behind, monkeypatch):
    refusals, replace = [PermissionError()] * 8, os.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with pytest.raises(LedgerError, match=r"ledger\.duckdb is held by another program"):
        behind.refresh()
    assert turn_count(behind) == 1
    assert turn_count(behind.refresh()) == 2


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_the_home_is_private(ledger, projects):
    transcript = session()
    checked_fix(transcript)
    save(projects, transcript)
    ledger.home.root.mkdir(mode=0o755)
    beast_process("report", umask=0o022)
    paths = [ledger.home.root, *ledger.home.root.rglob("*")]
    assert {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths} == {
        (True, 0o700),
        (False, 0o600),
    }
