"""The jobs, and the schedules and sensor that start them."""

from contextlib import suppress

import dagster as dg
import tzlocal

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.features.upkeep.due import CADENCES, why_not_due, why_not_refresh
from beast_ledger.pipelines.refresh import ROUTINES, TABLE_STEPS, Routine
from beast_ledger.pipelines.steps.freshness import look_at


def _selection(routine: Routine) -> dg.AssetSelection:
    tables = [name for step in TABLE_STEPS if routine.is_full or not step.is_slow for name in step.outputs]
    return dg.AssetSelection.assets(*tables, "ledger", *routine.follow_ups)


jobs = [
    *(
        dg.define_asset_job(name, _selection(each), description=each.description)
        for name, each in ROUTINES.items()
    ),
    dg.define_asset_job(
        "check",
        dg.AssetSelection.all_asset_checks(),
        description="Run the data-quality checks on the ledger as it is. The run fails if any does.",
    ),
]


def _timezone() -> str:
    """The definitions must load even with a bad setting, so that a run can report it."""
    with suppress(LedgerError, LookupError):
        return Context.of(Home.from_environment()).config.timezone or tzlocal.get_localzone_name() or "UTC"
    return "UTC"


def _schedule(name: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        CADENCES[name].cron,
        name=name,
        job_name=name,
        execution_timezone=_timezone(),
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=f"{ROUTINES[name].description} It skips if that is done, or is switched off.",
    )
    def when_due(
        context: dg.ScheduleEvaluationContext, ledger: dg.ResourceParam[Ledger]
    ) -> dg.RunRequest | dg.SkipReason:
        reason = why_not_due(ledger.context, name, context.scheduled_execution_time)
        return dg.SkipReason(reason) if reason else dg.RunRequest()

    return when_due


schedules = [_schedule(name) for name in CADENCES]


@dg.sensor(job_name="judge", minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def new_raw_data(ledger: dg.ResourceParam[Ledger]) -> dg.RunRequest | dg.SkipReason:
    """Refreshes when transcripts or hook files have grown, and then judges if the judge is on."""
    if reason := why_not_refresh(ledger.context):
        return dg.SkipReason(reason)
    if look_at(ledger.context, RefreshRequest()).is_up_to_date:
        return dg.SkipReason("Nothing is new since the last refresh.")
    files.touch_marker(str(ledger.context.home.root), LAST_REFRESH)
    return dg.RunRequest()
