"""Data-quality checks, as Great Expectations suites. Most are generated from the table definitions."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.startup import tune_process
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.reader import read_state

MOST_HOURS_BEHIND = 24
MOST_REJECTED_SHARE = 0.01
MOST_RISE_IN_UNKNOWN_ROWS = 0.05

# An expectation's class name and arguments. The library takes seconds to import, so that waits for a run.
Expectation = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Check:
    table: str
    name: str
    description: str
    remedy: str
    query: str | Callable[[Job, DuckDBPyConnection], str]
    expectations: list[Expectation]


_REPORT_IT = "This is a fault in Beast Ledger, or the ledger was edited by hand. Please report it."


def _between(column: str, low: float | None, high: float | None) -> Expectation:
    return "ExpectColumnValuesToBeBetween", {"column": column, "min_value": low, "max_value": high}


def _grain(table: Table) -> Iterator[Check]:
    if not table.key:
        return
    present: list[Expectation] = [("ExpectColumnValuesToNotBeNull", {"column": name}) for name in table.key]
    unique: Expectation = (
        ("ExpectColumnValuesToBeUnique", {"column": table.key[0]})
        if len(table.key) == 1
        else ("ExpectCompoundColumnsToBeUnique", {"column_list": table.key})
    )
    key = ", ".join(table.key)
    query = f"select {key} from {table.name}"
    yield Check(table.name, "grain", f"One row per {key}.", _REPORT_IT, query, [*present, unique])


def _ranges(table: Table) -> Iterator[Check]:
    expectations: list[Expectation] = []
    for name, column in table.columns.items():
        if column.values:
            expectations.append(("ExpectColumnValuesToBeInSet", {"column": name, "value_set": column.values}))
        if column.at_least is not None or column.at_most is not None:
            expectations.append(_between(name, column.at_least, column.at_most))
    columns = [f'"{arguments["column"]}"' for _, arguments in expectations]
    if "rate_low" in table.columns:
        columns.append("rate not between rate_low and rate_high as rate_outside_interval")
        expectations.append(
            ("ExpectColumnValuesToBeInSet", {"column": "rate_outside_interval", "value_set": [False]})
        )
    if expectations:
        query = f"select {', '.join(columns)} from {table.name}"
        yield Check(
            table.name, "ranges", "Values lie in their stated ranges.", _REPORT_IT, query, expectations
        )


def _references(table: Table) -> Iterator[Check]:
    targets = {name: column.references for name, column in table.columns.items() if column.references}
    dangling = [
        f"if(child.{name} in (select {catalog.tables()[target].key[0]} from {target}), null, child.{name})"
        f" as dangling_{name}"
        for name, target in targets.items()
    ]
    if targets:
        yield Check(
            table.name,
            "references",
            f"Ids lead to rows of {', '.join(sorted(set(targets.values())))}.",
            _REPORT_IT,
            f"select {', '.join(dangling)} from {table.name} as child",
            [("ExpectColumnValuesToBeNull", {"column": f"dangling_{name}"}) for name in targets],
        )


def _hours_behind(job: Job, connection: DuckDBPyConnection) -> str:
    refreshed_at = read_state(connection).get("refreshed_at", "2000-01-01T00:00:00+00:00")
    hours = (datetime.now(UTC) - datetime.fromisoformat(refreshed_at)).total_seconds() / 3600
    so_far = ReadSoFar.of(connection)
    is_behind = bool(so_far.changed(job.list_sources(so_far)))
    return f"select {hours if is_behind else 0:.1f}::double as hours_behind"


@cache
def all_checks() -> list[Check]:
    public = [table for table in catalog.tables().values() if not table.is_internal]
    return [
        *(check for table in public for make in (_grain, _ranges, _references) for check in make(table)),
        Check(
            "turns",
            "freshness",
            f"No transcript has waited unread since a refresh over {MOST_HOURS_BEHIND} hours ago.",
            "Run `beast refresh`.",
            _hours_behind,
            [_between("hours_behind", None, MOST_HOURS_BEHIND)],
        ),
        Check(
            "rejected_lines",
            "share",
            f"At most {MOST_REJECTED_SHARE:.0%} of lines were rejected.",
            'See which and why with `beast sql "from rejected_lines"`.',
            sql.read("queries/rejected_share.sql"),
            [_between("rejected_share", None, MOST_REJECTED_SHARE)],
        ),
        Check(
            "row_types",
            "no_sudden_rise",
            f"In the latest week, unknown rows rose by at most {MOST_RISE_IN_UNKNOWN_ROWS:.0%} of all rows.",
            "The client's format may have changed. Upgrade beast-ledger, and see "
            '`beast sql "from row_types where not is_known"`.',
            sql.read("queries/rise_in_unknown_rows.sql"),
            [_between("rise_in_unknown_share", None, MOST_RISE_IN_UNKNOWN_ROWS)],
        ),
    ]


@cache
def _library() -> tuple[Any, Any]:
    """Great Expectations, and a way to hand it a data frame, with no files, telemetry or progress bars."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    tune_process()  # Dagster may have started this one.
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(project_config=config, mode="ephemeral").data_sources.add_pandas("ledger")
    return gx, source.add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")


def run_check(check: Check, job: Job, connection: DuckDBPyConnection) -> list[str]:
    """Return what is wrong, one line for each unmet expectation."""
    gx, frames = _library()
    query = check.query if isinstance(check.query, str) else check.query(job, connection)
    expectations = [getattr(gx.expectations, name)(**arguments) for name, arguments in check.expectations]
    batch = frames.get_batch({"dataframe": connection.execute(query).df()})
    outcome = batch.validate(gx.ExpectationSuite(f"{check.table}.{check.name}", expectations=expectations))
    return [_describe(result) for result in outcome.results if not result.success]


def _describe(result: Any) -> str:
    arguments = result.expectation_config.kwargs
    column = arguments.get("column") or ", ".join(arguments["column_list"])
    if "unexpected_count" not in result.result:
        return f"{column} could not be checked"
    example = result.result["partial_unexpected_list"][0]
    if result.result["element_count"] == 1:
        return f"{column} is {example}"
    return f"{column}: {result.result['unexpected_count']} unexpected, such as {example}"
