"""The judge as an asset. Its calls are made outside the ledger's lock, and write only the journal."""

from dataclasses import asdict
from typing import Any

import dagster as dg

from beast_ledger.pipelines.failures import set_failure
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.snapshot import publish_snapshot
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.build import build_tables


@dg.asset(deps=["turns", "scores", "corrections"], group_name="judge", kinds={"claude"})
def judge_run(job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """If the judge is enabled, has a model decide uncertain turns and score a sample, and journals both."""
    if not (job.config.judge.enabled and job.is_live):
        set_failure(job.home, "audit", None)
        return dg.MaterializeResult(metadata={"skipped": "the judge is off"})
    from beast_ledger.pipelines.judging.run import run_judge

    outcome = run_judge(job, job.judge_wish)
    # The journal feeds tables upstream. Left to the sensor, our own write would start another run.
    if outcome.has_written:
        build_tables(job, catalog.quick_tables())
        publish_snapshot(job.home)
    return dg.MaterializeResult(metadata={"outcome": dg.MetadataValue.json(asdict(outcome))})
