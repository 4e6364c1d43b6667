"""Puts the latest sound backup in the place of a damaged ledger."""

import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

from beast_ledger.pipelines.home import Home, make_private_folder
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.warehouse import migrations
from beast_ledger.pipelines.warehouse.reader import OFFLINE, DamagedLedgerError, attach_read_only


@dataclass
class Restoration:
    was_sound: bool
    backup: str | None = None
    set_aside: str | None = None


def _is_sound(path: Path) -> bool:
    """Each block's checksum is tested as it is read. A file that is held, or newer than us, raises."""
    try:
        with duckdb.connect(config=OFFLINE | {"memory_limit": "512MB"}) as connection:
            attach_read_only(connection, path)
            migrations.applied_count(connection, path)
            tables = connection.execute("select schema_name, table_name from duckdb_tables()").fetchall()
            for schema, table in tables:
                connection.execute(f'select max(hash(columns(*))) from "{schema}"."{table}"').fetchall()
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, DamagedLedgerError):
        return False
    return True


def restore_backup(home: Home) -> Restoration:
    """The next refresh adds what the backup lacks. The damaged file is kept."""
    home.create()
    with locked(home.lock):
        if home.ledger.exists() and _is_sound(home.ledger):
            return Restoration(was_sound=True)
        backups = sorted(home.backups.glob("ledger-*.duckdb"), key=os.path.getmtime, reverse=True)
        backup = next(filter(_is_sound, backups), None)
        done = Restoration(False, str(backup) if backup else None)
        make_private_folder(home.backups)
        draft = home.backups / "unfinished"
        if backup:
            shutil.copy(backup, draft)
        if home.ledger.exists():
            done.set_aside = str(
                home.ledger.replace(home.backups / f"damaged-{time.strftime('%Y%m%d-%H%M%S')}.duckdb")
            )
        if backup:
            os.replace(draft, home.ledger)
        return done
