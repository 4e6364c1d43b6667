"""Writes the ledger as partitioned Parquet. `sql/export.yml` names every column that may leave it."""

import hashlib
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import yaml
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.warehouse.exclusions import open_shareable
from beast_ledger.pipelines.warehouse.reader import quote

_SHORTEST_KEY = 12
_ROUNDS = 600_000
_PLAIN_NAME = r"[\w.+\[\]-]{1,60}([@:]\d{1,8})?"  # Vertex and Bedrock end a model's name with a number.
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
    if not path.exists():
        write_private(path, os.urandom(32).hex())
    secret = decode(path.read_bytes()).strip()
    if not re.fullmatch("[0-9a-f]{64}", secret):
        raise LedgerError(
            f"{path} is damaged, so its pseudonyms could be guessed. Put a copy back, or delete it to export "
            "as a new person, and then delete your old part of the export."
        )
    return secret


def _stretched(team_key: str) -> str:
    """Whoever knows one project's name can test guesses at the key, so each guess is made slow."""
    if len(key := team_key.strip()) < _SHORTEST_KEY:
        raise LedgerError(
            f"A team key needs {_SHORTEST_KEY} characters or more, or its pseudonyms can be guessed."
        )
    return hashlib.pbkdf2_hmac("sha256", key.encode("utf-8", "replace"), b"beast-ledger", _ROUNDS).hex()


def _define_masks(connection: DuckDBPyConnection, secret: str, team_secret: str | None) -> None:
    # Paths differ between machines, so a team knows a project by its last folder.
    name = r"lower(regexp_extract(path, '([^/\\]+)[/\\]*$', 1))" if team_secret else "path"
    connection.execute(
        f"""create temp macro mask(id) as left(sha256({quote(secret)} || ':' || id), 20);
        create temp macro project_mask(path) as
        left(sha256({quote(team_secret or secret)} || '/' || {name}), 12);
        create temp macro plain(name) as
        if(regexp_full_match(name, {quote(_PLAIN_NAME)}) or name is null, name, 'other');
        set memory_limit = '512MB'; set preserve_insertion_order = false"""
    )


def _query(table: dict[str, Any], with_text: bool) -> str:
    columns = [f'{value} as "{name}"' for name, (value, *_) in table["columns"].items()]
    columns += [
        f'{value if with_text else "null::varchar"} as "{name}"'
        for name, (value, *_) in table["text"].items()
    ]
    return (
        f"select {', '.join(columns)}, strftime({table['time']} at time zone 'UTC', "
        f"'%Y-%m') as month from {table['from']}"
    )


def export_ledger(context: Context, folder: Path, team_key: str | None, with_text: bool) -> Export:
    team_secret = None if team_key is None else _stretched(team_key)
    with locked(context.home.root / "export.lock"):
        return _export(context, Path(os.path.abspath(folder.expanduser())), team_secret, with_text)


def _export(context: Context, folder: Path, team_secret: str | None, with_text: bool) -> Export:
    secret = _own_secret(context.home)
    # With no letter first, an engine could take the partition's value for a number.
    person = "p" + hashlib.sha256(f"{secret}/person".encode()).hexdigest()[:12]
    made = Export(str(folder), person, {}, 0, with_text)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for left in folder.glob(f"{_DRAFT}{person}*"):
            shutil.rmtree(left)
        with (
            tempfile.TemporaryDirectory(prefix=_DRAFT + person, dir=folder) as draft,
            open_shareable(context) as connection,
        ):
            _define_masks(connection, secret, team_secret)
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
    mode = target.parent.parent.stat().st_mode & 0o3777
    if not target.parent.exists():
        target.parent.mkdir(exist_ok=True)
        target.parent.chmod(mode)
    for path in (draft, *draft.rglob("*")):
        path.chmod(mode & (0o2755 if path.is_dir() else 0o644))
    if target.exists():
        target.rename(draft.with_name(f"{draft.name}-old"))
    draft.rename(target)
    return sum(path.stat().st_size for path in target.rglob("*.parquet"))
