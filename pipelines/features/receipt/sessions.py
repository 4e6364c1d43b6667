"""Finds the sessions that may hold a branch's work, and loads them from the ledger."""

import math
import os
import re
from collections.abc import Collection, Sequence
from itertools import groupby

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.receipt.edits import absolute, relative
from beast_ledger.models.receipt.work import Lineage, Session
from beast_ledger.models.transcript.excerpts import file_name
from beast_ledger.pipelines.steps.scoring.replay import load_turns, plan_turns
from beast_ledger.pipelines.warehouse.reader import listed, quote

MOST_SESSIONS = 40
_MOST_NAMES = 500


def _linked_root(path: str, roots: Sequence[str]) -> str | None:
    """Another name for a checkout, where a path reaches it through a link."""
    # A transcript is untrusted, and to look at a network path is to contact its host.
    if not os.path.isabs(path) or path.startswith(("//", "\\\\")) or "\0" in path:
        return None
    rest = relative(os.path.realpath(path), "", roots)
    return path.removesuffix(rest).rstrip("/") if rest is not None and path.endswith(rest) else None


def _is_inside(path: str, roots: Sequence[str]) -> bool:
    return relative(path, "", roots) is not None or _linked_root(path, roots) is not None


def sessions_in(connection: DuckDBPyConnection, roots: Sequence[str]) -> list[str]:
    """The latest first. One may have begun above the repository, and gone into it."""
    places = connection.execute(
        """select session_id, list(distinct place) from (
            select session_id, cwd as place, started_at from turns
            union all select session_id, project, started_at from sessions
        ) where place is not null group by session_id order by max(started_at) desc"""
    ).fetchall()
    inside = {place: _is_inside(place, roots) for place in {each for _, own in places for each in own}}
    return [session_id for session_id, own in places if any(map(inside.get, own))]


def candidates(
    connection: DuckDBPyConnection, nearby: list[str], lineage: Lineage, paths: Collection[str]
) -> list[str]:
    """Those on a branch of the name, or naming it or its worktree, then those that edited its files."""
    names = sorted({file_name(path) for path in paths})[:_MOST_NAMES]
    linked = list(lineage.checkouts.items())[1:]
    folders = [file_name(folder) for folder, branch_at in linked if branch_at(math.inf) in lineage.names]
    mention = rf"\b({'|'.join(map(re.escape, [*lineage.names, *folders]))})\b"
    query = sql.read("queries/receipt/candidates.sql").format(
        sessions=listed(nearby),
        branches=listed(lineage.names),
        files=listed(names),
        since=lineage.since,
        mention=quote(mention),
    )
    return [session_id for (session_id,) in connection.execute(query).fetchall()]


def load_sessions(
    connection: DuckDBPyConnection, ids: Collection[str], roots: Sequence[str] = ()
) -> list[Session]:
    """With no roots, each session's own folders stand for its checkout."""
    connection.execute(f"create or replace temp table pending as from {listed(ids)} as ids (session_id)")
    sessions = {}
    for session_id, cwd, project in connection.execute(
        "select session_id, cwd, project from sessions semi join pending using (session_id)"
    ).fetchall():
        own = list(roots) or [project or ""]
        is_removed_worktree = (
            cwd and relative(cwd, "", own) is None and relative(project, "", own) is not None
        )
        sessions[session_id] = Session(session_id, own + [cwd] * bool(is_removed_worktree), cwd or "")
    for session_id, key, branch in connection.execute(
        """select session_id, if(kind = 'call', tool_call_id, entry_id), git_branch from internal.entries
        where session_id in (from pending) and git_branch is not null"""
    ).fetchall():
        if session_id in sessions:
            sessions[session_id].branches[key] = branch
    plan = [planned for planned in plan_turns(connection) if planned.session_id in sessions]
    for session_id, loaded in groupby(load_turns(connection, plan), lambda pair: pair[0].session_id):
        for planned, turn in loaded:
            if turn.kind != "none":
                sessions[session_id].turns.append(turn)
                sessions[session_id].copied |= set() if planned.is_owned else {turn.id}
    for session in sessions.values():
        calls = (call for turn in session.turns for call in turn.calls if call.kind == "edit")
        for path in {session.cwd, *(absolute(call.path, call.cwd) for call in calls)}:
            if relative(path, "", session.roots) is None and (root := _linked_root(path, session.roots)):
                session.roots.append(root)
    return list(sessions.values())
