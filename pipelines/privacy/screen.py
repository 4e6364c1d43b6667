"""Decides, as rows arrive, which of them the archive may not hold."""

import json
import os
from pathlib import Path

from beast_ledger.hooks.repositories import is_excluded
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.privacy.erasures import Erasures, hashed
from beast_ledger.pipelines.spool import spooled
from beast_ledger.pipelines.warehouse.reader import quote, read_state
from beast_ledger.pipelines.warehouse.writer import Staging

_ENTRY_COLUMNS = {"source_id": "integer", "occurred_us": "bigint", "position": "bigint"} | dict.fromkeys(
    ("session_id", "entry_id", "opener_id", "agent_id", "cwd", "project"), "varchar"
)
_FILE_COLUMNS = {"source_id": "integer", "path": "varchar", "problem": "varchar"}


def raw_folder(home: Home) -> str:
    """How the stored path of each of our own files begins."""
    return os.path.realpath(home.journal.parent) + os.sep


class Screen:
    """A session is excluded by where it began. Later rows do not say, so its hash is kept."""

    def __init__(self, job: Job, staging: Staging) -> None:
        self._staging, self._home = staging, job.home
        self._folders = [] if job.home.side else job.config.excluded_folders
        self._erasures = Erasures.of(job.home)
        state = read_state(staging.connection)
        self._excluded = set(json.loads(state.get("excluded_sessions", "[]")))
        marks = sorted(map(hashed, self._folders))
        if not set(json.loads(state.get("excluded_folders", "[]"))) <= set(marks):
            # A project was let back in, and we no longer know which files were its own.
            staging.execute("update internal.source_files set stamp = '', cursor = null")
            self._excluded.clear()
        staging.set_state(
            {"excluded_folders": json.dumps(marks), "excluded_sessions": json.dumps(sorted(self._excluded))}
        )

    @property
    def is_needed(self) -> bool:
        return bool(self._folders or self._erasures.mark)

    def prepare(self, folder: Path) -> None:
        """Define `is_erased`, and the table `hidden_files`: those that give nothing, so need no name."""
        staging, entries = self._staging, spooled(folder, "entries", _ENTRY_COLUMNS)
        hook_rows = spooled(
            folder, "hook_rows", {"session_id": "varchar", "cwd": "varchar", "occurred_us": "bigint"}
        )
        if self._folders:
            beginnings = staging.execute(
                f"""with rows as (
                    select session_id, agent_id, position, cwd, project from {entries}
                    union all
                    select session_id, agent_id, position, cwd, project from internal.entries
                    where kind = 'prompt'
                )
                select session_id, unnest(arg_min([cwd, project], (agent_id is not null, position))) from rows
                where cwd is not null group by session_id
                union
                select session_id, arg_min(cwd, occurred_us) from {hook_rows}
                anti join rows using (session_id) group by session_id"""
            ).fetchall()
            places = {path for _, path in beginnings if path}
            excluded = {path for path in places if is_excluded(path, self._folders)}
            self._excluded |= {hashed(key) for key, path in beginnings if path in excluded}
            staging.set_state({"excluded_sessions": json.dumps(sorted(self._excluded))})
        Erasures(self._erasures.ids | self._excluded, self._erasures.before).declare(staging.connection)
        staging.execute(
            f"""create temp table hidden_files as
            select source_id from {entries}
            union select source_id from {spooled(folder, "source_files", _FILE_COLUMNS)} as files
            anti join {spooled(folder, "rejected_lines", {"path": "varchar"})} as rejected using (path)
            where problem is null and not starts_with(path, {quote(raw_folder(self._home))})
            except select source_id from {entries} where {self.entry_condition()}
            except select source_id from internal.entries"""
        )

    def entry_condition(self) -> str:
        is_erased = "is_erased_entry(session_id, entry_id, opener_id, occurred_us / 1e6)"
        return f"not {is_erased}" if self.is_needed else "true"

    def row_condition(self) -> str:
        return "not is_erased(session_id, occurred_us / 1e6)" if self.is_needed else "true"
