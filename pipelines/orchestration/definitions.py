"""What `dagster dev` loads, and what the CLI runs."""

import dagster as dg

from beast_ledger.pipelines.config import load_config
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.orchestration import loops, upkeep
from beast_ledger.pipelines.orchestration.assets import (
    drift_snapshot,
    hook_files,
    journal_files,
    latest_report,
    transcripts,
    warehouse,
)
from beast_ledger.pipelines.orchestration.checks import data_quality
from beast_ledger.pipelines.orchestration.judge import judge_run
from beast_ledger.pipelines.warehouse.catalog import quick_tables, tables


@dg.resource(description="The home named by `BEAST_HOME`, with its settings.")
def home_job() -> Job:
    home = Home.from_environment()
    return Job(home, load_config(home))


_QUICK = dg.AssetSelection.assets(*quick_tables(), drift_snapshot).without_checks()
_PUBLIC = [name for name in quick_tables() if not tables()[name].is_internal]

defs = dg.Definitions(
    assets=[
        transcripts,
        hook_files,
        journal_files,
        judge_run,
        warehouse,
        drift_snapshot,
        latest_report,
        loops.blocklist_run,
        loops.daily_digest,
        loops.evolution_run,
        upkeep.housekeeping,
        upkeep.ledger_backup,
    ],
    asset_checks=[data_quality],
    jobs=[
        dg.define_asset_job(
            "refresh", _QUICK, description="Read what is new, and bring all but the slow tables up to date."
        ),
        # To record an internal table takes longer than to build it, and here someone is waiting.
        dg.define_asset_job(
            "command_refresh",
            dg.AssetSelection.assets(*_PUBLIC, drift_snapshot).without_checks(),
            description="What a command runs: a refresh that records only the public tables.",
        ),
        dg.define_asset_job(
            "full_refresh",
            dg.AssetSelection.assets(warehouse, drift_snapshot).without_checks(),
            description="Read what is new and bring every table up to date.",
        ),
        dg.define_asset_job(
            "check", dg.AssetSelection.all_asset_checks(), description="Run the data-quality checks."
        ),
        dg.define_asset_job(
            "daily",
            dg.AssetSelection.assets(
                warehouse, drift_snapshot, loops.blocklist_run, loops.daily_digest, upkeep.housekeeping
            ),
            description=(
                "Refresh, run the checks, update the blocklist, write the digest, and prune what is old."
            ),
        ),
        dg.define_asset_job("judge", [judge_run], description="Judge the turns that are waiting."),
        dg.define_asset_job(
            "refresh_and_judge",
            _QUICK | dg.AssetSelection.assets(judge_run).without_checks(),
            description="What the sensor starts. With the judge off, it is a refresh.",
        ),
        dg.define_asset_job(
            "evolution", [loops.evolution_run], description="Assemble the evidence, and propose amendments."
        ),
        dg.define_asset_job("monthly", [upkeep.ledger_backup], description="Back the ledger up."),
    ],
    schedules=upkeep.schedules,
    sensors=[upkeep.new_raw_data],
    resources={"job": home_job},
    executor=dg.in_process_executor,
)
