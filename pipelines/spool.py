"""Rows on their way into DuckDB. Workers stream them to files, which the writer loads in bulk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO, Self

import msgspec

from beast_ledger import LedgerError
from beast_ledger.pipelines.warehouse.reader import quote

_LONGEST_ROW = 16 * 1024 * 1024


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


def spooled(folder: Path, table: str, columns: Mapping[str, str]) -> str:
    """Return a SQL relation over all that was spooled for a table, with these columns and types."""
    files = sorted(path for path in folder.iterdir() if path.name.startswith(f"{table}."))
    if not files:
        nulls = ", ".join(f'null::{kind} as "{name}"' for name, kind in columns.items())
        return f"(select {nulls} where false)"
    types = ", ".join(f"{quote(name)}: {quote(kind)}" for name, kind in columns.items())
    # DuckDB reads each name as a glob, and would take a folder such as `a=b` for a partition.
    names = ", ".join(quote("".join(f"[{c}]" if c in "*?[" else c for c in str(path))) for path in files)
    return (
        f"read_json([{names}], format = 'newline_delimited', columns = {{{types}}}, "
        f"hive_partitioning = false, maximum_object_size = {_LONGEST_ROW})"
    )
