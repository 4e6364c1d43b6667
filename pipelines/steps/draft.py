"""Takes table steps through one staged copy of the ledger, and publishes all of it or none."""

import json
import time
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from beast_ledger import LedgerError, __version__
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.core.workers import Workers
from beast_ledger.pipelines.sources.read_file import has_only_grown
from beast_ledger.pipelines.steps.freshness import Look, fingerprint, list_inputs, settled_mark
from beast_ledger.pipelines.steps.ingest.old_secrets import redact_what_is_stored
from beast_ledger.pipelines.steps.ingest.rewrite import apply_erasures
from beast_ledger.pipelines.steps.step import Build, TableStep
from beast_ledger.pipelines.warehouse import catalog, contracts
from beast_ledger.pipelines.warehouse.backups import renew_backup
from beast_ledger.pipelines.warehouse.migrations import release_mark
from beast_ledger.pipelines.warehouse.reader import quote, read_state
from beast_ledger.pipelines.warehouse.writer import Staging, staged_ledger

_ALL_SESSIONS = """(
    select session_id from internal.entries
    union select session_id from internal.hook_rows
    union select session_id from internal.journal where session_id is not null
)"""


class Built(NamedTuple):
    """Kept in the ledger's state as `built:<step>`, so that Dagster can show what another driver did."""

    at: float
    seconds: float
    sessions: int | None  # How many were rebuilt, for a step that goes by session.


class Draft:
    """Whatever order steps are asked for in, each runs once, after those that it reads."""

    def __init__(self, steps: Sequence[TableStep], context: Context, look: Look) -> None:
        self._steps, self._job, self._look = steps, context, look
        self._producers = {name: step for step in steps for name in step.outputs}
        self._held = ExitStack()
        self._failed: set[str] = set()
        self.built: dict[str, Built] = {}
        self.is_published = False

    def run(self, step: TableStep) -> Built:
        if step.name in self._failed:
            raise LedgerError(f"The step `{step.name}` has failed, so nothing was published.")
        if step.name not in self.built:
            for earlier in self._upstream(step):
                self.run(earlier)
            self._failed.add(step.name)  # Until it ends well.
            self.built[step.name] = self._fill(step)
            self._failed.remove(step.name)
        return self.built[step.name]

    def publish(self, is_full: bool) -> None:
        """Runs every step that is left. The slow ones are built all together or not at all."""
        is_full = is_full or any(step.is_slow and step.name in self.built for step in self._steps)
        for step in self._steps:
            if is_full or not step.is_slow or step.name in self._failed:
                self.run(step)
        self.staging.set_state(
            {
                "settled": settled_mark(self._job, self.staging.connection),
                "release": release_mark(),
                "is_full": "yes" if is_full else "",
                "as_of": str(self._job.as_of or ""),
                "refreshed_at": datetime.now(UTC).isoformat(),
                **{f"built:{name}": json.dumps(built) for name, built in self.built.items()},
            }
        )
        self.staging.publish(self._job.home)
        self.is_published = True
        if not self._job.home.side:
            renew_backup(self._job.home)
        self.close()

    def close(self) -> None:
        """Gives up the lock, and the copy if it was not published."""
        self._held.close()

    @property
    def staging(self) -> Staging:
        return self._build.staging

    @cached_property
    def _build(self) -> Build:
        context, home, look = self._job, self._job.home, self._look
        if home.side and not _still_says_the_same(look):
            with locked(home.lock):
                home.ledger.unlink(missing_ok=True)  # A side home is no archive.
        try:
            staging = self._held.enter_context(
                staged_ledger(
                    home, context.config.timezone, lambda: context.progress("Waiting for another run", 0, 0)
                )
            )
            apply_erasures(home, context.config, staging)
            if redact_what_is_stored(home, staging):
                look = look._replace(listing=list_inputs(home, look.so_far, look.paths))
            self._define_tables(staging)
        except BaseException:
            self.close()
            raise
        return Build(context, look, staging, self._held.enter_context(Workers()))

    def _upstream(self, step: TableStep) -> list[TableStep]:
        return [self._producers[name] for name in step.inputs if name in self._producers]

    def _define_tables(self, staging: Staging) -> None:
        """A table of a new shape is made anew. After other changes it keeps its rows until it is filled."""
        state, marks = read_state(staging.connection), dict[str, str]()
        for step in self._steps:
            shape, method = f"shape:{step.name}", f"method:{step.name}"
            upstream = [marks[f"method:{earlier.name}"] for earlier in self._upstream(step)]
            marks[shape] = fingerprint(step.tables)
            marks[method] = fingerprint(__version__, marks[shape], step.version(self._job.config), upstream)
            is_new, is_view = state.get(method) != marks[method], step.tables[0].mode == "view"
            if state.get(shape) != marks[shape] or (is_new and is_view):
                for table in step.tables:
                    staging.execute(catalog.definition(table))
            if is_new and step.is_by_session:
                _enqueue(staging, [step], _ALL_SESSIONS)
        if marks.items() - state.items():
            known = ", ".join(quote(step.name) for step in self._steps)
            staging.execute(f"delete from internal.pending where step not in ({known})")
            staging.set_state(marks)

    def _fill(self, step: TableStep) -> Built:
        started, build = time.perf_counter(), self._build
        sessions = build.staging.select_pending(step.name) if step.is_by_session else None
        if sessions != 0:
            build.context.progress("Building tables", 0, 0)
            step.fill(build)
            self._enforce_contracts(step)
        if sessions:
            self._hand_on(step)
        return Built(time.time(), round(time.perf_counter() - started, 3), sessions)

    def _enforce_contracts(self, step: TableStep) -> None:
        for contract in filter(None, map(contracts.grain, step.tables)):
            if problems := contract.problems(self.staging.execute):
                raise contracts.BrokenContractError(contract, problems)

    def _hand_on(self, step: TableStep) -> None:
        """The first step that goes by session decides which sessions all the others rebuild."""
        first, *others = (each for each in self._steps if each.is_by_session)
        if step is first:
            _enqueue(self.staging, others, "pending")
        self.staging.execute(f"delete from internal.pending where step = {quote(step.name)}")


def _enqueue(staging: Staging, steps: Sequence[TableStep], sessions: str) -> None:
    names = ", ".join(quote(step.name) for step in steps)
    staging.execute(
        f"""insert into internal.pending
        select step, session_id from unnest([{names}]) as steps (step), {sessions}
        except from internal.pending"""
    )


def _still_says_the_same(look: Look) -> bool:
    so_far, listing = look.so_far, look.listing
    return not so_far.has_lost_files(listing) and all(
        has_only_grown(file, so_far.files[file.name].cursor)
        for file in so_far.changed(listing)
        if file.name in so_far.files
    )
