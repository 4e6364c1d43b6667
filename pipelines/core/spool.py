"""Rows on their way into DuckDB. Workers stream them to files, which the writer loads in bulk."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, Self

import msgspec

from beast_ledger import LedgerError

NUMBERS_PER_READ = 2**32  # Each reader numbers its own entries, so that they can be loaded in parallel.


class Spool:
    """Appends rows, as JSON lines, to one file per table. Many spools can share a folder."""

    def __init__(self, folder: Path, rank: int = 0) -> None:
        """Files are loaded in order of rank."""
        self._folder = folder
        self._name = f"{rank:020}-{os.urandom(8).hex()}"
        self._files: dict[str, BinaryIO] = {}
        self._encode = msgspec.json.Encoder().encode_lines

    def add(self, table: str, row: object) -> None:
        self.extend(table, (row,))

    def extend(self, table: str, rows: Iterable[object]) -> None:
        try:
            file = self._files.get(table)
            if file is None:
                path = self._folder / f"{table}.{self._name}.jsonl"
                file = self._files[table] = path.open("wb", buffering=256 * 1024)
            file.write(self._encode(rows))
        except OSError as error:
            # Not an OSError, which a reader would take for a fault of the transcript.
            raise LedgerError(
                f"Cannot write in {self._folder}: {error.strerror}. Free some space and run again."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for file in self._files.values():
            file.close()
