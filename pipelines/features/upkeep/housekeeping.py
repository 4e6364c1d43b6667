"""Keeps the home's size bounded."""

import os
import time
from pathlib import Path

from beast_ledger.hooks import files
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.sources.discovery import list_sources
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.warehouse.reader import open_ledger

_MARKER_DAYS = 45  # Longer than a month, and than the client keeps a session that could be resumed.
_BACKUPS_KEPT = {"ledger-format-*.duckdb": 1, "stray-*.wal": 2, "claude-*.json": 20}


def _is_older(path: Path, days: float) -> bool:
    return time.time() - path.stat().st_mtime > days * 86_400


def prune_files(context: Context) -> int:
    """Delete old raw files that are wholly archived, old markers and old backups. Returns how many."""
    home = context.home
    with open_ledger(home) as connection:
        so_far = ReadSoFar.of(connection)
    raw = list_sources([home.raw_hooks])
    unread = set(so_far.changed(raw))
    archived = [
        Path(file.path) for file in raw.files if file not in unread and not so_far.files[file.name].problem
    ]
    old = [path for path in archived if _is_older(path, context.config.background.keep_raw_days)]
    old += [path for path in home.markers.glob("*") if _is_older(path, _MARKER_DAYS)]
    old += [path for path in [home.root / files.FAULTS] if path.exists() and _is_older(path, 1)]
    for pattern, kept in _BACKUPS_KEPT.items():
        old += sorted(home.backups.glob(pattern), key=os.path.getmtime)[:-kept]
    for path in old:
        path.unlink(missing_ok=True)
    return len(old)
