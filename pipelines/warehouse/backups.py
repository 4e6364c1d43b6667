"""Copies of the ledger, which is the only record once an agent has deleted its transcripts."""

import os
import shutil
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

import duckdb

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.failures import RESTORE, recording_failure
from beast_ledger.pipelines.core.home import Home, make_private_folder, replace_file
from beast_ledger.pipelines.warehouse.reader import DamagedLedgerError
from beast_ledger.pipelines.warehouse.restore import is_sound, lacks

_RENEWED_AFTER_SECONDS = 86_400
_MONTHS_KEPT = 2


def _backups(home: Home) -> list[Path]:
    return sorted(home.backups.glob("ledger-2*.duckdb"), key=os.path.getmtime)


def renew_backup(home: Home) -> None:
    """A failure shows in `beast status`, and does not undo the refresh."""
    if all(time.time() - path.stat().st_mtime > _RENEWED_AFTER_SECONDS for path in _backups(home)):
        with suppress(LedgerError, OSError, duckdb.Error), recording_failure(home, "backup"):
            back_up_ledger(home)


def back_up_ledger(home: Home) -> Path:
    """A published ledger never changes, so a plain copy is whole. A worse one must not replace a backup."""
    make_private_folder(home.backups)
    draft, backup = home.backups / "unfinished", home.backups / f"ledger-{date.today():%Y-%m}.duckdb"
    try:
        shutil.copy(home.ledger, draft)
        if earlier := _backups(home):
            _refuse_if_worse(home, draft, earlier[-1])
        replace_file(draft, backup)
    finally:
        draft.unlink(missing_ok=True)
    for old in _backups(home)[:-_MONTHS_KEPT]:
        old.unlink()
    return backup


def _refuse_if_worse(home: Home, draft: Path, latest: Path) -> None:
    if not is_sound(draft):
        raise DamagedLedgerError(f"{home.ledger} is damaged, so it was not backed up. {RESTORE}")
    with suppress(duckdb.Error):  # A backup that cannot be read is worth replacing.
        if lacks(draft, latest, "session_id"):
            raise LedgerError(
                f"{latest} holds sessions that the ledger has lost, so it was not replaced. "
                "Run `beast restore` to get them back, or delete the backups to give them up."
            )
