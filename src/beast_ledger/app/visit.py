"""One request for a page: what its address asks for, and the ledger to answer from."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.app.keeper import Keeper
from beast_ledger.models.transcript.projects import short_names
from beast_ledger.pipelines.features.browse.lists import Choice, options
from beast_ledger.pipelines.warehouse.projects import match_projects
from beast_ledger.reports.browse.pages import url
from beast_ledger.reports.browse.wording import agent_name
from beast_ledger.reports.shared.text import one_line

_PAGING = ("start", "from")
_MOST_DIGITS = 9
_MOST_CHOICES = 500


class NotFoundError(LedgerError):
    pass


@dataclass
class Visit:
    path: str
    query: dict[str, str]
    connection: DuckDBPyConnection
    keeper: Keeper

    def get(self, name: str, default: str = "") -> str:
        return self.query.get(name) or default

    def number(self, name: str) -> int:
        given = self.get(name, "0")
        if not (given.isascii() and given.isdigit() and len(given) <= _MOST_DIGITS):
            raise LedgerError(f"`{name}` must be a whole number, and not `{one_line(given, 40)}`.")
        return int(given)

    def day(self, name: str) -> date | None:
        try:
            return date.fromisoformat(self.query[name]) if self.get(name) else None
        except ValueError:
            raise LedgerError(
                f"`{name}` must be a day, as YYYY-MM-DD, and not `{one_line(self.get(name), 40)}`."
            ) from None

    @cached_property
    def choice(self) -> Choice:
        project = self.get("project")
        is_whole = not project or project in self.projects
        projects = (
            [project] * bool(project)
            if is_whole
            else match_projects(self.connection, project.replace("\0", ""))
        )
        named = (self.query.get(name) for name in ("agent", "model", "branch", "session"))
        agent, model, branch, session = named
        return Choice(projects, agent, model, branch, session, self.day("since"), self.day("until"))

    @cached_property
    def projects(self) -> dict[str, str]:
        """Each with its short name, the busiest first."""
        rows = self.connection.execute(
            "select project from sessions where project is not null group by 1 order by count(*) desc, 1"
        )
        return short_names([project for (project,) in rows.fetchall()])

    def name(self, project: str | None) -> str:
        return one_line(self.projects.get(project or "") or "No project", 60)

    def options(self, column: str) -> list[str]:
        """For a filter. Branches are those of the chosen project."""
        return options(self.connection, column, Choice(self.choice.projects) if column == "branch" else None)

    def choices(self, column: str) -> list[tuple[str, str]]:
        """Each of the options with its name, in the order of the alphabet."""
        if column == "project":
            named = list(self.projects.items())
        else:
            named = [(each, agent_name(each) if column == "agent" else each) for each in self.options(column)]
        return sorted(named[:_MOST_CHOICES], key=lambda pair: pair[1].lower())

    @property
    def today(self) -> date:
        return self.keeper.reading.context.today()

    def here(self, /, **changes: object) -> str:
        """This address with other values, from its first page unless they say otherwise."""
        kept = {name: value for name, value in self.query.items() if name not in _PAGING}
        return url(self.path, **kept | changes)
