"""How a command brings the ledger up to date before it reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beast_ledger.cli import common

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from beast_ledger.pipelines.job import Job


def refreshed(job: Job) -> Job:
    from beast_ledger.pipelines.refresh import refresh

    with common.showing_progress(job):
        refresh(job)
    return job


def fresh_ledger(job: Job) -> DuckDBPyConnection:
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    return open_ledger(refreshed(job).home, job.config.timezone)
