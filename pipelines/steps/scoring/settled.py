"""Cuts from the plan the turns of a long session that its bookmark covers, and places the next bookmark."""

import hashlib
from itertools import accumulate

from beast_ledger import sql
from beast_ledger.pipelines.steps.scoring.bookmarks import code_digest
from beast_ledger.pipelines.steps.scoring.replay import PlannedTurn, want_turns
from beast_ledger.pipelines.warehouse.reader import read_state
from beast_ledger.pipelines.warehouse.writer import Staging

_LONG_SESSION_CALLS = 200
# Bookmarks are large, and DuckDB writes them all again when one changes.
_RECENT = "select session_id from sessions order by ended_at desc, session_id limit 20"
_UNSETTLED_TURNS = 3  # The last few still get late results, and are the likeliest to be rewound.


def skip_settled(staging: Staging, sessions: list[list[PlannedTurn]]) -> list[list[PlannedTurn]]:
    staging.execute(f"delete from internal.bookmarks where session_id not in ({_RECENT})")
    recent = {session_id for (session_id,) in staging.execute(_RECENT).fetchall()}
    long = {
        turns[0].session_id: turns
        for turns in sessions
        if turns[0].session_id in recent
        and sum(turn.size for turn in turns[:-_UNSETTLED_TURNS]) >= _LONG_SESSION_CALLS
    }
    if not long:
        return sessions
    want_turns(staging.connection, {turn.turn_id for turns in long.values() for turn in turns})
    contents = dict(staging.execute(sql.read("queries/detectors/turn_digests.sql")).fetchall())
    saved = "select digest, memory from internal.bookmarks semi join pending using (session_id)"
    memories = dict(staging.execute(saved).fetchall())
    method = code_digest() + read_state(staging.connection)["method:detectors"]
    for session_id, turns in long.items():
        described = (repr((turn, contents.get(turn.turn_id))) for turn in turns[:-1])
        before = list(accumulate(described, _chained, initial=method))
        start = next((number for number, digest in enumerate(before) if digest in memories), 0)
        end = max(start, len(turns) - _UNSETTLED_TURNS)
        turns[start] = turns[start]._replace(memory=memories.get(before[start], ""))
        turns[end] = turns[end]._replace(digest=before[end])
        long[session_id] = turns[start:]
    return [long.get(turns[0].session_id, turns) for turns in sessions]


def _chained(digest: str, text: str) -> str:
    return hashlib.sha256((digest + text).encode()).hexdigest()
