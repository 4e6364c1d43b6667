"""Carries new marks from the refreshed ledger into every file that was written from it."""

from dataclasses import replace
from datetime import date, timedelta

from beast_ledger.models.days import day_of
from beast_ledger.pipelines.digest.publish import path_of, publish_digests
from beast_ledger.pipelines.evolution.inputs import WINDOW_DAYS, publish_inputs
from beast_ledger.pipelines.flags.finding import Flag
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.reporting.publish import republish_report

_DAYS_COMPARED = 7  # A digest also shows the week before it.


def republish(job: Job, marked: list[Flag]) -> None:
    """No model is asked, and no file is made that was not there."""
    job.progress("Writing the report", 0, 0)
    republish_report(job)
    days = {day_of(flag["occurred_at"].timestamp(), job.config.zone) for flag in marked}
    shown_on = {day + timedelta(later) for day in days for later in range(_DAYS_COMPARED + 1)}
    if digests := sorted(day for day in shown_on if path_of(job.home, day).exists()):
        publish_digests(job, digests, "it was written again after flags were marked.")
    # Earlier inputs are the record of what earlier proposals were made from.
    if latest := max(job.home.proposals.glob("[0-9]???-??-??-inputs.md"), default=None):
        last_day = date.fromisoformat(latest.name[:10])
        if any(0 <= (last_day - day).days < WINDOW_DAYS for day in days):
            publish_inputs(replace(job, as_of=last_day))
