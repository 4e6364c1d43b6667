"""A refresh as commands ask for it: nothing at all where nothing is new, else one Dagster run."""

from beast_ledger import LedgerError
from beast_ledger.pipelines.job import Job, changed_files
from beast_ledger.pipelines.sources.read_file import has_only_grown
from beast_ledger.pipelines.warehouse.reader import open_ledger


def refresh(job: Job) -> bool:
    """Bring the ledger up to date, and tell whether that took a run."""
    if job.home.side and job.home.ledger.exists() and not _mirrors_its_files(job):
        job.home.ledger.unlink(missing_ok=True)
    if job.is_up_to_date():
        return False
    job.progress("Starting", 0, 0)
    from beast_ledger.pipelines.orchestration.runs import run_job

    run_job("refresh", job)
    return True


def _mirrors_its_files(job: Job) -> bool:
    """A side home is no archive: it must not show what its files have stopped saying."""
    try:
        connection = open_ledger(job.home)
    except LedgerError:
        return True  # The run will say what is wrong with it.
    with connection:
        cursors = dict(connection.execute("select path, cursor from internal.source_files").fetchall())
        files = job.list_sources(connection).files
        changed = [file for file in changed_files(connection, files) if file.name in cursors]
    return cursors.keys() <= {file.name for file in files} and all(
        has_only_grown(file, cursors[file.name]) for file in changed
    )
