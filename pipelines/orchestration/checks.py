"""The data-quality suites as asset checks. They read the published ledger, and take no lock."""

from collections.abc import Iterator

import dagster as dg

from beast_ledger.pipelines.failures import set_failure
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.quality import all_checks, run_check
from beast_ledger.pipelines.warehouse.reader import open_ledger


@dg.multi_asset_check(
    specs=[dg.AssetCheckSpec(c.name, asset=c.table, description=c.description) for c in all_checks()],
    can_subset=True,
)
def data_quality(
    context: dg.AssetCheckExecutionContext, job: dg.ResourceParam[Job]
) -> Iterator[dg.AssetCheckResult]:
    keys = context.selected_asset_check_keys
    selected = [c for c in all_checks() if dg.AssetCheckKey(dg.AssetKey(c.table), c.name) in keys]
    failed = []
    with open_ledger(job.home, job.config.timezone) as connection:
        for done, check in enumerate(selected):
            job.progress("Checking", done, len(selected))
            problems = run_check(check, job, connection)
            failed += [f"{check.table}.{check.name}"] if problems else []
            yield dg.AssetCheckResult(
                asset_key=check.table,
                check_name=check.name,
                passed=not problems,
                metadata={"problems": "; ".join(problems), "remedy": check.remedy} if problems else {},
            )
    if failed or len(selected) == len(all_checks()):
        set_failure(job.home, "check", f"{', '.join(failed)}. Run `beast check`." if failed else None)
