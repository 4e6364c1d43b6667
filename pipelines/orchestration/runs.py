"""Runs a job in this process, recorded in the home's Dagster instance so that the UI shows it."""

import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import dagster as dg
import sqlalchemy

from beast_ledger import LedgerError
from beast_ledger.pipelines.failures import is_disk_fault
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.orchestration import definitions
from beast_ledger.pipelines.orchestration.instance import SETTINGS, prepare_for_ui
from beast_ledger.pipelines.orchestration.upkeep import partition_for
from beast_ledger.pipelines.quality import all_checks

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_FROM_CLI = {"beast/started_by": "cli"}


def _create_storage(home: Home) -> None:
    """Create the instance's databases aside and move them in, as a kill can leave them half made."""
    if (home.dagster / "history").exists():
        return
    prepare_for_ui(home)
    draft = home.dagster / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    write_private(draft / "dagster.yaml", SETTINGS)
    with dg.DagsterInstance.from_config(str(draft)) as instance:
        instance.get_runs_count()
        instance.get_asset_keys(limit=1)
    for name in ("schedules", "history"):
        if (draft / name).exists() and not (home.dagster / name).exists():
            os.replace(draft / name, home.dagster / name)
    shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _instance(home: Home) -> Iterator[dg.DagsterInstance]:
    _create_storage(home)
    try:
        instance = dg.DagsterInstance.from_config(str(home.dagster))
        # Commands take turns, so any that still seems to be running was killed.
        unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
        for run in instance.get_runs(dg.RunsFilter(statuses=unfinished, tags=_FROM_CLI)):
            instance.report_run_failed(run, "The command was killed. The ledger was left as it was.")
    except Exception as error:
        if is_disk_fault(error):
            raise
        raise LedgerError(
            f"Dagster cannot use {home.dagster} ({type(error).__name__}). "
            "It holds only the history of runs: delete it and run again."
        ) from error
    with instance, _held_open(home, "index"):
        yield instance


@contextmanager
def _held_open(home: Home, log: str) -> Iterator[None]:
    """Dagster opens its logs anew for each event, and SQLite checkpoints whenever its last user leaves."""
    with closing(sqlite3.connect(home.dagster / "history" / "runs" / f"{log}.db")) as held:
        held.execute("pragma journal_mode = wal")
        held.execute("pragma schema_version")
        yield


@sqlalchemy.event.listens_for(sqlalchemy.Engine, "connect")
def _sync_less(connection: object, _: object) -> None:
    """A power cut may then lose the last events of a run, but does no damage."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("pragma synchronous = normal")


def run_job(name: str, job: Job) -> dg.ExecuteInProcessResult:
    """The caller holds `command_turn`."""
    run_id = str(uuid.uuid4())
    with _instance(job.home) as instance, _held_open(job.home, run_id):
        return definitions.defs.resolve_job_def(name).execute_in_process(
            _QUIET, instance, partition_for(job, name), resources={"job": job}, tags=_FROM_CLI, run_id=run_id
        )


@dataclass(frozen=True)
class CheckOutcome:
    table: str
    check: str
    description: str
    has_passed: bool
    problems: str | None
    remedy: str | None


def run_checks(job: Job) -> list[CheckOutcome]:
    evaluations = run_job("check", job).get_asset_check_evaluations()
    found = {(each.asset_key.to_user_string(), each.check_name): each for each in evaluations}
    outcomes = []
    for check in all_checks():
        result = found[check.table, check.name]
        advice = (None, None) if result.passed else (str(result.metadata["problems"].value), check.remedy)
        outcomes.append(CheckOutcome(check.table, check.name, check.description, result.passed, *advice))
    return outcomes


def run_judge_job(job: Job) -> dict[str, Any]:
    """It takes no turn among commands, which must not wait for a model. The ledger has its own lock."""
    with locked(job.home.command_lock), _instance(job.home):
        pass  # Creates the instance, if this is its first run.
    with dg.DagsterInstance.from_config(str(job.home.dagster)) as instance:
        result = definitions.defs.resolve_job_def("judge").execute_in_process(
            _QUIET, instance, resources={"job": job}
        )
    outcome = result.asset_materializations_for_node("judge_run")[0].metadata["outcome"]
    assert isinstance(outcome.value, dict)
    return outcome.value
