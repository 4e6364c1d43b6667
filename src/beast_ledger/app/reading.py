"""The app's view of the ledger: one read-only connection, opened again whenever a refresh has published."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.browse.lists import LISTS, among, literal, need
from beast_ledger.pipelines.features.flags import marks
from beast_ledger.pipelines.warehouse.reader import open_ledger, quote, records, scalar

_MEMORY_MB = 320
_CAN_HOLD_FILE = sys.platform != "win32"  # There, an open file cannot be replaced.


class Reading:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._lock = RLock()
        self._connection: DuckDBPyConnection | None = None
        self._stamp: tuple[int, int] | None = None
        self._marked: dict[str, dict[str, Any]] = {}  # A dismissal can take a flag out of the ledger's list.

    def stamp(self) -> tuple[int, int] | None:
        try:
            status = self.context.home.ledger.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def open(self) -> DuckDBPyConnection:
        """A connection of the caller's own, for work that pages should not wait for."""
        connection = open_ledger(self.context.home, self.context.config.timezone)
        try:
            # Or each connection would keep every block that it has read, for as long as the app runs.
            spill = self.context.home.root / f"spill-{os.urandom(8).hex()}"
            connection.execute(f"set memory_limit = '{_MEMORY_MB}MB'; set temp_directory = {quote(spill)}")
            need(connection, "flag_list")
            self._overlay(connection, marks.verdicts(self.context.home))
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def connection(self) -> Iterator[DuckDBPyConnection]:
        with self._lock:
            if self._stamp != (stamp := self.stamp()) or self._connection is None:
                self.close()
                self._connection, self._stamp = self.open(), stamp
            try:
                yield self._connection
            finally:
                if not _CAN_HOLD_FILE:
                    self.close()

    def warm(self) -> None:
        """One list at a time, so that a page can come between."""
        for name in LISTS if _CAN_HOLD_FILE else ():
            with self.connection() as connection:
                need(connection, name)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def news(self) -> str:
        """Changes with the turns, and not with the user's own marks."""
        with self.connection() as connection:
            return str(
                scalar(connection, "select count(*) || '-' || coalesce(sum(output_tokens), 0) from turns")
            )

    def mark(self, flag_id: str, verdict: str | None) -> dict[str, Any]:
        """Only the journal is written. Pages show the mark at once, and the next refresh takes it in."""
        with self.connection() as connection:
            found = records(connection, f"from flag_list where flag_id = {literal(flag_id)}")
            if not (flag := found[0] if found else self._marked.get(flag_id) if verdict is None else None):
                raise LedgerError("That flag is no longer in the ledger. Reload the page.")
            marks.record_marks(self.context.home, [flag], verdict)
            self._marked[flag_id] = flag
            self._overlay(connection, {flag_id: verdict})
        return flag

    @staticmethod
    def _overlay(connection: DuckDBPyConnection, verdicts: dict[str, str | None]) -> None:
        ids = defaultdict(list)
        for flag_id, verdict in verdicts.items():
            ids[literal(verdict) if verdict in ("confirmed", "dismissed") else "null"].append(flag_id)
        for value, own in ids.items():
            connection.execute(f"update flag_list set verdict = {value} where flag_id {among(own)}")
