"""The record of what was erased. Only hashes and dates, which keep that data from being read again."""

import hashlib
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines import journal
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.journal import JournalRow

STREAM = "erasures"
IMPORTED = ("legacy_audit", "legacy_correction", "legacy_event")  # Journal rows dated when they happened.
_AUTOHEALTH_ID_CHARS = 12


def hashed(text: str) -> str:
    """As the SQL macro of the same name."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:20]


@dataclass
class Erasures:
    ids: set[str] = field(default_factory=set)  # Hashes of sessions, and of their rows that forks copied.
    before: float = 0.0
    count: int = 0

    @classmethod
    def of(cls, home: Home) -> "Erasures":
        rows = [row for row in journal.read(home, STREAM) if row.type == "erased"]
        ids = {each for row in rows for each in row.body["ids"]}
        return cls(ids, max((row.body["before"] for row in rows), default=0.0), len(rows))

    @classmethod
    def new(cls, session_ids: set[str], copied_ids: set[str], before: float) -> "Erasures":
        short = {each[:_AUTOHEALTH_ID_CHARS] for each in session_ids}
        return cls(set(map(hashed, session_ids | short | copied_ids)), before, 1)

    def log(self, home: Home) -> None:
        journal.append(home, STREAM, journal.new_row("erased", ids=sorted(self.ids), before=self.before))

    def covers(self, session_id: object, at: object) -> bool:
        is_early = isinstance(at, int | float) and at < self.before
        return is_early or (isinstance(session_id, str) and hashed(session_id) in self.ids)

    def covers_import(self, row: JournalRow) -> bool:
        return row.type in IMPORTED and self.covers(row.session_id, row.at)

    def declare(self, connection: DuckDBPyConnection) -> None:
        """Define `is_erased(id, seconds)` for queries."""
        connection.execute(
            "create or replace temp table erased as select unnest(?::varchar[]) as hash", [sorted(self.ids)]
        )
        connection.execute(
            f"""create or replace temp macro hashed(id) as left(sha256(id), 20);
            create or replace temp macro is_erased(id, seconds) as
            seconds < {float(self.before)} or coalesce(hashed(id) in (select hash from erased), false)"""
        )
