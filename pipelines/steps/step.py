"""A step: a plain function, with the assets that it reads and writes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.workers import Workers
from beast_ledger.pipelines.steps.freshness import Look
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.writer import Staging

Metadata = dict[str, Any]


@dataclass(frozen=True)
class Build:
    """What a table step works with."""

    context: Context
    look: Look
    staging: Staging
    workers: Workers


@dataclass(frozen=True)
class TableStep:
    """Fills tables in the staged copy. If any is `by_session`, it runs only for the table `pending`."""

    name: str
    fill: Callable[[Build], None]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    is_slow: bool = False  # Left to the daily job, and to the commands that need it.
    version: Callable[[Config], object] = lambda _: 1  # Another value fills it again for all history.

    @property
    def tables(self) -> list[Table]:
        return [catalog.table(name) for name in self.outputs]

    @property
    def is_by_session(self) -> bool:
        return any(table.mode == "by_session" for table in self.tables)


@dataclass(frozen=True)
class FollowUp:
    """Works from the published ledger, outside its lock. `run` gives None if it had nothing to do."""

    name: str
    run: Callable[[Context], Metadata | None]
    inputs: tuple[str, ...]
    subject: str
    leaves: str  # A pattern, in the home, whose newest file tells when it last ran.
    failure: str | None = None  # The stage under which `beast status` shows its failure.
    writes_journal: bool = False  # That feeds the tables, so a refresh follows.


Step = TableStep | FollowUp
