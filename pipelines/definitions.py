"""What `beast dev` and `dagster dev` load."""

import dagster as dg

from beast_ledger.pipelines.defs import automation, checks, follow_ups, history, resources, tables

defs = dg.Definitions(
    assets=[*tables.sources, *tables.table_assets, tables.publish, *follow_ups.follow_up_assets],
    asset_checks=[checks.data_quality],
    jobs=[*automation.jobs, history.record_outside_builds],
    schedules=automation.schedules,
    sensors=[automation.new_raw_data, history.outside_builds],
    resources={"ledger": resources.ledger_resource},
    executor=dg.in_process_executor,  # The ops of a run share one staged copy, and its lock.
)
