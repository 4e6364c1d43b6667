"""Erases data from the whole home."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from beast_ledger import LedgerError
from beast_ledger.models.statistics.days import day_start
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.privacy import selection
from beast_ledger.pipelines.features.privacy.scrub import scrub_files
from beast_ledger.pipelines.features.privacy.selection import Selection
from beast_ledger.pipelines.warehouse.erasures import Erasures
from beast_ledger.pipelines.warehouse.projects import match_projects, one_project
from beast_ledger.pipelines.warehouse.reader import open_ledger


def is_unfinished(home: Home) -> bool:
    """Whether an erasure was cut short. Any refresh finishes it."""
    with suppress(LedgerError), open_ledger(home) as connection:  # The refresh says what is wrong.
        return not Erasures.of(home).is_applied(connection)
    return False


def choose(context: Context, session: str | None, project: str | None, before: date | None) -> Selection:
    with open_ledger(context.home, context.config.timezone) as connection:
        if before:
            # A later day would also keep out what has not happened yet.
            if before.toordinal() > context.today().toordinal() + 1:
                raise LedgerError(
                    f"{before} is after tomorrow. To erase everything so far, give tomorrow's date."
                )
            return selection.select(
                connection, set(), min(day_start(before, context.config.zone), context.now())
            )
        if session:
            return selection.select(connection, selection.sessions_named(connection, session.strip()), 0)
        path = one_project(connection, project or "")
        spellings = match_projects(connection, path)
        chosen = selection.select(connection, selection.sessions_of(connection, spellings), 0)
        chosen.spared = [each for each in selection.projects_below(connection, path) if each not in spellings]
        return chosen


@contextmanager
def erasing(home: Home, chosen: Selection) -> Iterator[None]:
    """Clears every file but the ledger, which the caller then refreshes.

    After a kill, the same command can still find what it was to erase, or else any refresh finishes.
    """
    with locked(home.root / "background.lock"):
        with locked(home.lock):
            scrub_files(home, chosen)
            chosen.erasures.log(home)
        yield
