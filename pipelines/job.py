"""What one refresh was asked to do, and whether there is anything to do at all."""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, __version__, sql
from beast_ledger.models.days import day_end
from beast_ledger.models.redaction import REDACTION_VERSION
from beast_ledger.pipelines.config import Config
from beast_ledger.pipelines.detectors import detector_versions
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.sources.discovery import Listing, list_sources
from beast_ledger.pipelines.sources.hook_rows import transcripts_named_in
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state, scalar

if TYPE_CHECKING:
    from beast_ledger.pipelines.judging.wish import Wish
    from beast_ledger.pipelines.reading import Reading

# Called with a stage's name, the work done and the total, which is 0 where it is not known.
Progress = Callable[[str, int, int], None]


def fingerprint(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):08x}"


def _ignore(*_: object) -> None:
    """Not a lambda, so that a job can be sent to another process."""


@dataclass
class Job:
    home: Home
    config: Config
    paths: list[Path] = field(default_factory=list)  # Empty for the home's own history.
    as_of: date | None = None
    progress: Progress = _ignore
    on_published: Callable[[], None] = _ignore
    warnings: list[str] = field(default_factory=list)
    head_start: Reading | None = None
    last_look: tuple[ReadSoFar, Listing] | None = None  # From `is_up_to_date`, if it found changes.
    judge_wish: Wish | None = None
    is_full: bool = False  # The deferred tables are wanted too.

    def today(self, connection: DuckDBPyConnection) -> date:
        return self.as_of or date.fromisoformat(scalar(connection, "select current_date::varchar"))

    def now(self) -> float:
        """With `as_of`, the end of that day."""
        return day_end(self.as_of, self.config.zone) if self.as_of else time.time()

    @property
    def is_live(self) -> bool:
        """Whether this is the user's own ledger as of now, which alone may change what hooks say."""
        return self.as_of is None and self.home.side is None

    def list_sources(self, so_far: ReadSoFar) -> Listing:
        if self.paths or self.home.side:
            return list_sources([*(self.paths or self.home.sources), self.home.journal])
        active = so_far.changed(list_sources([self.home.raw_hooks]))
        named = [path for file in active for path in transcripts_named_in(file.path)]
        return list_sources(
            [*self.home.sources, self.home.raw_hooks, self.home.journal, *named], so_far.files
        )

    def settled_mark(self, connection: DuckDBPyConnection) -> str:
        """Everything other than the transcripts that a full refresh depends on."""
        definitions = [path.read_bytes() for path in sorted(sql.FOLDER.glob("[mt]*/*.*"))]
        return fingerprint(
            __version__,
            REDACTION_VERSION,
            definitions,
            detector_versions(self.config),
            self.config.blocklist,
            self.config.exclude_projects,
            scalar(connection, "select current_setting('TimeZone')"),
            self.today(connection),
        )

    def is_up_to_date(self) -> bool:
        """Answer from file sizes and times, without starting a run."""
        self.last_look = None
        try:
            connection = open_ledger(self.home, self.config.timezone)
        except LedgerError:
            return False  # The run will mend it, or say what is wrong.
        with connection:
            state = read_state(connection)
            if state.get("settled") != self.settled_mark(connection):
                return False
            if self.is_full and not state.get("is_full"):
                return False
            so_far = ReadSoFar.of(connection)
        listing = self.list_sources(so_far)
        if so_far.changed(listing) or (self.home.side and so_far.has_lost_files(listing)):
            self.last_look = so_far, listing
            return False
        self.warnings += so_far.problems(listing)
        return True
