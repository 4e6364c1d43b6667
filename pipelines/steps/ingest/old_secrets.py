"""Takes out of the whole home what an earlier release stored, and this one would have redacted."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import duckdb

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.models.text import cpython
from beast_ledger.models.text.clipping import digest, input_digest
from beast_ledger.models.text.redaction import REDACTION_VERSION, redact, use_scanner
from beast_ledger.pipelines.core.home import Home, replace_file, write_private
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.core.spool import Spool
from beast_ledger.pipelines.sources.scanner import clue_scanner
from beast_ledger.pipelines.steps.ingest.rewrite import start_anew
from beast_ledger.pipelines.steps.ingest.stored_files import delete_renderings, journal_locked, replace_start
from beast_ledger.pipelines.warehouse import migrations
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.reader import read_state, scalar
from beast_ledger.pipelines.warehouse.writer import Staging

_TEXT_COLUMNS = {
    "internal.entries": ("text", "input", "result", "digest"),
    "internal.hook_rows": ("text", "calls", "said"),
    "internal.journal": ("body",),
    "main.score_observations": ("evidence", "quote"),
}
_JSON_COLUMNS = ("input", "body")
_ROWS_HELD = 500


def redact_what_is_stored(home: Home, staging: Staging) -> bool:
    """Once for each version of the rules. Tells whether any raw file changed.

    The ledger records it, and is published last, so a run that is cut short is finished by the next.
    """
    if _is_current(staging):
        return False
    use_scanner(clue_scanner())
    had_secrets = _redact_archive(staging)
    for backup in sorted(home.backups.glob("*.duckdb"), reverse=True):  # Damaged ones last.
        had_secrets |= _redact_copy(backup, staging.new_folder(backup.name), had_secrets)
    has_changed = _redact_raw_files(home)
    if had_secrets or has_changed:
        _redact_outputs(home)
    for side in map(Home, home.root.glob("side/*/")):
        with locked(side.lock):
            _redact_raw_files(side)
            if side.ledger.exists() and _redact_copy(side.ledger, staging.new_folder(side.root.name), False):
                _redact_outputs(side)
    return has_changed


def _is_current(ledger: Staging) -> bool:
    return read_state(ledger.connection).get("redaction") == str(REDACTION_VERSION)


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _redacted(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each) for each in value]
    return redact(value) if isinstance(value, str) else value


def _redacted_json(text: str) -> str:
    """A mask in the JSON itself could take a quote or a bracket with it."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return redact(text)
    return text if (clean := _redacted(value)) == value else cpython.dumps(clean).decode()


def _redacted_row(row: dict[str, Any]) -> dict[str, Any]:
    clean = {
        name: _redacted_json(value) if value and name in _JSON_COLUMNS else _redacted(value)
        for name, value in row.items()
    }
    if row.get("digest") and clean != row:  # It would confirm a guess at a short password.
        arguments = json.loads(clean["input"] or "null")
        clean["digest"] = input_digest(arguments) if arguments else digest(clean["result"] or "")
    return clean


def _redact_archive(staging: Staging) -> bool:
    """Copy the archive to a new file, leaving the other tables to be built. True if it held a secret."""
    staging.set_state({"redaction": str(REDACTION_VERSION)})
    if not scalar(staging.connection, f"select {' or '.join(f'exists (from {t})' for t in _TEXT_COLUMNS)}"):
        return False
    start_anew(staging)
    folder = staging.new_folder("redacted")
    with Spool(folder) as spool:
        for table, columns in _TEXT_COLUMNS.items():
            result = staging.execute(f"select rowid, {', '.join(columns)} from old.{table}")
            while batch := result.fetchmany(_ROWS_HELD):
                for number, *values in batch:
                    row = dict(zip(columns, values, strict=True))
                    if (clean := _redacted_row(row)) != row:
                        spool.add(table, clean | {"number": number})
    tables = """select schema_name || '.' || table_name from duckdb_tables()
        where database_name = 'ledger' and table_name not in ('migrations', 'pending')"""
    for (table,) in staging.execute(tables).fetchall():
        staging.execute(f"insert into {table} by name {_with_changes(staging, table, folder)}")
    staging.execute(
        "delete from internal.state where key = 'settled' or key like 'shape:%' or key like 'method:%'"
    )
    staging.execute("detach old")
    return any(folder.iterdir())


def _with_changes(staging: Staging, table: str, folder: Path) -> str:
    if table not in _TEXT_COLUMNS:
        return f"from old.{table}"
    described = staging.execute(f"describe {table}").fetchall()
    types = {name: kind for name, kind, *_ in described if name in _TEXT_COLUMNS[table]}
    replaced = ", ".join(f"coalesce(changes.{name}, kept.{name}) as {name}" for name in types)
    return f"""select kept.* replace ({replaced}) from old.{table} as kept
        left join {spooled(folder, table, types | {"number": "bigint"})} as changes
        on changes.number = kept.rowid order by kept.rowid"""


def _redact_copy(path: Path, scratch: Path, is_suspect: bool) -> bool:
    """A backup may hold sessions that the ledger has lost, so a new one cannot take its place."""
    copy, info = Staging(scratch, None), path.stat()
    shutil.copy(path, copy.path)
    try:
        migrations.migrate(copy.connection, migrations.applied_count(copy.connection, path))
        had_secrets = not _is_current(copy) and _redact_archive(copy)
        copy.release()
        if had_secrets:
            copy.path.chmod(0o600)
            os.utime(copy.path, ns=(info.st_atime_ns, info.st_mtime_ns))  # `restore` takes the latest.
            replace_file(copy.path, path)
        return had_secrets
    except (duckdb.Error, LedgerError):
        if is_suspect and path.name.startswith("damaged-"):  # It cannot be cleaned, and has been replaced.
            path.unlink()
        return False
    finally:
        copy.abandon()
        shutil.rmtree(scratch)


def _redact_raw_files(home: Home) -> bool:
    paths = [*home.raw_hooks.glob("*.jsonl"), *home.journal.glob("*.jsonl"), *home.root.glob(files.FAULTS)]
    unclean = [path for path in paths if _redacted_lines(data := path.read_bytes()) != data]
    if unclean:
        with journal_locked(home):
            for path in unclean:
                replace_start(path, data := path.read_bytes(), _redacted_lines(data))
    return bool(unclean)


def _redacted_lines(data: bytes) -> bytes:
    lines = data.split(b"\n")
    for number, line in enumerate(lines):
        text = line.decode("utf-8", "replace")
        if (clean := _redacted_json(text)) != text:
            lines[number] = clean.encode()
    return b"\n".join(lines)


def _redact_outputs(home: Home) -> None:
    delete_renderings(home)
    for path in home.backups.glob("*.wal"):
        path.unlink()
    for folder in (home.digests, home.proposals, home.audits):
        for path in folder.rglob("*.*"):
            if path.suffix in (".md", ".json", ".html"):
                text = path.read_text(encoding="utf-8", errors="replace")
                if (clean := (_redacted_json if path.suffix == ".json" else redact)(text)) != text:
                    write_private(path, clean)
