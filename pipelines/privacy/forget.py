"""Erases data from the whole home."""

from datetime import date

from beast_ledger import LedgerError
from beast_ledger.models.days import day_start
from beast_ledger.pipelines.housekeeping import back_up_ledger
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.privacy import selection
from beast_ledger.pipelines.privacy.scrub import scrub_files
from beast_ledger.pipelines.privacy.selection import Selection
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.reporting.gather import match_projects
from beast_ledger.pipelines.warehouse.reader import open_ledger


def choose(job: Job, session: str | None, project: str | None, before: date | None) -> Selection:
    with open_ledger(job.home, job.config.timezone) as connection:
        if before:
            # A later day would also keep out what has not happened yet.
            if before.toordinal() > job.today(connection).toordinal() + 1:
                raise LedgerError(
                    f"{before} is after tomorrow. To erase everything so far, give tomorrow's date."
                )
            return selection.select(connection, set(), min(day_start(before, job.config.zone), job.now()))
        if session:
            return selection.select(connection, selection.sessions_named(connection, session.strip()), 0)
        projects = match_projects(connection, project or "")
        if projects[1:]:
            raise LedgerError(f"`{project}` could be {', '.join(projects[:5])}. Give its whole path.")
        return selection.select(connection, selection.sessions_of(connection, projects), 0)


def erase(job: Job, chosen: Selection) -> None:
    """The ledger is last, so that after a kill the same command can still find what it was to erase."""
    with locked(job.home.root / "background.lock"):
        with locked(job.home.lock):
            scrub_files(job.home, chosen)
            chosen.erasures.log(job.home)
        refresh(job)
        back_up_ledger(job.home)
