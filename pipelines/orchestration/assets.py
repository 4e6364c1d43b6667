"""The assets. All tables are built by one op, so that a run publishes them together or not at all."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from beast_ledger.pipelines.failures import recording_failure
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.snapshot import publish_snapshot
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.build import build_tables
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.reader import open_ledger, scalar

transcripts = dg.AssetSpec(
    "transcripts",
    group_name="sources",
    description="Claude Code's JSONL transcripts under `CLAUDE_CONFIG_DIR`. They are only ever read.",
    kinds={"json"},
)

hook_files = dg.AssetSpec(
    "hook_files",
    group_name="sources",
    description="`raw/hooks/*.jsonl`: one row for each run of a hook.",
    kinds={"json"},
)
journal_files = dg.AssetSpec(
    "journal_files",
    group_name="sources",
    description="`raw/journal/*.jsonl`: the judge's verdicts and spending, and your labels and marks.",
    kinds={"json"},
)


def _spec(table: Table) -> dg.AssetSpec:
    columns = [dg.TableColumn(name, column.type, column.about) for name, column in table.columns.items()]
    schema = {"dagster/column_schema": dg.TableSchema(columns)} if columns else {}
    return dg.AssetSpec(
        table.name,
        deps=table.depends_on or [table.source],
        description=f"Internal. {table.description}" if table.is_internal else table.description,
        group_name=table.group,
        kinds={"duckdb"},
        metadata={"dagster/table_name": table.relation, **schema},
        skippable=True,
    )


@dg.multi_asset(specs=[_spec(table) for table in catalog.tables().values()], can_subset=True)
def warehouse(
    context: dg.AssetExecutionContext, job: dg.ResourceParam[Job]
) -> Iterator[dg.MaterializeResult[Any]]:
    selected = {key.to_user_string() for key in context.selected_asset_keys}
    with recording_failure(job.home, "refresh"):
        seconds = build_tables(job, selected)
    for warning in job.warnings:
        context.log.warning(warning)
    tables = [table for table in catalog.tables().values() if table.name in selected]
    with open_ledger(job.home) as connection:
        # To count a view is to run it, which only a public one is worth.
        counted = (table for table in tables if not (table.is_internal and table.build == "view"))
        counts = {
            table.name: scalar(connection, f"select count(*) from {table.relation}") for table in counted
        }
    for table in tables:
        metadata = {"seconds": round(seconds[table.name], 3)}
        if table.name in counts:
            metadata["dagster/row_count"] = counts[table.name]
        yield dg.MaterializeResult(asset_key=table.name, metadata=metadata)


@dg.asset(
    deps=[
        table.name for table in catalog.tables().values() if table.group in ("rates", "behaviour", "judge")
    ],
    group_name="outputs",
    kinds={"html"},
)
def latest_report(job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """`reports/latest.html`: the page that `beast report` writes."""
    from beast_ledger.pipelines.reporting.publish import publish_report

    report = publish_report(job)
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(report.page), "findings": len(report.findings)}
    )


@dg.asset(
    deps=["dated_scores", "leak_rates", "beast_index", "calibration"], group_name="outputs", kinds={"json"}
)
def drift_snapshot(job: dg.ResourceParam[Job]) -> dg.MaterializeResult[Any]:
    """`snapshot.json`: the drift block, switches and thresholds that the hooks read."""
    if not job.is_live:
        return dg.MaterializeResult(metadata={"skipped": "a side home, or a run as of another day"})
    with recording_failure(job.home, "snapshot"):
        snapshot = publish_snapshot(job.home)
    return dg.MaterializeResult(metadata={"has_drift": bool(snapshot["drift"].get("text"))})
