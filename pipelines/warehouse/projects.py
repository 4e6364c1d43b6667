"""Finds the projects that a name means."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.transcript.projects import short_names, spelled, within


def match_projects(connection: DuckDBPyConnection, *names: str) -> list[str]:
    return list(dict.fromkeys(project for name in names for project in _called(connection, name)))


def _called(connection: DuckDBPyConnection, name: str) -> list[str]:
    """A whole path, else every project whose path ends with these folders."""
    rows = connection.execute(
        "select project from sessions where project is not null group by 1 order by count(*) desc, 1"
    )
    known = [project for (project,) in rows.fetchall()]
    given = (name, str(Path(name).expanduser().resolve()))
    if exact := [project for project in known if any(within(project, each) == "" for each in given)]:
        return exact
    if ending := [project for project in known if spelled(project).endswith(spelled(name))]:
        return ending
    names = ", ".join(list(short_names(known).values())[:15]) or "none yet"
    raise LedgerError(
        f"No project is called {name}. Give its path or its last folders. The busiest are: {names}."
    )


def one_project(connection: DuckDBPyConnection, name: str) -> str:
    projects = match_projects(connection, name)
    if any(within(other, projects[0]) != "" for other in projects[1:]):
        raise LedgerError(f"`{name}` could be {', '.join(projects[:5])}. Give its whole path.")
    return projects[0]
