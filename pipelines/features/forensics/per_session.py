"""Builds `call_modes` and `adsr_profiles` for the pending sessions. No other forensic step reads text."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter

import numpy as np
from duckdb import DuckDBPyConnection

from beast_ledger.models.forensics import adsr
from beast_ledger.models.forensics.modes import mode_of
from beast_ledger.models.forensics.stuck import stuck_calls
from beast_ledger.models.transcript.turn import Call
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.spool import Spool
from beast_ledger.pipelines.steps.scoring.replay import load_turns, plan_turns
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.writer import Staging

_PENDING = "session_id in (select session_id from pending)"


def fill(context: Context, staging: Staging) -> None:
    folder = staging.new_folder("forensics")
    with Spool(folder) as spool:
        for rows in _mode_rows(context, staging.connection):
            spool.extend("call_modes", rows)
        spool.extend("adsr_profiles", _profile_rows(staging.connection))
    types = {name: catalog.table(name).types for name in ("adsr_profiles", "call_modes")}
    staging.replace_pending(
        "adsr_profiles", f"from {spooled(folder, 'adsr_profiles', types['adsr_profiles'])}"
    )
    staging.replace_pending(
        "call_modes",
        f"""select found.* exclude (message_id) replace (
            coalesce(list_sum([input_tokens, output_tokens, cache_read_tokens, cache_write_tokens]), 0)
            / greatest(tool_call_count, 1) as tokens
        )
        from {spooled(folder, "call_modes", types["call_modes"] | {"message_id": "varchar"})} as found
        left join messages using (message_id)""",
    )


def _mode_rows(context: Context, connection: DuckDBPyConnection) -> Iterator[list[dict[str, object]]]:
    alerts = connection.execute(f"select tool_call_id from spiral_alerts where {_PENDING}").fetchall()
    alerted = {call_id for (call_id,) in alerts}
    plan = [planned for planned in plan_turns(connection) if planned.is_owned]
    for done, (planned, turn) in enumerate(load_turns(connection, plan)):
        context.progress("Modelling sessions", done, len(plan))
        threads: dict[str | None, list[Call]] = {}
        for call in turn.calls:
            threads.setdefault(call.agent_id, []).append(call)
        stuck = {call_id for calls in threads.values() for call_id in stuck_calls(calls, alerted)}
        yield [
            {
                "tool_call_id": call.id,
                "session_id": planned.session_id,
                "turn_id": None if turn.kind == "none" else turn.id,
                "message_id": call.message_id,
                "agent_id": call.agent_id,
                "position": call.position,
                "tool": call.tool,
                "mode": mode_of(call.kind, call.tool, call.input),
                "is_stuck": call.id in stuck,
            }
            for call in turn.calls
        ]


def _profile_rows(connection: DuckDBPyConnection) -> Iterator[dict[str, object]]:
    timed = connection.execute(
        f"""select session_id, turn_id, epoch(called_at) as seconds from tool_calls
        where {_PENDING} and called_at is not null order by session_id, seconds"""
    ).fetchall()
    for session_id, calls in groupby(timed, itemgetter(0)):
        spans: dict[str | None, list[float]] = {None: []}
        for _, turn_id, seconds in calls:
            for span in {None, turn_id}:
                spans.setdefault(span, []).append(seconds)
        for turn_id, times in spans.items():
            if turn_id is None or len(times) >= adsr.FEWEST_CALLS:
                profile_id = f"{session_id}/{turn_id}" if turn_id else session_id
                yield {
                    "profile_id": profile_id,
                    "session_id": session_id,
                    "turn_id": turn_id,
                    **_profile(times),
                }


def _profile(times: list[float]) -> dict[str, object]:
    seconds = np.array(times)
    row = {"call_count": len(times), "active_minutes": float(adsr.active_minutes(seconds)[-1])}
    curve = adsr.effort_curve(seconds)
    if curve is None:
        return {**row, "status": "too_short"}
    envelope = adsr.fit_envelope(curve)
    return {
        **row,
        **asdict(envelope),
        "status": "fitted" if envelope.r_squared >= adsr.GOOD_FIT else "poor_fit",
        "effort": curve.round(3).tolist(),
    }
