"""What a ledger has read of each file, and so which files hold something new."""

from __future__ import annotations

import errno
import os
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.hooks.exclusion import hashed
from beast_ledger.pipelines.sources.discovery import Listing, SourceFile
from beast_ledger.pipelines.sources.entry import READER_VERSION

_FORBIDDEN = (os.strerror(errno.EACCES), os.strerror(errno.EPERM))


class KnownFile(NamedTuple):
    source_id: int
    size: int
    stamp: str
    reader_version: int
    cursor: str | None
    problem: str | None


class ReadSoFar(NamedTuple):
    files: dict[str, KnownFile]
    last_entry_no: int

    @classmethod
    def of(cls, connection: DuckDBPyConnection | None, condition: str = "true") -> ReadSoFar:
        if connection is None:
            return cls({}, 0)
        rows = connection.execute(
            f"""select path, source_id, size_bytes, stamp, reader_version, cursor, problem
            from internal.source_files where {condition}"""
        ).fetchall()
        ((last,),) = connection.execute("select coalesce(max(entry_no), 0) from internal.entries").fetchall()
        return cls({row[0]: KnownFile(*row[1:]) for row in rows}, last)

    def known(self, file: SourceFile) -> KnownFile | None:
        """A file that is erased or excluded is known only by a hash of its name."""
        return self.files.get(file.name) or self.files.get(f"hidden:{hashed(file.name)}")

    def changed(self, listing: Listing) -> list[SourceFile]:
        """The files that are new, have changed, or can be read now and could not before."""
        return [
            file
            for file in listing.files
            if (known := self.known(file)) is None
            or (known.stamp, known.reader_version) != (file.stamp, READER_VERSION)
            or (known.problem and os.access(file.path, os.R_OK))
        ]

    def has_lost_files(self, listing: Listing) -> bool:
        return len(self.files) > sum(self.known(file) is not None for file in listing.files)

    def problems(self, listing: Listing) -> list[str]:
        has_any = any(known.problem for known in self.files.values())
        unread = [
            f"{file.name} cannot be read: {known.problem}. It was skipped; "
            + ("check its permissions." if known.problem in _FORBIDDEN else "the next refresh tries again.")
            for file in listing.files
            if has_any and (known := self.known(file)) and known.problem
        ]
        return [f"{problem}. It was skipped; check its permissions." for problem in listing.problems] + unread
