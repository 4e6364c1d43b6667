"""Keeps Dagster's history true and small. Commands and hooks build assets without telling it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta

import dagster as dg

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.defs.checks import evaluation_of
from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.defs.tables import metadata_of
from beast_ledger.pipelines.features.upkeep.quality import all_checks, run_checks
from beast_ledger.pipelines.refresh import FOLLOW_UPS, TABLE_STEPS
from beast_ledger.pipelines.steps.draft import Built
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state

RUNS_KEPT = 100
_LONGEST_RUN = timedelta(minutes=15)  # One that died with its server is never marked as ended.
_UNDER_WAY = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]


def _build_times(home: Home, state: dict[str, str]) -> Iterator[tuple[str, float]]:
    for step in TABLE_STEPS:
        if record := state.get(f"built:{step.name}"):
            yield from ((name, Built(*json.loads(record)).at) for name in step.outputs)
    yield "ledger", home.ledger.stat().st_mtime
    for each in FOLLOW_UPS.values():
        if times := [path.stat().st_mtime for path in home.root.glob(each.leaves)]:
            yield each.name, max(times)


def _unrecorded(home: Home, state: dict[str, str], instance: dg.DagsterInstance) -> dict[str, float]:
    """A run that recorded an asset also answers for the refreshes that follow its own journal rows."""
    ends = {
        each.dagster_run.run_id: each.end_time or 0
        for each in instance.get_run_records()
        if each.dagster_run.job_name != record_outside_builds.name
    }
    times = dict(_build_times(home, state))
    for key, last in instance.get_latest_materialization_events(list(map(dg.AssetKey, times))).items():
        if last and times[key.to_user_string()] <= max(last.timestamp, ends.get(last.run_id, 0)):
            del times[key.to_user_string()]
    return times


@dg.op(out={})
def record_and_check(
    context: dg.OpExecutionContext, ledger: dg.ResourceParam[Ledger]
) -> Iterator[dg.AssetCheckEvaluation]:
    with open_ledger(ledger.context.home) as connection:
        state = read_state(connection)
        times = _unrecorded(ledger.context.home, state, context.instance)
        metadata = {
            table.name: metadata_of(
                step, table, Built(*json.loads(state[f"built:{step.name}"])), connection.execute
            )
            for step in TABLE_STEPS
            for table in step.tables
            if table.name in times
        }
    # Dagster dates a reported event by its arrival, so each is made elsewhere and stored with its own time.
    with dg.DagsterInstance.ephemeral() as scratch:
        for name in times:
            scratch.report_runless_asset_event(dg.AssetMaterialization(name, metadata=metadata.get(name)))
        for at, entry in zip(times.values(), scratch.all_logs(""), strict=True):
            context.instance.report_dagster_event(entry.get_dagster_event(), context.run_id, timestamp=at)
    for outcome in run_checks(ledger.context, [check for check in all_checks() if check.table in times]):
        yield evaluation_of(outcome)


@dg.job
def record_outside_builds() -> None:
    """Records when commands and hooks built each asset, and checks those tables. It builds nothing."""
    record_and_check()


def prune_runs(home: Home, instance: dg.DagsterInstance) -> None:
    """Spares each run that holds an asset's last build."""
    latest = instance.get_latest_materialization_events(instance.get_asset_keys()).values()
    folder = home.dagster / "history" / "runs"
    for run_id in set(instance.get_run_ids()[RUNS_KEPT:]) - {each.run_id for each in latest if each}:
        instance.delete_run(run_id)
        # Dagster leaves the run's emptied database, and its checks' results, and has no call to remove them.
        (folder / f"{run_id}.db").unlink(missing_ok=True)
        if (folder / "index.db").exists():
            with closing(sqlite3.connect(folder / "index.db", timeout=30)) as index, index:
                index.execute("delete from asset_check_executions where run_id = ?", [run_id])


@dg.sensor(
    job_name=record_outside_builds.name,
    minimum_interval_seconds=15,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def outside_builds(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Records and checks what commands and hooks have built, and prunes all but the last 100 runs."""
    home, instance = Home.from_environment(), context.instance
    if instance.get_run_ids(
        dg.RunsFilter(statuses=_UNDER_WAY, created_after=datetime.now(UTC) - _LONGEST_RUN)
    ):
        return dg.SkipReason("A run is under way, and records its own work.")
    prune_runs(home, instance)
    if not home.ledger.exists():
        return dg.SkipReason("There is no ledger yet.")
    with open_ledger(home) as connection:
        times = _unrecorded(home, read_state(connection), instance)
    if not times:
        return dg.SkipReason("Commands and hooks have built nothing new.")
    return dg.RunRequest(run_key=str(max(times.values())))  # So a run that fails is not started for ever.
