"""Gathers what `beast status` shows. It only reads."""

import os
from datetime import datetime

from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import failures
from beast_ledger.pipelines.features.guards.store import problems as guard_problems
from beast_ledger.pipelines.features.live.health import disk_bytes, hook_problems
from beast_ledger.pipelines.sources.discovery import places_of
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.steps.freshness import list_inputs
from beast_ledger.pipelines.steps.scoring.detectors import detector_versions
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state, scalar
from beast_ledger.reports.status import Status

# As one query, these would take DuckDB several times longer to plan.
_FIGURES = {
    "sessions": "select count(*) from sessions",
    "turns": "select count(*) from turns",
    "tool_calls": "select count(*) from internal.call_index",
    "scores": "select count(*) from scores",
    "unscored_sessions": "select count(*) from hook_sessions where not has_transcript",
    "rejected_lines": "select count(*) from rejected_lines",
    "files_read": "select count(*) from internal.source_files",
    "future_turns": "select count(*) from turns where started_at::date > current_date",
    "last_turn_day": """select max(started_at)::date::varchar from turns
        where started_at::date <= current_date""",
}


def gather_status(context: Context, looks_at_files: bool = True) -> Status:
    home = context.home
    status = Status(
        home=str(home.root),
        sources=[str(path) for path in places_of(home)],
        is_synthetic=home.is_synthetic,
    )
    status.problems += failures(home) + hook_problems(home) + guard_problems(home, os.getcwd())
    status.is_installed, status.is_paused = home.is_installed, home.paused.exists()
    status.is_judge_on = context.config.judge.enabled
    snapshot = read_snapshot(str(home.root)) or {}
    status.is_trial_running, status.advice = bool(snapshot.get("trial")), snapshot.get("advice", [])
    status.disk_bytes = disk_bytes(str(home.root))
    if not home.ledger.exists():
        status.files_waiting = len(list_inputs(home, ReadSoFar.of(None)).files)
        return status
    with open_ledger(home, context.config.timezone) as connection:
        for name, query in _FIGURES.items():
            setattr(status, name, scalar(connection, query))
        if looks_at_files:
            so_far = ReadSoFar.of(connection)
            listing = list_inputs(home, so_far)
            status.files_waiting = len(so_far.changed(listing))
            status.problems += so_far.problems(listing)
        state = read_state(connection)
        versions = detector_versions(context.config).items()
        status.are_scores_stale = status.turns > 0 and any(
            state.get(f"version:{name}") != version for name, version in versions
        )
        status.as_of = state.get("as_of") or None
        if refreshed_at := state.get("refreshed_at"):
            status.refreshed_at = datetime.fromisoformat(refreshed_at)
    status.has_ledger = True
    status.ledger_bytes = home.ledger.stat().st_size
    return status
