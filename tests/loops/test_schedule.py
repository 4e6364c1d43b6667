"""The loops under Dagster."""

import dagster as dg

from beast_ledger.pipelines.orchestration import definitions
from tests.support.habits import days_ago


def test_the_digest_is_backfilled_in_one_run(habit):
    days = [str(days_ago(count).date()) for count in (4, 3, 2)]
    span = {"dagster/asset_partition_range_start": days[0], "dagster/asset_partition_range_end": days[-1]}
    result = definitions.defs.resolve_implicit_global_asset_job_def().execute_in_process(
        asset_selection=[dg.AssetKey("daily_digest")], tags=span
    )
    assert sorted(event.partition for event in result.get_asset_materialization_events()) == days
    assert sorted(path.stem for path in habit.home.digests.iterdir()) == [*days, "LATEST"]
