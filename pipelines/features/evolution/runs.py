"""The record of the evolution's runs, from which the status line learns of failures and silence."""

from itertools import takewhile
from typing import Any

from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import set_failure
from beast_ledger.pipelines.core.home import Home

STREAM = "evolution"
STAGE = "evol"  # The status line's badge is named after it.
_STALE_DAYS = {"weekly": 10, "monthly": 34}


def _runs(home: Home) -> list[journal.JournalRow]:
    return [row for row in journal.read(home, STREAM) if row.type == "evolution_run"]


def record_run(home: Home, problem: str | None) -> int:
    """Returns how many runs in a row have now failed."""
    journal.append(home, STREAM, journal.new_row("evolution_run", has_failed=problem is not None))
    failures = len(list(takewhile(lambda row: row.body.get("has_failed"), reversed(_runs(home)))))
    set_failure(home, STAGE, problem, failures)
    return failures


def evolution_part(context: Context) -> dict[str, Any]:
    """For the snapshot. Where nothing is scheduled, nothing can be overdue."""
    runs, days = _runs(context.home), _STALE_DAYS.get(context.config.evolution.cadence)
    if not (runs and days and context.config.background.enabled):
        return {}
    return {"last_run_at": runs[-1].at, "stale_days": days}
