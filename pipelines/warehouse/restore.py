"""Puts the best sound copy of the archive in the place of a damaged or lost ledger."""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home, make_private_folder, replace_file
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.warehouse import catalog, migrations
from beast_ledger.pipelines.warehouse.reader import (
    OFFLINE,
    DamagedLedgerError,
    attach_read_only,
    quote,
    scalar,
)
from beast_ledger.pipelines.warehouse.writer import Staging

_TABLES = 'select format(\'"{}"."{}"\', schema_name, table_name) from duckdb_tables()'


@dataclass
class Restoration:
    was_sound: bool
    was_archive_whole: bool = False
    backup: str | None = None
    set_aside: str | None = None


def _reading(path: Path) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=OFFLINE | {"memory_limit": "512MB"})
    attach_read_only(connection, path)
    return connection


def is_sound(path: Path, relations: Iterable[str] = ()) -> bool:
    """Each block's checksum is tested as it is read. A file that is held, or newer than us, raises."""
    try:
        with _reading(path) as connection:
            migrations.applied_count(connection, path)
            for relation in relations:
                connection.execute(f"from {relation} limit 0")
            for (table,) in connection.execute(_TABLES).fetchall():
                connection.execute(f"select max(hash(columns(*))) from {table}").fetchall()
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, DamagedLedgerError):
        return False
    return True


def _latest_backup(home: Home) -> Path | None:
    for path in sorted(home.backups.glob("ledger-*.duckdb"), key=os.path.getmtime, reverse=True):
        with suppress(LedgerError):
            if is_sound(path):
                return path
    return None


def lacks(ledger: Path, backup: Path, column: str) -> bool:
    """A ledger that was lost is made anew by the next refresh: sound, but without the old sessions."""
    with _reading(ledger) as connection:
        connection.execute(f"attach {quote(backup)} as backup (type duckdb, read_only)")
        missing = f"""from backup.internal.entries anti join ledger.internal.entries using ({column})
            where kind = 'prompt'"""
        return bool(scalar(connection, f"select exists ({missing})"))


def _copy_archive(ledger: Path, staging: Staging) -> bool:
    """Tell whether it could all be read. Every other table can be built from it."""
    try:
        migrations.initialise(staging.connection)
        migrations.migrate(staging.connection, 0)
        tables = staging.execute(f"{_TABLES} where table_name != 'migrations'").fetchall()
        staging.execute(f"attach {quote(ledger)} as old (type duckdb, read_only)")
        if scalar(staging.connection, "select count(*) from old.internal.migrations") < len(
            migrations.available()
        ):
            return False
        for (table,) in tables:
            staging.execute(f"insert into {table} by name from old.{table}")
        staging.execute("delete from internal.state where key not like 'excluded%' and key != 'erasures'")
        staging.release()
    except duckdb.Error:
        return False
    finally:
        staging.abandon()
    return True


def restore_ledger(home: Home) -> Restoration:
    """The next refresh builds the tables, and adds what is missing. The file that was there is kept."""
    home.create()
    with locked(home.lock):
        backup, ledger = _latest_backup(home), home.ledger
        relations = (table.relation for table in catalog.tables().values())
        is_damaged = ledger.exists() and not is_sound(ledger, relations)
        if ledger.exists() and not is_damaged and not (backup and lacks(ledger, backup, "entry_id")):
            return Restoration(was_sound=True, was_archive_whole=True)
        staging = Staging(home.staging / os.urandom(8).hex(), None)
        make_private_folder(staging.folder)
        done = Restoration(False, is_damaged and _copy_archive(ledger, staging))
        if backup and not done.was_archive_whole:
            done.backup = str(backup)
            shutil.copyfile(backup, staging.path)
        if ledger.exists():
            make_private_folder(home.backups)
            kept = home.backups / f"damaged-{time.strftime('%Y%m%d-%H%M%S')}.duckdb"
            replace_file(ledger, kept)
            done.set_aside = str(kept)
        if done.backup or done.was_archive_whole:
            staging.path.chmod(0o600)
            replace_file(staging.path, ledger)
        return done
