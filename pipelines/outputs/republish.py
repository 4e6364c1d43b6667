"""Carries new marks from the refreshed ledger into every file that was written from it."""

from dataclasses import replace
from datetime import date, timedelta

from beast_ledger.models.statistics.days import day_of
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.flags.finding import Flag
from beast_ledger.pipelines.outputs.digest.publish import path_of, publish_digests
from beast_ledger.pipelines.outputs.evolution_inputs import WINDOW_DAYS, publish_inputs
from beast_ledger.pipelines.outputs.report.publish import republish_report

_DAYS_COMPARED = 7  # A digest also shows the week before it.


def republish(context: Context, marked: list[Flag]) -> None:
    """No model is asked, and no file is made that was not there."""
    context.progress("Writing the report", 0, 0)
    republish_report(context)
    days = {day_of(flag["occurred_at"].timestamp(), context.config.zone) for flag in marked}
    shown_on = {day + timedelta(later) for day in days for later in range(_DAYS_COMPARED + 1)}
    if digests := sorted(day for day in shown_on if path_of(context.home, day).exists()):
        publish_digests(context, digests, "it was written again after flags were marked.")
    # Earlier inputs are the record of what earlier proposals were made from.
    if latest := max(context.home.proposals.glob("[0-9]???-??-??-inputs.md"), default=None):
        last_day = date.fromisoformat(latest.name[:10])
        if any(0 <= (last_day - day).days < WINDOW_DAYS for day in days):
            publish_inputs(replace(context, as_of=last_day))
