"""Brings tables up to date, step by step, in one staged copy of the ledger."""

import time
from collections.abc import Collection
from datetime import UTC, datetime
from pkgutil import resolve_name
from typing import Any

from beast_ledger import __version__, sql
from beast_ledger.pipelines.calibration import calibration_rows
from beast_ledger.pipelines.detectors import detector_versions
from beast_ledger.pipelines.ingest import ingest
from beast_ledger.pipelines.job import Job, fingerprint
from beast_ledger.pipelines.privacy.old_secrets import redact_what_is_stored
from beast_ledger.pipelines.privacy.rewrite import apply_erasures
from beast_ledger.pipelines.rates import choose_scores, rate_rows
from beast_ledger.pipelines.scoring import detect
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.nearby import entries_near
from beast_ledger.pipelines.warehouse.reader import quote, read_state, scalar
from beast_ledger.pipelines.warehouse.writer import Staging, staged_ledger
from beast_ledger.pipelines.workers import Workers

_MOST_SCANS = 12
_ALL_SESSIONS = """(
    select session_id from internal.entries
    union select session_id from internal.hook_rows
    union select session_id from internal.journal where session_id is not null
)"""


def build_tables(job: Job, names: Collection[str]) -> dict[str, float]:
    """Build the named tables, and publish them together or not at all. Returns the seconds that each took."""
    wanted = _steps_for(names)
    built: dict[str, float] = {}
    with (
        staged_ledger(
            job.home, job.config.timezone, lambda: job.progress("Waiting for another run", 0, 0)
        ) as staging,
        job.head_start.workers if job.head_start else Workers() as workers,
    ):
        apply_erasures(job.home, job.config, staging)
        if redact_what_is_stored(job.home, staging):
            job.head_start = None  # It may have read raw files as they were.
        builder = _Builder(job, staging, workers)
        builder.define_tables()
        for step, tables in catalog.steps().items():
            if step in wanted:
                started = time.perf_counter()
                builder.run(step, tables)
                seconds = time.perf_counter() - started
                built |= {table.name: seconds for table in tables}
        state = {"settled": "", "is_full": "", "copy_seconds": str(staging.copy_seconds)}
        if built.keys() >= set(catalog.quick_tables()):
            state["settled"] = job.settled_mark(staging.connection)
            state |= {"as_of": str(job.as_of or ""), "refreshed_at": datetime.now(UTC).isoformat()}
            state["is_full"] = "yes" if built.keys() == catalog.tables().keys() else ""
        staging.set_state(state)
    job.on_published()
    return built


def _steps_for(names: Collection[str]) -> set[str]:
    """The tables' own steps, and those between them and the archive, so that none is built on stale rows."""
    asked = {catalog.tables()[name].step for name in names}
    wanted = set(asked)
    for step, tables in reversed(catalog.steps().items()):
        if step in wanted:
            wanted |= catalog.upstream_steps(tables) - {"ingest"}
    return wanted


