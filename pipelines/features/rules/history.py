"""Holds the ledger's sessions against a target's rules: those that it governed, since each rule existed."""

import os
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.models.check_language.deeds import normal_path
from beast_ledger.models.rules.history import Record, Session, SessionReader, Tally
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.transcript.projects import fold_worktree, within
from beast_ledger.models.transcript.turn import Turn
from beast_ledger.pipelines.core.git import git
from beast_ledger.pipelines.features.rules.checks_file import RuleSet
from beast_ledger.pipelines.features.rules.client_state import checkout_around
from beast_ledger.pipelines.features.rules.finding import read_target
from beast_ledger.pipelines.features.rules.loading import Loaded, agent_names, loaded_as
from beast_ledger.pipelines.features.rules.targets import Target
from beast_ledger.pipelines.sources.agents import CLAUDE_CODE
from beast_ledger.pipelines.steps.scoring.replay import load_turns, plan_turns
from beast_ledger.pipelines.warehouse.reader import listed


class History(NamedTuple):
    project: str | None
    session_count: int
    records: dict[str, Record]  # By rule, for those with checks.


class Replayed(NamedTuple):
    session: Session
    turn: Turn
    day: str
    branch: str | None
    is_owned: bool  # A fork is shown the turns that it copied.


def line_times(target: Target) -> dict[int, datetime]:
    """When each line last changed, by git. Empty where git cannot tell."""
    source = target.source.resolve()
    blame = git(source.parent, "blame", "-w", "-M", "--no-textconv", "--line-porcelain", "--", source.name)
    saved = source.stat().st_mtime  # Git dates a line that is not yet committed as now.
    stamps = re.findall(r"(?m)^([0-9a-f]{40,}) \d+ \d+.*\n(?:.*\n){6}committer-time (\d+)$", blame)
    times = [int(stamp) if commit.strip("0") else saved for commit, stamp in stamps]
    if len(times) != len(target.text.removesuffix("\n").split("\n")):  # A template, whose lines differ.
        times = [max(times)] * (target.text.count("\n") + 1) if times else []
    return {line: datetime.fromtimestamp(time, UTC) for line, time in enumerate(times, 1)}


def _since(rule: Rule, times: dict[int, datetime]) -> datetime | None:
    return max(times[line] for line in range(rule.line, rule.last_line + 1)) if times else None


def _loaded_since(loaded: Loaded) -> datetime | None:
    """When its import was written, or the last file that stood in its way was deleted."""
    times = [line_times(read_target(path)).get(line) for path, line in loaded.imported_at]
    if loaded.folder and (top := checkout_around(loaded.folder)):
        rivals = [str(path) for path in loaded.rivals if path.is_relative_to(top)]
        deleting = ("log", "-1", "--diff-filter=D", "--format=%ct", "--", *rivals)
        if rivals and (deleted := git(top, *deleting)).isdigit():
            times.append(datetime.fromtimestamp(int(deleted), UTC))
    return max(filter(None, times), default=None)


def _place(target: Target, cwd: str, root: str) -> Path | None:
    """Where to ask what a session loaded. A worktree or a copy is taken to be like the original."""
    if target.project:
        return target.project / (within(normal_path(cwd), normal_path(root)) or "")
    # A transcript is untrusted, and to look at a network path is to contact its host.
    return (
        Path(cwd)
        if os.path.isabs(cwd) and not cwd.startswith(("//", "\\\\")) and os.path.isdir(cwd)
        else None
    )


def _held_to(target: Target, sessions: list[tuple[Session, str, str]]) -> list[Session]:
    """Of sessions with their agent and working directory, those that loaded the target."""
    loaded_in = cache(lambda agent, place: loaded_as(target.path, agent, place))
    since = cache(_loaded_since)
    is_loaded = target.kind == "rules" and target.has_rule_file_name
    held = []
    for session, agent, cwd in sessions if target.kind == "rules" else ():
        if agent in agent_names() and (loaded := loaded_in(agent, _place(target, cwd, session.root))):
            is_loaded = True
            held += [session] * ((since(loaded) or session.started_at) <= session.started_at)
    # No folder decides on a skill, an agent or a hook, nor on a draft that nothing loads.
    return held if is_loaded else [session for session, agent, _ in sessions if agent == CLAUDE_CODE]


def _root(cwd: str, project: str, governed: set[str]) -> str | None:
    if not governed:
        return cwd
    cwd = normal_path(cwd)
    for folder in governed:
        is_inside = within(cwd, folder) is not None
        if within(normal_path(project), folder) == "" and (fold_worktree(cwd) != cwd or not is_inside):
            return cwd  # A worktree.
        if is_inside:
            return folder
    return None


def sessions_under(
    connection: DuckDBPyConnection, project: Path | None, only: Collection[str] | None = None
) -> list[tuple[Session, str, str]]:
    """Each with its agent and its working directory."""
    # As typed too: the sessions may have been copied from another system.
    spellings = (project, project.absolute(), project.resolve()) if project else ()
    governed = {normal_path(str(each)) for each in spellings}
    return [
        (Session(session_id, root, started_at), agent, cwd)
        for session_id, agent, cwd, home, started_at in connection.execute(
            "select session_id, agent, cwd, project, started_at from sessions"
        ).fetchall()
        if cwd
        and started_at
        and (only is None or session_id in only)
        and (root := _root(cwd, home or cwd, governed))
    ]


def replayed(connection: DuckDBPyConnection, sessions: Collection[Session]) -> Iterator[Replayed]:
    """Session by session, in order."""
    by_id = {session.id: session for session in sessions}
    if not by_id:
        return
    connection.execute(f"create or replace temp table pending as from {listed(by_id)} as ids (session_id)")
    rows = connection.execute("select turn_id, started_at::date::varchar, git_branch from turns").fetchall()
    known = {turn_id: (day or "", branch) for turn_id, day, branch in rows}
    for planned, turn in load_turns(connection, plan_turns(connection)):
        if turn.id in known:
            yield Replayed(by_id[planned.session_id], turn, *known[turn.id], planned.is_owned)


def read_history(
    connection: DuckDBPyConnection,
    rule_set: RuleSet,
    project: Path | None,
    check_commands: tuple[str, ...],
    only: Collection[str] | None = None,
) -> History:
    target = rule_set.target
    project = project or target.project
    sessions = _held_to(target, sessions_under(connection, project, only))
    times = line_times(target)
    tallies = [Tally(rule, _since(rule, times)) for rule in rule_set.rules if rule.checks]
    for session, turns in groupby(
        replayed(connection, sessions if tallies else ()), lambda each: each.session
    ):
        reader = SessionReader(session, tallies, target.kind, target.name, check_commands)
        for each in turns:
            reader.read(each.turn, each.day, each.branch, each.is_owned)
    return History(
        str(project) if project else None, len(sessions), {each.rule.id: each.record() for each in tallies}
    )
