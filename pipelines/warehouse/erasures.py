"""The record of what was erased. Only hashes and dates, which keep that data from being read again."""

from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from beast_ledger.hooks.exclusion import hashed
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.warehouse.reader import quote, read_state

STREAM = "erasures"
IMPORTED = ("legacy_audit", "legacy_correction", "legacy_event")  # Journal rows dated when they happened.
AUTOHEALTH_ID_CHARS = 12  # Its trace names a session by so many.


def _rows(home: Home) -> list[JournalRow]:
    return [row for row in journal.read(home, STREAM) if row.type == "erased"]


@dataclass
class Erasures:
    ids: set[str] = field(default_factory=set)  # Hashes of sessions, of their turns, and of copied rows.
    before: float = 0.0
    mark: str = ""  # Differs for each state of the record, and is empty where nothing was erased.

    @classmethod
    def of(cls, home: Home) -> "Erasures":
        """A side home may hold other people's files, so it takes the user's ids but not their dates."""
        own = _rows(home)
        rows = own + (_rows(home.main) if home.side and not home.is_synthetic else [])
        return cls(
            {each for row in rows for each in row.body.get("ids", ())},
            max((row.body.get("before", 0.0) for row in own), default=0.0),
            hashed(" ".join(row.id for row in rows)) if rows else "",
        )

    @classmethod
    def new(cls, session_ids: set[str], entry_ids: set[str], before: float) -> "Erasures":
        short = {each[:AUTOHEALTH_ID_CHARS] for each in session_ids}
        return cls(set(map(hashed, session_ids | short | entry_ids)), before)

    def log(self, home: Home) -> None:
        journal.append(home, STREAM, journal.new_row("erased", ids=sorted(self.ids), before=self.before))

    def is_applied(self, ledger: DuckDBPyConnection) -> bool:
        return self.mark in ("", read_state(ledger).get("erasures"))

    def covers(self, session_id: object, at: object) -> bool:
        is_early = isinstance(at, int | float) and at < self.before
        return is_early or (isinstance(session_id, str) and hashed(session_id) in self.ids)

    def covers_import(self, row: JournalRow) -> bool:
        return row.type in IMPORTED and self.covers(row.session_id, row.at)

    def declare(self, connection: DuckDBPyConnection) -> None:
        """Define `is_erased` and `is_erased_entry` for queries. A turn goes whole, wherever it is copied."""
        connection.execute(
            f"""create or replace temp table erased as
            select unnest(string_split({quote(" ".join(self.ids))}, ' ')) as hash;
            create or replace temp macro hashed(id) as left(sha256(id), 20);
            create or replace temp macro is_listed(id) as coalesce(hashed(id) in (from erased), false);
            create or replace temp macro is_erased(id, seconds) as
            seconds < {float(self.before)} or is_listed(id);
            create or replace temp macro is_erased_entry(session, entry, opener, seconds) as
            is_erased(session, seconds) or is_listed(split_part(entry, '#', 1)) or is_listed(opener)"""
        )
