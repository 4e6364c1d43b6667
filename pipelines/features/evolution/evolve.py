"""One run of the evolution, with its result recorded for the status line and the schedule."""

from pathlib import Path

from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.evolution.propose import propose
from beast_ledger.pipelines.features.evolution.runs import record_run
from beast_ledger.reports.evolution.inputs import Inputs
from beast_ledger.reports.evolution.proposals import Evolution


def evolve(context: Context, inputs: Inputs, path: Path, may_ask: bool = True) -> tuple[Evolution, int]:
    """Also returns how many runs in a row have failed."""
    run = propose(context, inputs, path, may_ask)
    if context.as_of or not may_ask:
        return run, 0  # It is no run of today's evolution.
    problem = f"{' '.join(run.dropped)} See {run.file}." if run.outcome == "llm_failed" else None
    failures = record_run(context.home, problem)
    return run, failures
