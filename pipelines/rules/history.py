"""Holds the ledger's sessions against a target's rules: those that it governed, since each rule existed."""

import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.models.projects import fold_worktree
from beast_ledger.models.rules.deeds import normal_path, within
from beast_ledger.models.rules.history import Record, Session, SessionReader, Tally
from beast_ledger.models.rules.rule import Rule
from beast_ledger.pipelines.replay import load_turns, plan_turns
from beast_ledger.pipelines.rules.checks_file import RuleSet
from beast_ledger.pipelines.rules.targets import Target
from beast_ledger.pipelines.sources.agents import CLAUDE_CODE, other_agents


class History(NamedTuple):
    project: str | None
    session_count: int
    records: dict[str, Record]  # By rule, for those with checks.


def line_times(target: Target) -> dict[int, datetime]:
    """When each line last changed, by git. Empty where git cannot tell."""
    source = target.source.resolve()
    try:
        done = subprocess.run(
            ["git", "-C", source.parent, "blame", "-w", "-M", "--line-porcelain", "--", source.name],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    saved = source.stat().st_mtime  # Git dates a line that is not yet committed as now.
    stamps = re.findall(rb"(?m)^([0-9a-f]{40,}) \d+ \d+.*\n(?:.*\n){6}committer-time (\d+)$", done.stdout)
    times = [int(stamp) if commit.strip(b"0") else saved for commit, stamp in stamps]
    if len(times) != len(target.text.removesuffix("\n").split("\n")):  # A template, whose lines differ.
        times = [max(times)] * (target.text.count("\n") + 1) if times else []
    return {line: datetime.fromtimestamp(time, UTC) for line, time in enumerate(times, 1)}


def _since(rule: Rule, times: dict[int, datetime]) -> datetime | None:
    return max(times[line] for line in range(rule.line, rule.last_line + 1)) if times else None


def _readers_of(target: Target) -> set[str]:
    """The agents that load the file."""
    readers = {name for name, agent in other_agents().items() if agent.rule_file == target.path.name}
    if not readers:
        return {CLAUDE_CODE}
    if target.path.name != "AGENTS.md" or not target.project:
        return readers
    own = target.path.with_name("CLAUDE.md")
    is_loaded = not own.is_file() or own.samefile(target.path) or b"AGENTS.md" in own.read_bytes()
    return readers | {CLAUDE_CODE} if is_loaded else readers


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


def read_history(
    connection: DuckDBPyConnection, rule_set: RuleSet, project: Path | None, check_commands: tuple[str, ...]
) -> History:
    target = rule_set.target
    project = project or target.project
    # As typed too: the sessions may have been copied from another system.
    spellings = (project, project.absolute(), project.resolve()) if project else ()
    governed = {normal_path(str(each)) for each in spellings}
    readers = _readers_of(target)
    sessions = {
        session_id: Session(session_id, root, started_at)
        for session_id, agent, cwd, home, started_at in connection.execute(
            "select session_id, agent, cwd, project, started_at from sessions"
        ).fetchall()
        if agent in readers and cwd and started_at and (root := _root(cwd, home or cwd, governed))
    }
    times = line_times(target)
    tallies = [Tally(rule, _since(rule, times)) for rule in rule_set.rules if rule.checks]
    if tallies and sessions:
        connection.execute("create temp table pending as select unnest(?) as session_id", [list(sessions)])
        days = dict(connection.execute("select turn_id, started_at::date::varchar from turns").fetchall())
        reading: tuple[str, SessionReader] | None = None
        for planned, turn in load_turns(connection, plan_turns(connection)):
            if not reading or reading[0] != planned.session_id:
                session = sessions[planned.session_id]
                reading = (
                    session.id,
                    SessionReader(session, tallies, target.kind, target.name, check_commands),
                )
            if turn.id in days:
                reading[1].read(turn, days[turn.id] or "", planned.is_owned)
    return History(
        str(project) if project else None, len(sessions), {each.rule.id: each.record() for each in tallies}
    )
