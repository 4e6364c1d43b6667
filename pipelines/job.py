"""What one refresh was asked to do, and whether there is anything to do at all."""

import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, __version__, sql
from beast_ledger.pipelines.config import Config
from beast_ledger.pipelines.detectors import detector_versions
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.sources.claude_code import READER_VERSION
from beast_ledger.pipelines.sources.discovery import (
    Listing,
    SourceFile,
    default_transcript_folder,
    list_sources,
)
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state, scalar

# Called with a stage's name, the work done and the total, which is 0 where it is not known.
Progress = Callable[[str, int, int], None]


def fingerprint(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):08x}"


@dataclass
class Job:
    home: Home
    config: Config
    paths: list[Path] = field(default_factory=list)  # Empty for the home's own history.
    as_of: date | None = None
    progress: Progress = lambda stage, done, total: None
    warnings: list[str] = field(default_factory=list)

    def today(self, connection: DuckDBPyConnection) -> date:
        return self.as_of or date.fromisoformat(scalar(connection, "select current_date::varchar"))

    def list_sources(self, connection: DuckDBPyConnection) -> Listing:
        if self.paths:
            return list_sources(self.paths)
        if side := self.home.side:
            return list_sources(side.paths)
        known = connection.execute("select path from internal.source_files").fetchall()
        return list_sources([default_transcript_folder()], (path for (path,) in known))

    def settled_mark(self, connection: DuckDBPyConnection) -> str:
        """Everything other than the transcripts that a full refresh depends on."""
        definitions = [path.read_bytes() for path in sorted(sql.FOLDER.glob("[mt]*/*.*"))]
        return fingerprint(
            __version__,
            definitions,
            detector_versions(self.config),
            msgspec.json.encode(self.config),
            scalar(connection, "select current_setting('TimeZone')"),
            self.today(connection),
        )

    def is_up_to_date(self) -> bool:
        """Answer from file sizes and times, without starting a run."""
        try:
            connection = open_ledger(self.home, self.config.timezone)
        except LedgerError:
            return False  # The run will mend it, or say what is wrong.
        with connection:
            if read_state(connection).get("settled") != self.settled_mark(connection):
                return False
            listing = self.list_sources(connection)
            if changed_files(connection, listing.files):
                return False
            self.warnings += source_problems(connection, listing)
            return True


def changed_files(connection: DuckDBPyConnection, files: list[SourceFile]) -> list[SourceFile]:
    """The files that are new, have changed, or can be read now and could not before."""
    rows = connection.execute(
        f"select path, stamp, problem from internal.source_files where reader_version = {READER_VERSION}"
    ).fetchall()
    stamps = {path: stamp for path, stamp, _ in rows}
    unread = {path for path, _, problem in rows if problem}
    return [
        file
        for file in files
        if stamps.get(file.name) != file.stamp or (file.name in unread and os.access(file.path, os.R_OK))
    ]


def source_problems(connection: DuckDBPyConnection, listing: Listing) -> list[str]:
    present = {file.name for file in listing.files}
    unread = connection.execute("select path, problem from internal.source_files where problem is not null")
    problems = [f"{path} cannot be read: {why}" for path, why in unread.fetchall() if path in present]
    return [f"{problem}. It was skipped; check its permissions." for problem in listing.problems + problems]
