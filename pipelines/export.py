"""Writes the ledger as partitioned Parquet. `sql/export.yml` names every column that may leave it."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import yaml
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.warehouse.reader import open_ledger, quote

_SHORTEST_KEY = 12
_DRAFT = ".beast-export-"  # Engines pass over names that start with a dot.


@dataclass
class Export:
    folder: str
    person: str
    rows: dict[str, int]
    bytes: int
    has_text: bool


def export_tables() -> dict[str, Any]:
    return dict(yaml.safe_load(sql.read("export.yml")))


def _own_secret(home: Home) -> str:
    path = home.root / "export.key"
    with locked(home.root / "export.lock"):
        if not path.exists():
            write_private(path, os.urandom(32).hex())
        return path.read_text(encoding="utf-8").strip()


def _define_masks(connection: DuckDBPyConnection, secret: str, team_key: str | None) -> None:
    # Paths differ between machines, so a team knows a project by its last folder.
    name = r"lower(regexp_extract(path, '([^/\\]+)[/\\]*$', 1))" if team_key else "path"
    connection.execute(
        f"""create temp macro mask(id) as left(sha256({quote(secret)} || ':' || id), 20);
        create temp macro project_mask(path) as
        left(sha256({quote(team_key or secret)} || '/' || {name}), 12);
        create temp macro plain(name) as
        if(regexp_full_match(name, '[\\w.@+\\[\\]-]{{1,60}}') or name is null, name, 'other');
        set memory_limit = '512MB'; set preserve_insertion_order = false"""
    )


def _query(table: dict[str, Any], with_text: bool) -> str:
    columns = [f'{value} as "{name}"' for name, (value, _) in table["columns"].items()]
    columns += [
        f'{value if with_text else "null::varchar"} as "{name}"' for name, (value, _) in table["text"].items()
    ]
    return (
        f"select {', '.join(columns)}, strftime({table['time']} at time zone 'UTC', "
        f"'%Y-%m') as month from {table['from']}"
    )


def export_ledger(job: Job, folder: Path, team_key: str | None, with_text: bool) -> Export:
    if team_key is not None and len(team_key) < _SHORTEST_KEY:
        raise LedgerError(
            f"A team key needs {_SHORTEST_KEY} characters or more, or its pseudonyms can be guessed."
        )
    secret, folder = _own_secret(job.home), Path(os.path.abspath(folder.expanduser()))
    person = hashlib.sha256(f"{secret}/person".encode()).hexdigest()[:12]
    made = Export(str(folder), person, {}, 0, with_text)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for left in folder.glob(f"{_DRAFT}{person}*"):
            shutil.rmtree(left)
        with (
            tempfile.TemporaryDirectory(prefix=_DRAFT + person, dir=folder) as draft,
            open_ledger(job.home) as connection,
        ):
            _define_masks(connection, secret, team_key)
            for name, table in export_tables().items():
                ((made.rows[name],),) = connection.execute(
                    f"""copy ({_query(table, with_text)}) to {quote(Path(draft, name))}
                    (format parquet, compression zstd, partition_by (month), filename_pattern 'part_{{i}}')"""
                ).fetchall()
            for name in made.rows:
                made.bytes += _move_in(Path(draft, name), folder / name / f"person={person}")
    except (OSError, duckdb.IOException) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise LedgerError(
            f"Cannot write the export in {folder}: {reason}. Choose a folder that you can write."
        ) from None
    return made


def _move_in(draft: Path, target: Path) -> int:
    """Our files are private, but these take the permissions of the team's folder. Returns their size."""
    draft.mkdir(exist_ok=True)
    mode = target.parent.parent.stat().st_mode & 0o2777
    if not target.parent.exists():
        target.parent.mkdir(exist_ok=True)
        target.parent.chmod(mode)
    for path in (draft, *draft.rglob("*")):
        path.chmod(mode & (0o2755 if path.is_dir() else 0o644))
    if target.exists():
        target.rename(draft.with_name(f"{draft.name}-old"))
    draft.rename(target)
    return sum(path.stat().st_size for path in target.rglob("*.parquet"))
