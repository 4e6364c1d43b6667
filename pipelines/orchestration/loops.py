"""The daily and monthly loops as assets. Each is also a command."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from beast_ledger.pipelines.due import day_to_digest, mark_done
from beast_ledger.pipelines.failures import recording_failure
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.orchestration.upkeep import TIMEZONE
from beast_ledger.pipelines.snapshot import publish_if_live
from beast_ledger.pipelines.warehouse.build import build_tables
from beast_ledger.pipelines.warehouse.catalog import quick_tables

_EVOLUTION_ATTEMPTS = 3  # On as many days. Then it waits for its next period.
DAYS = dg.DailyPartitionsDefinition(start_date="2025-01-01", timezone=TIMEZONE, end_offset=1)


@dg.asset(deps=["blocklist_phrases", "nudges", "legacy_events"], group_name="loops", kinds={"claude"})
def blocklist_run(job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """Looks for new phrases in recent leaks, and journals the moves and uses that have come due."""
    from beast_ledger.pipelines.blocklist.promoter import run_promoter

    with recording_failure(job.home, "blocklist"):
        outcome = run_promoter(job)
        # The journal feeds tables upstream. Left to the sensor, our own write would start another run.
        build_tables(job, quick_tables())
        publish_if_live(job)
    return dg.MaterializeResult(metadata={"method": outcome.method, "events": len(outcome.events)})


@dg.multi_asset(
    name="digest_run",
    specs=[
        dg.AssetSpec(
            "daily_digest",
            deps=[
                "blocklist_run",
                "dated_scores",
                "rework_loops",
                "call_health",
                "injections",
                "model_calls",
            ],
            description=(
                "`digests/<date>.md` and `LATEST.md`. The scheduled run also makes up days that were missed."
            ),
            partitions_def=DAYS,
            group_name="outputs",
            kinds={"markdown"},
        )
    ],
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def daily_digest(context: dg.AssetExecutionContext, job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    from beast_ledger.pipelines.digest.publish import days_missed, publish_digests

    days = [date.fromisoformat(key) for key in context.partition_keys]
    missed = days_missed(job, days[0]) if days == [day_to_digest(job)] else []
    with recording_failure(job.home, "digest"):
        publish_digests(job, missed + days)
    for day in missed:
        context.log_event(dg.AssetMaterialization(context.asset_key, partition=str(day)))
    return dg.MaterializeResult(metadata={"folder": dg.MetadataValue.path(job.home.digests)})


@dg.multi_asset(
    specs=[
        dg.AssetSpec(
            "evolution_inputs",
            deps=["dated_scores", "corrections", "calibration", "blocklist_phrases", "amendments"],
            description=(
                "`proposals/<date>-inputs.md`: the evidence for amending the Constitution. It needs no model."
            ),
            group_name="outputs",
            kinds={"markdown"},
            skippable=True,
        ),
        dg.AssetSpec(
            "evolution_proposals",
            deps=["evolution_inputs"],
            description=(
                "Amendments that a model proposes from those inputs, if the judge is on. None is applied."
            ),
            group_name="loops",
            kinds={"claude"},
            skippable=True,
        ),
    ],
    can_subset=True,
)
def evolution_run(
    context: dg.AssetExecutionContext, job: dg.ResourceParam[Job]
) -> Iterator[dg.MaterializeResult[Any]]:
    from beast_ledger.pipelines.evolution.evolve import evolve
    from beast_ledger.pipelines.evolution.inputs import publish_inputs

    selected = {key.to_user_string() for key in context.selected_asset_keys}
    inputs, path = publish_inputs(job)
    if "evolution_inputs" in selected:
        yield dg.MaterializeResult(
            asset_key="evolution_inputs", metadata={"path": dg.MetadataValue.path(path)}
        )
    if "evolution_proposals" in selected:
        mark_done(
            job, "evolution", is_for_today_only=True
        )  # First, so that a crash cannot spend again and again.
        run, failures = evolve(job, inputs, path)
        if failures % _EVOLUTION_ATTEMPTS == 0:
            mark_done(job, "evolution")
        build_tables(job, quick_tables())
        yield dg.MaterializeResult(asset_key="evolution_proposals", metadata={"outcome": run.outcome})
