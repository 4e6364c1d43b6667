"""Each table step as an op, with its tables' grain as blocking checks, and the op that publishes them."""

from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg
from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.features.upkeep.quality import run_checks
from beast_ledger.pipelines.refresh import TABLE_STEPS
from beast_ledger.pipelines.steps.draft import Built
from beast_ledger.pipelines.steps.step import Metadata, TableStep
from beast_ledger.pipelines.warehouse import contracts
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.reader import open_ledger

Results = Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]
_SOURCES = {
    "transcripts": "The agents' own transcripts. They are only ever read.",
    "hook_files": "`raw/hooks/*.jsonl`: one row for each run of a hook.",
    "journal_files": "`raw/journal/*.jsonl`: the judge's verdicts and spending, and your labels and marks.",
}
sources = [
    dg.AssetSpec(name, description=text, group_name="sources", kinds={"json"})
    for name, text in _SOURCES.items()
]


def _spec(step: TableStep, table: Table) -> dg.AssetSpec:
    columns = [dg.TableColumn(name, column.type, column.about) for name, column in table.columns.items()]
    schema = {"dagster/column_schema": dg.TableSchema(columns)} if columns else {}
    return dg.AssetSpec(
        table.name,
        deps=step.inputs,
        description=f"Internal. {table.description}" if table.is_internal else table.description,
        group_name=table.subject,
        kinds={"duckdb"},
        metadata={"dagster/table_name": table.relation, "mode": table.mode, **schema},
        skippable=True,
    )


def metadata_of(
    step: TableStep, table: Table, built: Built, execute: Callable[[str], DuckDBPyConnection]
) -> Metadata:
    found: Metadata = {"step": step.name, "step_seconds": built.seconds}
    if built.sessions is not None:
        found["sessions_rebuilt"] = built.sessions
    if not (table.is_internal and table.mode == "view"):  # To count a view is to run it.
        found["dagster/row_count"] = execute(f"select count(*) from {table.relation}").fetchall()[0][0]
    return found


def _is_last_to_build(context: dg.AssetExecutionContext, ledger: Ledger) -> bool:
    """Whether a selection ends here, with no op to publish it."""
    ops = context.run.step_keys_to_execute or context.job_def.graph.node_names()
    chosen = {key.to_user_string() for key in context.job_def.asset_layer.selected_asset_keys}
    building = {step.name for step in TABLE_STEPS if step.name in ops and chosen & set(step.outputs)}
    return "publish" not in ops and building <= ledger.steps_seen


def _build(
    context: dg.AssetExecutionContext, ledger: Ledger, step: TableStep
) -> Iterator[dg.MaterializeResult[Any]]:
    built = ledger.run(step)
    if _is_last_to_build(context, ledger):
        ledger.settle()
    tables = [table for table in step.tables if dg.AssetKey(table.name) in context.selected_asset_keys]
    if ledger.draft.is_published:
        with open_ledger(ledger.context.home) as connection:
            found = [metadata_of(step, table, built, connection.execute) for table in tables]
    else:
        found = [metadata_of(step, table, built, ledger.draft.staging.execute) for table in tables]
    for table, metadata in zip(tables, found, strict=True):
        yield dg.MaterializeResult(asset_key=table.name, metadata=metadata)


def _op(step: TableStep) -> dg.AssetsDefinition:
    grains = list(filter(None, map(contracts.grain, step.tables)))

    def result(table: str, problems: str | None = None) -> dg.AssetCheckResult:
        metadata = {"problems": problems, "remedy": contracts.REMEDY} if problems else {}
        return dg.AssetCheckResult(
            asset_key=table, check_name="grain", passed=not problems, metadata=metadata
        )

    @dg.multi_asset(
        name=step.name,
        specs=[_spec(step, table) for table in step.tables],
        check_specs=[
            dg.AssetCheckSpec("grain", asset=each.table, description=each.description, blocking=True)
            for each in grains
        ],
        can_subset=True,
    )
    def fill(context: dg.AssetExecutionContext, ledger: dg.ResourceParam[Ledger]) -> Results:
        checked = {key.asset_key.to_user_string() for key in context.selected_asset_check_keys}
        if not context.selected_asset_keys:  # Checks alone, which are of the published ledger.
            for outcome in run_checks(ledger.context, [each for each in grains if each.table in checked]):
                yield result(outcome.table, outcome.problems)
            return
        try:
            yield from _build(context, ledger, step)
        except contracts.BrokenContractError as error:
            if error.contract.table in checked:
                yield result(error.contract.table, "; ".join(error.problems))
            raise dg.Failure(str(error)) from None
        yield from map(result, sorted(checked))

    return fill


table_assets = [_op(step) for step in TABLE_STEPS]


@dg.multi_asset(
    name="publish",
    op_tags={"dagster/priority": "-1"},  # After the slow tables too, if the run has them.
    specs=[
        dg.AssetSpec(
            "ledger",
            # With the slow tables here, the UI would warn before each job that leaves them out.
            deps=[name for step in TABLE_STEPS if not step.is_slow for name in step.outputs],
            description="`ledger.duckdb`. Tables are built in a copy, which no reader sees before this step.",
            group_name="upkeep",
            kinds={"duckdb"},
        )
    ],
)
def publish(ledger: dg.ResourceParam[Ledger]) -> dg.MaterializeResult[Any]:
    ledger.publish(is_full=False)
    path = ledger.context.home.ledger
    return dg.MaterializeResult(metadata={"path": path, "megabytes": round(path.stat().st_size / 1e6, 1)})
