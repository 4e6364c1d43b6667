"""Reads spooled rows into DuckDB, in bulk."""

from collections.abc import Mapping
from pathlib import Path

from beast_ledger.pipelines.warehouse.reader import quote

_LONGEST_ROW = 16 * 1024 * 1024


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
