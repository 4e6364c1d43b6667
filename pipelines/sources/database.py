"""Reads some tables of another program's SQLite file while it is in use, and leaves its folder as it was."""

import errno
import os
import sqlite3
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from beast_ledger.pipelines.core.json_lines import LONGEST_LINE, MalformedRowError

WAIT_SECONDS = 2.0
_HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
_PASSING = ("BUSY", "LOCKED", "CANTOPEN", "IOERR", "READONLY", "PROTOCOL", "PERM", "NOMEM", "FULL")
_WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


class ReadOnlyTables:
    """What may pass, such as a lock, is an `OSError`. Damage is a `MalformedRowError`."""

    def __init__(self, path: str, tables: Collection[str]) -> None:
        self._path, self._tables = path, tables
        self._connection: sqlite3.Connection | None = None
        self._unlocked_at: object = None  # How the files were, if no lock keeps them so.

    def rows(self, query: str, *values: object) -> list[dict[str, Any]]:
        """Each query is a transaction of its own, so the owner is never held up for long."""
        try:
            self._connection = self._connection or self._connect()
            cursor = self._connection.execute(query, values)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "_").split("_")[1] in _PASSING:
                raise OSError(errno.EBUSY, str(error)) from error
            raise MalformedRowError(f"the database cannot be read: {error}") from error
        except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage.
            raise MalformedRowError("the database cannot be read: its schema is damaged") from error
        finally:
            if self._unlocked_at and self._unlocked_at != self._state():
                raise OSError(errno.EBUSY, "it changed while it was read")

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _state(self) -> object:
        info = os.stat(self._path)
        return info.st_size, info.st_mtime_ns

    def _connect(self) -> sqlite3.Connection:
        """Even a read-only connection makes `-wal` and `-shm`. Where they are missing, nobody has it open."""
        has_log, has_index, has_journal = (
            os.path.exists(self._path + end) for end in ("-wal", "-shm", "-journal")
        )
        is_in_use = (has_log and has_index) or has_journal
        options = "" if is_in_use else f"&vfs={_WITHOUT_LOCKS}" if has_log else "&immutable=1"
        self._unlocked_at = None if is_in_use else self._state()
        address = f"{Path(self._path).absolute().as_uri()}?mode=ro{options}"
        connection = sqlite3.connect(address, WAIT_SECONDS, uri=True, isolation_level=None)
        if not is_in_use:
            connection.execute("pragma locking_mode = exclusive")  # Keeps the log's index in memory.
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_LINE)
        connection.set_authorizer(self._authorise)
        return connection

    def _authorise(self, action: int, table: str | None, *where: str | None) -> int:
        """Credentials may lie in the other tables, and a view could lead there."""
        is_allowed = action in _HARMLESS or (action == sqlite3.SQLITE_READ and table in self._tables)
        return sqlite3.SQLITE_OK if is_allowed and where[-1] is None else sqlite3.SQLITE_DENY
