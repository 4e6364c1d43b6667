"""Which automatic work is due. The Dagster daemon and the hooks' detached runs share these records."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH
from beast_ledger.pipelines.job import Job


class Cadence(NamedTuple):
    cron: str
    after_midnight: timedelta
    period_format: str


CADENCES = {
    "daily": Cadence("0 7 * * *", timedelta(hours=7), "%Y-%m-%d"),
    "monthly": Cadence("30 7 1 * *", timedelta(hours=7, minutes=30), "%Y-%m"),
}


def _done_marker(job: Job, name: str, now: datetime | None) -> str:
    """Only the current period has a marker to look for, so any number of missed ones are made up once."""
    cadence = CADENCES[name]
    local = now or datetime.now(ZoneInfo(job.config.timezone) if job.config.timezone else None)
    return f"{name}.{local - cadence.after_midnight:{cadence.period_format}}"


def is_due(job: Job, name: str, now: datetime | None = None) -> bool:
    return not (job.home.markers / _done_marker(job, name, now)).exists()


def mark_done(job: Job, name: str, now: datetime | None = None) -> None:
    files.claim_marker(str(job.home.root), _done_marker(job, name, now))


def may_refresh(job: Job) -> bool:
    """Whether the last automatic refresh is long enough ago."""
    settings = job.config.background
    return (
        settings.enabled
        and files.marker_age(str(job.home.root), LAST_REFRESH) >= 60 * settings.minutes_between
    )
