"""Fixes a new trial's outcomes, and estimates its length from the user's own history."""

import os
import time

from duckdb import DuckDBPyConnection

from beast_ledger.models.detectors.dimensions import JUDGED, STRUCTURAL
from beast_ledger.models.live.guards import Guard
from beast_ledger.models.trial import verdict
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.guards.backtest import backtest
from beast_ledger.pipelines.features.trial.results import outcomes_by_session
from beast_ledger.pipelines.warehouse.reader import listed, scalar
from beast_ledger.reports.trial.model import Trial

_HISTORY_DAYS = 60
_FEWEST_DAYS = 7
_SIGNALS = {"test_gate": "weakened_test", "bypass_gate": "bypass"}
_GATED = {
    "parallelism_gate": "parallelism",
    "action_gate": "action_over_announcement",
    "claim_gate": "verification_by_evidence",
}


def _moments_in_history(
    context: Context, connection: DuckDBPyConnection, feedback: str, guard: Guard | None
) -> str:
    """Where the feedback would have been due, as near as the replay can tell."""
    if guard:
        fired = backtest(connection, context.config, [guard])[guard.id].fired_turn_ids
        return f"select turn_id, null::varchar as tool_call_id from turns where turn_id in {listed(fired)}"
    if feedback in _SIGNALS:
        return f"select turn_id, tool_call_id from signal_events where signal = '{_SIGNALS[feedback]}'"
    if feedback in ("spiral", "blocker"):
        kind = "true" if feedback == "spiral" else "kind = 'repeated_call'"
        return f"select turn_id, tool_call_id from spiral_alerts where {kind}"
    if feedback not in _GATED:
        return "select turn_id, null::varchar as tool_call_id from turns"
    is_narrow = feedback == "claim_gate" and not context.config.feedback.claim_gate_when_unchecked
    return f"""select turn_id, null::varchar as tool_call_id from internal.offline_scores
        where score = 0 and source = 'structural' and dimension = '{_GATED[feedback]}'
            and {"reason = 'check_failed'" if is_narrow else "true"}"""


def design_trial(
    context: Context,
    connection: DuckDBPyConnection,
    feedback: str,
    amendment: str | None,
    probability: float,
    guard: Guard | None = None,
) -> Trial:
    now, outcomes = time.time(), verdict.outcomes_of(feedback)
    scored = [*STRUCTURAL, *(JUDGED if context.config.judge.enabled else ())]
    dimensions = [_GATED[feedback]] if feedback in _GATED else scored
    moments = _moments_in_history(context, connection, feedback, guard)
    connection.execute(
        f"""create or replace temp view recent_turns as
        select turn_id, session_id, turns.started_at as occurred_at
        from turns inner join sessions using (session_id)
        where agent in ('claude-code', 'codex', 'gemini')
            and sessions.started_at > now() - interval {_HISTORY_DAYS} day;
        create or replace temp table moments as from ({moments}) inner join recent_turns using (turn_id)"""
    )
    history = [session[outcomes[0]] for session in outcomes_by_session(connection, dimensions, now).values()]
    planned, scale = verdict.plan(history, probability)
    days = (now - (scalar(connection, "select epoch(min(occurred_at)) from recent_turns") or now)) / 86_400
    pace = sum(size > 0 for _, size in history) / max(_FEWEST_DAYS, days)
    key, salt = f"tr_{os.urandom(3).hex()}", os.urandom(16).hex()
    return Trial(
        key,
        feedback,
        amendment,
        salt,
        probability,
        outcomes,
        dimensions,
        scale,
        planned,
        pace,
        now,
        guard=guard.id if guard else None,
    )
