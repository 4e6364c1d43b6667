"""Adds the forensic tables to a session's timeline, and writes its page."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import fields
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from beast_ledger.models.forensics import adsr
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.invocation import program_for
from beast_ledger.pipelines.features.browse.lists import among
from beast_ledger.pipelines.features.forensics.timeline import whole_sessions
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.pages import render_replay, replay_path
from beast_ledger.reports.forensics.timeline import Point, Profile, Replay

_PAGES_KEPT = 20
_DRAWN_STEPS = np.linspace(0, 1, 81)


def gather_replays(connection: DuckDBPyConnection, session_ids: Collection[str]) -> list[Replay]:
    replays = whole_sessions(connection, session_ids)
    chosen = f"session_id {among(session_ids)}"
    calls = records(
        connection,
        f"""select
            tool_call_id, is_stuck, health, [predictability, entropy, run_normality] as parts,
            epoch(called_at) as seconds
        from call_modes
        inner join (select tool_call_id, called_at from tool_calls where {chosen}) using (tool_call_id)
        left join forensic_health using (tool_call_id)""",
    )
    by_id = {row["tool_call_id"]: row for row in calls}
    # By call, as the forensic tables file a turn that a fork carried on under the session that began it.
    begun = f"from episodes where episode_id in (select tool_call_id from tool_calls where {chosen})"
    episodes = {row["episode_id"]: row for row in records(connection, begun)}
    profiles = records(connection, f"from adsr_profiles where {chosen}")
    for replay in replays:
        points, replay.points = replay.points, []
        for point in points:
            replay.points.append(point)
            if call := by_id.get(point.tool_call_id):
                point.is_stuck, point.forensic_health = call["is_stuck"], call["health"]
                point.forensic_parts = None if call["health"] is None else call["parts"]
            if episode := episodes.get(point.tool_call_id):
                replay.points.append(_episode_point(episode, point))
        numbers = {point.turn_id: point.turn_number for point in points if point.kind == "prompt"}
        rows = (row for row in profiles if row["session_id"] == replay.session_id)
        own = [_profile(row, numbers) for row in rows if row["turn_id"] in (None, *numbers)]
        own.sort(key=lambda profile: profile.turn_number or 0)
        # A turn that holds all of the session's calls would only repeat its profile.
        replay.profiles = own[:1] + [each for each in own[1:] if each.call_count < own[0].call_count]
        if own and replay.profiles[0].effort:
            _spread_effort(replay.profiles[0], points, by_id)
    return replays


def _episode_point(episode: dict[str, Any], first: Point) -> Point:
    cost = wording.episode_cost(
        *(episode[name] for name in ("call_count", "tokens", "stuck_calls", "stuck_tokens"))
    )
    return Point(
        "episode",
        f"{wording.triggers(episode['triggers'])}: {cost}",
        turn_id=first.turn_id,
        agent_id=first.agent_id,
        evidence_ids=[episode["episode_id"], episode["last_call_id"]],
    )


def _profile(row: dict[str, Any], turn_numbers: dict[str | None, int | None]) -> Profile:
    parameters = {field.name: row[field.name] for field in fields(adsr.Envelope)} if row["effort"] else {}
    drawn = adsr.Envelope(**parameters).at(_DRAWN_STEPS).round(3).tolist() if parameters else []
    facts = row["status"], row["call_count"], row["active_minutes"], row["effort"] or []
    return Profile(row["turn_id"], turn_numbers.get(row["turn_id"]), *facts, drawn, parameters)


def _spread_effort(profile: Profile, points: list[Point], calls: dict[Any, dict[str, Any]]) -> None:
    """Give each call the effort at its moment, so that the curves can be drawn along the timeline."""
    timed = [(calls[point.tool_call_id]["seconds"], point) for point in points if point.tool_call_id in calls]
    timed = sorted((pair for pair in timed if pair[0] is not None), key=itemgetter(0))
    progress = adsr.active_minutes(np.array([seconds for seconds, _ in timed])) / profile.active_minutes
    fitted = np.interp(progress, _DRAWN_STEPS, profile.envelope).round(2)
    for (_, point), share, envelope in zip(timed, progress.tolist(), fitted.tolist(), strict=True):
        point.effort = profile.effort[min(int(share * adsr.BINS), adsr.BINS - 1)]
        point.envelope = envelope


def write_replay(home: Home, replay: Replay) -> Path:
    page = home.reports / replay_path(replay.session_id)
    write_private(page, render_replay(replay, home.is_synthetic, program_for(home)))
    return page


def prune_replays(home: Home) -> None:
    """Keep the latest pages, and those that the summary links to. Any other can be made again."""
    summary = home.reports / "forensics.html"
    with suppress(FileNotFoundError):  # Another command may be pruning too.
        links = summary.read_bytes() if summary.exists() else b""
        pages = sorted(home.reports.glob("replays/*.html"), key=lambda page: -page.stat().st_mtime)
        for page in pages[_PAGES_KEPT:]:
            if b"replays/" + os.fsencode(page.name) not in links:
                page.unlink()
