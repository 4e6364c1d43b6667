"""Finds the new models, client versions, Constitutions and rule files of a stretch of days."""

import os
import subprocess
from collections import Counter
from datetime import date

from duckdb import DuckDBPyConnection

from beast_ledger.models.changes.events import SLACK, Event, arrivals
from beast_ledger.pipelines.sources.agents import rule_file_names

_RULE_FOLDER = ".claude/rules"
_MOST_REPOSITORIES = 10
_GIT_SECONDS = 3
_IN_PROJECTS = "($projects = [] or list_contains($projects, project))"


def happenings(connection: DuckDBPyConnection, projects: list[str], first: date, last: date) -> list[Event]:
    """All from `first` to `last`, and maybe others. With no projects, those of every project."""
    usage = connection.execute(
        f"""select kind, day, name, project, count(*) from (
            select
                unnest(['model', 'client_version', 'constitution']) as kind,
                unnest([model, client_version, constitution_hash]) as name,
                turns.started_at::date as day,
                project,
            from turns
            inner join sessions using (session_id)
            left join hook_sessions using (session_id)
            where {_IN_PROJECTS}
        )
        where day <= $last
        group by all
        order by all""",
        {"projects": projects, "last": last},
    ).fetchall()
    events = []
    for kind in ("model", "client_version", "constitution"):
        # A session with no Constitution counts too, so that the first one is an arrival.
        uses = [(day, name or "", n) for k, day, name, _, n in usage if k == kind]
        events += [event for event in arrivals(kind, uses) if event.name]
    active = Counter(project for _, day, _, project, _ in usage if project and day >= first)
    events += _edits_to_rules(connection, projects, first, last)
    for project, _ in active.most_common(_MOST_REPOSITORIES):
        events += [event for event in _commits_to_rules(connection, project, first) if event.day <= last]
    return events


def _edits_to_rules(
    connection: DuckDBPyConnection, projects: list[str], first: date, last: date
) -> list[Event]:
    edits = connection.execute(
        f"""select distinct called_at::date as day, parse_filename(file_path, 'both_slash') as name,
        from tool_calls inner join sessions using (session_id)
        where
            tool_kind = 'edit' and outcome = 'ok' and day between $first and $last and {_IN_PROJECTS}
            and (list_contains($names, name) or replace(file_path, '\\', '/') like $in_folder)""",
        {
            "projects": projects,
            "first": first,
            "last": last,
            "names": rule_file_names(),
            "in_folder": f"%{_RULE_FOLDER}/%.md",
        },
    )
    return [Event("rule_file", day, name) for day, name in edits.fetchall()]


def _commits_to_rules(connection: DuckDBPyConnection, project: str, first: date) -> list[Event]:
    # A transcript is untrusted, and to look at a network path is to contact its host.
    if not os.path.isabs(project) or project.startswith(("//", "\\\\")) or not os.path.isdir(project):
        return []
    paths = [f":(glob)**/{name}" for name in (*rule_file_names(), f"{_RULE_FOLDER}/**/*.md")]
    # A repository's settings could otherwise have git run a program, or fetch.
    command = [
        "git",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.quotePath=false",
        "log",
        "--no-show-signature",
    ]
    command += ["--no-renames", "--name-only", "--format=%x00%ct", f"--since={first - 2 * SLACK}"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        log = subprocess.run(
            [*command, "--", *paths],
            cwd=project,
            env=environment | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        return []
    events = []
    for commit in log.split("\0")[1:]:
        seconds, *files = filter(None, commit.splitlines())
        local = connection.execute("select try(to_timestamp(?::double)::date)", [seconds]).fetchall()[0][0]
        events += [
            Event("rule_file", local, file.rpartition("/")[2]) for file in files if type(local) is date
        ]
    return events
