"""Decides, as rows arrive, which of them the archive may not hold."""

import json
import os
from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger.hooks.exclusion import hashed
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.erasures import Erasures
from beast_ledger.pipelines.warehouse.exclusions import sessions_in
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.reader import quote, read_state
from beast_ledger.pipelines.warehouse.writer import Staging

_ENTRY_COLUMNS = {"source_id": "integer", "occurred_us": "bigint"} | dict.fromkeys(
    ("session_id", "entry_id", "opener_id", "cwd", "project"), "varchar"
)
_FILE_COLUMNS = {"source_id": "integer", "path": "varchar", "problem": "varchar"}


def raw_folder(home: Home) -> str:
    """How the stored path of each of our own files begins."""
    return os.path.realpath(home.journal.parent) + os.sep


def has_new_exclusions(config: Config, ledger: DuckDBPyConnection) -> bool:
    known = json.loads(read_state(ledger).get("excluded_folders", "[]"))
    return not set(map(hashed, config.excluded_folders)) <= set(known)


class Screen:
    """A session is excluded once it has been in an excluded folder. It may leave, so its hash is kept."""

    def __init__(self, context: Context, staging: Staging) -> None:
        self._staging, self._home = staging, context.home
        self._folders = [] if context.home.is_synthetic else context.config.excluded_folders
        self._erasures = Erasures.of(context.home)
        state = read_state(staging.connection)
        self._excluded = set(json.loads(state.get("excluded_sessions", "[]")))
        marks = sorted(map(hashed, self._folders))
        if not set(json.loads(state.get("excluded_folders", "[]"))) <= set(marks):
            # A project was let back in, and we no longer know which files were its own.
            staging.execute("update internal.source_files set stamp = '', cursor = null")
            self._excluded.clear()
        self._excluded |= sessions_in(context.home, self._folders)
        staging.set_state(
            {"excluded_folders": json.dumps(marks), "excluded_sessions": json.dumps(sorted(self._excluded))}
        )

    @property
    def is_needed(self) -> bool:
        return bool(self._folders or self._erasures.mark)

    def prepare(self, folder: Path) -> None:
        """Define `is_erased`, and the table `hidden_files`: those that give nothing, so need no name."""
        staging, entries = self._staging, spooled(folder, "entries", _ENTRY_COLUMNS)
        hook_rows = spooled(folder, "hook_rows", {"session_id": "varchar", "cwd": "varchar"})
        if self._folders:
            visits = staging.execute(
                f"""select session_id, unnest([cwd, project]) from {entries}
                union select session_id, unnest([cwd, project]) from internal.entries where kind = 'prompt'
                union select session_id, cwd from {hook_rows}"""
            ).fetchall()
            self._excluded |= sessions_in(self._home, self._folders, visits)
            staging.set_state({"excluded_sessions": json.dumps(sorted(self._excluded))})
        Erasures(self._erasures.ids | self._excluded, self._erasures.before).declare(staging.connection)
        staging.execute(
            f"""create temp table hidden_files as
            select source_id from {entries}
            union select source_id from {spooled(folder, "source_files", _FILE_COLUMNS)} as files
            anti join {spooled(folder, "rejected_lines", {"path": "varchar"})} as rejected using (path)
            where problem is null and not starts_with(path, {quote(raw_folder(self._home))})
            union select source_id from {spooled(folder, "source_files", _FILE_COLUMNS)}
            where starts_with(path, {quote(raw_folder(self._home))}) and is_listed(parse_filename(path, true))
            except select source_id from {entries} where {self.entry_condition()}
            except select source_id from internal.entries"""
        )

    def delete_raw_files(self) -> None:
        """Those that a hook wrote before it could know that the session is excluded or erased."""
        unwanted = self._excluded | self._erasures.ids
        for path in self._home.raw_hooks.glob("*.jsonl") if unwanted else ():
            if hashed(path.stem) in unwanted:
                path.unlink(missing_ok=True)

    def entry_condition(self) -> str:
        is_erased = "is_erased_entry(session_id, entry_id, opener_id, occurred_us / 1e6)"
        return f"not {is_erased}" if self.is_needed else "true"

    def row_condition(self) -> str:
        return "not is_erased(session_id, occurred_us / 1e6)" if self.is_needed else "true"
