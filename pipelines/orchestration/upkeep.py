"""The assets, schedules and sensor that keep the ledger going unattended."""

from typing import Any

import dagster as dg
import tzlocal

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH
from beast_ledger.pipelines.config import load_config
from beast_ledger.pipelines.due import CADENCES, day_to_digest, is_due, mark_done, may_refresh
from beast_ledger.pipelines.failures import recording_failure
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.housekeeping import RUNS_KEPT, back_up_ledger, prune_files, renew_backup
from beast_ledger.pipelines.job import Job

_ENDED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


@dg.asset(deps=["hook_rows"], group_name="upkeep")
def housekeeping(context: dg.AssetExecutionContext, job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """Prunes raw hook files that are old and archived, old markers and backups, and old Dagster runs."""
    with recording_failure(job.home, "daily"):
        renew_backup(job)
        file_count = prune_files(job)
        old_runs = context.instance.get_run_ids(dg.RunsFilter(statuses=_ENDED))[RUNS_KEPT:]
        for run_id in old_runs:
            context.instance.delete_run(run_id)
            # Dagster empties a run's own database, but leaves the file.
            (job.home.dagster / "history" / "runs" / f"{run_id}.db").unlink(missing_ok=True)
        mark_done(job, "daily")
    return dg.MaterializeResult(metadata={"files_deleted": file_count, "runs_deleted": len(old_runs)})


@dg.asset(deps=["entries"], group_name="upkeep", kinds={"duckdb"})
def ledger_backup(job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """This month's copy of the ledger, in `backups/`."""
    with recording_failure(job.home, "monthly"):
        backup = back_up_ledger(job.home)
        mark_done(job, "monthly")
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(backup)})


def _timezone() -> str:
    try:
        return load_config(Home.from_environment()).timezone or tzlocal.get_localzone_name() or "UTC"
    except (LedgerError, LookupError):
        return "UTC"  # The definitions must load, so that a run can report a bad setting.


TIMEZONE = _timezone()


def partition_for(job: Job, name: str) -> str | None:
    """The daily job holds the digest, whose partition is the day that has just ended."""
    return str(day_to_digest(job)) if name == "daily" else None


def _schedule(name: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        CADENCES[name].cron,
        name=name,
        job_name=name,
        execution_timezone=TIMEZONE,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=f"Runs the {name} job, unless a hook's background run already has.",
    )
    def when_due(job: dg.ResourceParam[Job]) -> dg.RunRequest | dg.SkipReason:
        if job.config.background.enabled and job.home.ledger.exists() and is_due(job, name):
            return dg.RunRequest(partition_key=partition_for(job, name))
        return dg.SkipReason("Already done, switched off, or there is no ledger yet.")

    return when_due


schedules = [_schedule(name) for name in CADENCES]


@dg.sensor(
    job_name="refresh_and_judge", minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING
)
def new_raw_data(job: dg.ResourceParam[Job]) -> dg.RunRequest | dg.SkipReason:
    """Refreshes when transcripts or hook files have grown. Our own outputs are not watched."""
    if not may_refresh(job):
        return dg.SkipReason("Switched off, or too soon after the last automatic refresh.")
    if job.is_up_to_date():
        return dg.SkipReason("Nothing new.")
    files.touch_marker(str(job.home.root), LAST_REFRESH)
    return dg.RunRequest()