class _Builder:
    def __init__(self, job: Job, staging: Staging, workers: Workers) -> None:
        self._job = job
        self._staging = staging
        self._workers = workers
        self._has_chosen_scores = False

    def define_tables(self) -> None:
        """Recreate each step's tables where its definition, or one upstream, has changed."""
        state = read_state(self._staging.connection)
        marks: dict[str, str] = {}
        for step, tables in catalog.steps().items():
            marks[step] = fingerprint(
                __version__,
                [(table, table.query) for table in tables],
                [marks[upstream] for upstream in sorted(catalog.upstream_steps(tables))],
                detector_versions(self._job.config) if step == "detectors" else None,
            )
            if state.get(f"defined:{step}") != marks[step]:
                for table in tables:
                    self._staging.execute(_definition(table))
                if tables[0].follows_sessions:
                    self._enqueue([step], _ALL_SESSIONS)
        self._staging.set_state({f"defined:{step}": mark for step, mark in marks.items()})

    def run(self, step: str, tables: list[Table]) -> None:
        table, staging = tables[0], self._staging
        if step == "ingest":
            ingest(self._job, staging, self._workers)
            return
        self._job.progress("Building tables", 0, 0)
        if not table.follows_sessions:
            self._build_whole(tables)
        elif staging.select_pending(step):
            self._build_pending(tables)
            staging.execute(f"delete from internal.pending where step = {quote(step)}")

    def _build_pending(self, tables: list[Table]) -> None:
        table = tables[0]
        if table.build == "detectors":
            detect(self._job, self._staging, self._workers, tables)
        elif table.build == "python":
            self._call_builder(tables)
        else:
            if table.build == "identity":
                self._widen_pending()
            elif "pending_entries" in table.query:
                self._define_pending_entries()
            self._staging.replace_pending(table.relation, table.query)

    def _define_pending_entries(self) -> None:
        """`internal.owned`, for the pending sessions."""
        owners = "(from internal.owned_entries where session_id in (select session_id from pending))"
        entries = entries_near(self._staging.connection, owners, _MOST_SCANS)
        self._staging.execute(
            f"""create or replace temp view pending_entries as
            select owners.*, entries.* exclude (entry_no, session_id, kind)
            from {owners} as owners
            inner join {entries} as entries using (entry_no)"""
        )

    def _build_whole(self, tables: list[Table]) -> None:
        table, staging = tables[0], self._staging
        if table.build == "python":
            self._call_builder(tables)
        elif table.build == "whole":
            staging.replace_all(table.relation, table.query)
        elif table.build != "view":
            staging.replace_rows(table, self._statistics(table))

    def _call_builder(self, tables: list[Table]) -> None:
        build = resolve_name(f"beast_ledger.pipelines.{tables[0].builder}")
        build(self._job, self._staging, self._workers, tables)

    def _enqueue(self, steps: list[str], sessions: str) -> None:
        self._staging.execute(
            f"""insert into internal.pending
            select step, session_id from unnest([{", ".join(map(quote, steps))}]) as steps (step), {sessions}
            except from internal.pending"""
        )

    def _widen_pending(self) -> None:
        """New rows can change who owns old ones, so sessions that share anything are rebuilt together."""
        connection = self._staging.connection
        others = "select count(*) from internal.entries anti join pending using (session_id)"
        related = f"insert into pending ({sql.read('queries/related_sessions.sql')})"
        while scalar(connection, others) and self._staging.execute(related).fetchall()[0][0]:
            pass
        self._staging.expect_rows(scalar(connection, others.replace("anti", "semi")))
        self._enqueue(
            [step for step, tables in catalog.steps().items() if tables[0].follows_sessions], "pending"
        )

    def _statistics(self, table: Table) -> list[dict[str, Any]]:
        connection = self._staging.connection
        if table.build == "calibration":
            return calibration_rows(connection)
        if not self._has_chosen_scores:
            choose_scores(connection, self._job.today(connection))
            self._has_chosen_scores = True
        return rate_rows(connection, table.name)


def _definition(table: Table) -> str:
    """The statements that create a table or view, unless it is migrated, and describe it."""
    statements = []
    if table.build == "view":
        statements.append(f"create or replace view {table.relation} as {table.query}\n")
    elif table.is_derived:
        parts = [f'"{name}" {kind}' for name, kind in table.types.items()]
        parts += [f"primary key ({', '.join(table.key)})"] if table.key else []
        parts += [f"unique ({', '.join(table.unique)})"] if table.unique else []
        statements.append(f"create or replace table {table.relation} ({', '.join(parts)})")
    kind = "view" if table.build == "view" else "table"
    statements.append(f"comment on {kind} {table.relation} is {quote(table.description)}")
    for name, column in table.columns.items():
        statements.append(f'comment on column {table.relation}."{name}" is {quote(column.about)}')
    return f"begin; {'; '.join(statements)}; commit"
