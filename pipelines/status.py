"""Gathers what `beast status` shows. It only reads."""

from datetime import datetime

from beast_ledger.pipelines.job import Job, changed_files, source_problems
from beast_ledger.pipelines.sources.discovery import default_transcript_folder, list_sources
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state, records
from beast_ledger.reports.status import Status


def gather_status(job: Job) -> Status:
    home, side = job.home, job.home.side
    status = Status(
        home=str(home.root),
        sources=[str(path) for path in (side.paths if side else [default_transcript_folder()])],
        is_synthetic=bool(side and side.is_synthetic),
    )
    if home.last_failure.exists():
        status.problems.append(f"The last refresh failed at {home.last_failure.read_text(encoding='utf-8')}")
    if not home.ledger.exists():
        status.files_waiting = len(list_sources(side.paths if side else [default_transcript_folder()]).files)
        return status
    with open_ledger(home, job.config.timezone) as connection:
        (counts,) = records(
            connection,
            """select
                (select count(*) from sessions) as sessions,
                (select count(*) from turns) as turns,
                (select count(*) from internal.call_index) as tool_calls,
                (select count(*) from scores) as scores,
                (select count(*) from rejected_lines) as rejected_lines,
                (select count(*) from internal.source_files) as files_read,
                (select strftime(max(started_at), '%Y-%m-%d') from turns) as last_turn_day""",
        )
        for name, value in counts.items():
            setattr(status, name, value)
        listing = job.list_sources(connection)
        status.files_waiting = len(changed_files(connection, listing.files))
        status.problems += source_problems(connection, listing)
        if refreshed_at := read_state(connection).get("refreshed_at"):
            status.refreshed_at = datetime.fromisoformat(refreshed_at)
    status.has_ledger = True
    status.ledger_bytes = home.ledger.stat().st_size
    return status
