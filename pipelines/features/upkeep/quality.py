"""Data-quality checks on the published ledger: the tables' contracts, and warnings about what was read."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import set_failure
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.startup import tune_process
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.steps.freshness import list_inputs
from beast_ledger.pipelines.warehouse import catalog, contracts
from beast_ledger.pipelines.warehouse.contracts import Contract
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state

MOST_HOURS_BEHIND = 24
MOST_REJECTED_SHARE = 0.01
MOST_RISE_IN_UNKNOWN_ROWS = 0.05


class Expectation(NamedTuple):
    """A warning, from Great Expectations, that the one figure which `query` gives is too high."""

    table: str
    name: str
    description: str
    remedy: str
    query: Callable[[Home, DuckDBPyConnection], str]
    at_most: float


Check = Contract | Expectation


@dataclass(frozen=True)
class CheckOutcome:
    table: str
    check: str
    description: str
    has_passed: bool
    problems: str | None
    remedy: str | None


def _hours_behind(home: Home, connection: DuckDBPyConnection) -> str:
    refreshed_at = read_state(connection).get("refreshed_at", "2000-01-01T00:00:00+00:00")
    hours = (datetime.now(UTC) - datetime.fromisoformat(refreshed_at)).total_seconds() / 3600
    so_far = ReadSoFar.of(connection)
    is_behind = bool(so_far.changed(list_inputs(home, so_far)))
    return f"select {hours if is_behind else 0:.1f}::double as hours_behind"


EXPECTATIONS = (
    Expectation(
        "turns",
        "freshness",
        f"No transcript has waited unread since a refresh over {MOST_HOURS_BEHIND} hours ago.",
        "Run `beast refresh`.",
        _hours_behind,
        MOST_HOURS_BEHIND,
    ),
    Expectation(
        "rejected_lines",
        "share",
        f"At most {MOST_REJECTED_SHARE:.0%} of lines were rejected.",
        'See which and why with `beast sql "from rejected_lines"`.',
        lambda *_: sql.read("queries/archive/rejected_share.sql"),
        MOST_REJECTED_SHARE,
    ),
    Expectation(
        "row_types",
        "no_sudden_rise",
        f"In the latest week, unknown rows rose by at most {MOST_RISE_IN_UNKNOWN_ROWS:.0%} of all rows.",
        "The client's format may have changed. Upgrade beast-ledger, and see "
        '`beast sql "from row_types where not is_known"`.',
        lambda *_: sql.read("queries/archive/rise_in_unknown_rows.sql"),
        MOST_RISE_IN_UNKNOWN_ROWS,
    ),
)


def advisory_checks() -> list[Check]:
    """Those that never stop a refresh."""
    return [
        *(each for table in catalog.tables().values() for each in contracts.advisory(table)),
        *EXPECTATIONS,
    ]


def all_checks() -> list[Check]:
    return [*filter(None, map(contracts.grain, catalog.tables().values())), *advisory_checks()]


def run_checks(context: Context, chosen: Iterable[Check] | None = None) -> list[CheckOutcome]:
    """A failure shows in `beast status` and the digest, until a run of them all passes."""
    checks, outcomes = all_checks() if chosen is None else list(chosen), list[CheckOutcome]()
    with open_ledger(context.home, context.config.timezone) as connection:
        for done, check in enumerate(checks):
            context.progress("Checking", done, len(checks))
            if isinstance(check, Contract):
                problems, remedy = check.problems(connection.execute), contracts.REMEDY
            else:
                problems, remedy = _unmet(check, context.home, connection), check.remedy
            advice = ("; ".join(problems), remedy) if problems else (None, None)
            outcomes.append(CheckOutcome(check.table, check.name, check.description, not problems, *advice))
    if failed := [f"{each.table}.{each.check}" for each in outcomes if not each.has_passed]:
        set_failure(context.home, "check", f"{', '.join(failed)}. Run `beast check`.")
    elif set(checks) >= set(advisory_checks()):
        set_failure(context.home, "check", None)
    return outcomes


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


def _unmet(check: Expectation, home: Home, connection: DuckDBPyConnection) -> list[str]:
    gx, frames = _library()
    frame = connection.execute(check.query(home, connection)).df()
    (column,) = frame.columns
    expectation = gx.expectations.ExpectColumnValuesToBeBetween(column=column, max_value=check.at_most)
    is_met = frames.get_batch({"dataframe": frame}).validate(expectation).success
    return [] if is_met else [f"{column} is {frame[column][0]}"]
