"""Keeps Dagster's history true and small. Commands and hooks build assets without telling it."""

import json
import uuid
from collections.abc import Iterator

import dagster as dg

from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.defs.checks import result_of
from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.defs.tables import metadata_of
from beast_ledger.pipelines.features.upkeep.quality import all_checks, run_checks
from beast_ledger.pipelines.refresh import FOLLOW_UPS, TABLE_STEPS
from beast_ledger.pipelines.steps.draft import Built
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state

RUNS_KEPT = 100
_ENDED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
Event = dg.AssetMaterialization | dg.AssetCheckEvaluation


def _builds(home: Home) -> Iterator[tuple[float, dg.AssetMaterialization]]:
    """When each asset was last built, by whichever driver."""
    with open_ledger(home) as connection:
        state = read_state(connection)
        for step in TABLE_STEPS:
            if record := state.get(f"built:{step.name}"):
                built = Built(*json.loads(record))
                for table in step.tables:
                    yield (
                        built.at,
                        dg.AssetMaterialization(
                            table.name, metadata=metadata_of(step, table, built, connection.execute)
                        ),
                    )
    yield home.ledger.stat().st_mtime, dg.AssetMaterialization("ledger")
    for each in FOLLOW_UPS.values():
        if times := [path.stat().st_mtime for path in home.root.glob(each.leaves)]:
            yield max(times), dg.AssetMaterialization(each.name)


def record_outside_builds(context: Context, instance: dg.DagsterInstance) -> int:
    """They go in as one run, so that they are pruned as any other is. Returns how many assets were behind."""
    builds = list(_builds(context.home))
    known = instance.get_latest_materialization_events([event.asset_key for _, event in builds])
    new: list[tuple[float | None, Event]] = [
        (at, event) for at, event in builds if not (last := known.get(event.asset_key)) or last.timestamp < at
    ]
    if not (names := {event.asset_key.to_user_string() for _, event in new}):
        return 0
    for outcome in run_checks(context, [check for check in all_checks() if check.table in names]):
        result = result_of(outcome)
        key = dg.AssetKey(outcome.table)
        new.append(
            (
                None,
                dg.AssetCheckEvaluation(
                    key, outcome.check, result.passed, result.metadata, severity=result.severity
                ),
            )
        )
    run = dg.DagsterRun(
        "refresh", str(uuid.uuid4()), status=dg.DagsterRunStatus.SUCCESS, tags={"beast/started_by": "cli"}
    )
    instance.add_run(run)
    # Dagster dates a reported event by its arrival, so each is made elsewhere and stored with its own time.
    with dg.DagsterInstance.ephemeral() as scratch:
        for _, event in new:
            scratch.report_runless_asset_event(event)
        for (at, _), entry in zip(new, scratch.all_logs(""), strict=True):
            instance.report_dagster_event(entry.get_dagster_event(), run.run_id, timestamp=at)
    return len(names)


def prune_runs(home: Home, instance: dg.DagsterInstance) -> None:
    for run_id in instance.get_run_ids(dg.RunsFilter(statuses=_ENDED))[RUNS_KEPT:]:
        instance.delete_run(run_id)
        # Dagster empties a run's own database, but leaves the file.
        (home.dagster / "history" / "runs" / f"{run_id}.db").unlink(missing_ok=True)


@dg.sensor(minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def outside_builds(context: dg.SensorEvaluationContext, ledger: dg.ResourceParam[Ledger]) -> dg.SkipReason:
    """Records and checks what commands and hooks have built, and keeps the last 100 runs."""
    home, instance = ledger.context.home, context.instance
    if not home.ledger.exists():
        return dg.SkipReason("There is no ledger yet.")
    if instance.get_run_ids(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]), limit=1):
        return dg.SkipReason("A run is recording its own work.")
    prune_runs(home, instance)
    return dg.SkipReason(
        f"{record_outside_builds(ledger.context, instance)} assets were built outside Dagster."
    )
