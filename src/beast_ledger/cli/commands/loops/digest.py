"""`beast digest`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from datetime import date

_MOST_DAYS = 1_100


@click.command()
@common.as_of_option
@common.day_option("--since", "Backfill: write each day's digest from this day on.")
@click.option("--no-lm", is_flag=True, help="Don't ask a model for the headline.")
@click.option("--dry-run", is_flag=True, help="Print it, but write and spend nothing.")
@common.json_option
def digest(as_of: date | None, since: date | None, no_lm: bool, dry_run: bool, as_json: bool) -> None:
    """Write and print a day's digest.

    That is today so far or, before today's first turn, yesterday.
    """
    from datetime import timedelta

    from beast_ledger.pipelines.outputs.digest import publish
    from beast_ledger.pipelines.warehouse.reader import open_ledger, scalar
    from beast_ledger.reports.digest import body, front_matter

    context = common.context_for(as_of=as_of)
    with common.showing_progress(refreshed(context)) as context:
        with open_ledger(context.home, context.config.timezone) as connection:
            day = context.today()
            has_begun = as_of or since == day or scalar(connection, publish.HAS_TURNS_TODAY)
        days = publish.days_between(since or day - timedelta(not has_begun), day - timedelta(not has_begun))
        if not 0 < len(days) <= _MOST_DAYS:
            raise click.BadParameter(
                f"give a day within the {_MOST_DAYS:,} up to {day}.", param_hint="--since"
            )
        why_not = "this was a dry run." if dry_run else "`--no-lm` was given." if no_lm else None
        *_, last = (publish.make_digests if dry_run else publish.publish_digests)(context, days, why_not)
    path = None if dry_run else publish.path_of(context.home, last.day)
    if as_json:
        common.echo_json(front_matter(last) | {"file": path and str(path), "text": body(last)})
    else:
        others = f", and the {len(days) - 1:,} before it" if days[1:] else ""
        say(body(last) + (f"\nWritten to {path}{others}." if path else ""))
