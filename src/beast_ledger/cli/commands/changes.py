"""`beast changes`."""

from __future__ import annotations

from datetime import date, timedelta

import click

from beast_ledger import __version__
from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger
from beast_ledger.cli.output import say


@click.command()
@click.option(
    "--by",
    type=click.Choice(["model", "version"]),
    help="Compare each model or client version with the last.",
)
@common.day_option("--split", "Compare the sessions before this day (YYYY-MM-DD) with the rest.")
@click.option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Look at the last N days alone.")
@common.project_option
@common.as_of_option
@common.json_option
@click.option("--markdown", is_flag=True, help="Print a summary with no prompts, paths or project names.")
def changes(
    by: str | None,
    split: date | None,
    days: int | None,
    projects: tuple[str, ...],
    as_of: date | None,
    as_json: bool,
    markdown: bool,
) -> None:
    """Find whether the agent changed, when, and by how much.

    Every rate and behaviour signal is tested, and each change is lined up with what else happened then.
    """
    if by and split:
        raise click.UsageError("Give --by or --split, not both.")
    if as_json and markdown:
        raise click.UsageError("Give --json or --markdown, not both.")
    from beast_ledger.pipelines.features.changes import gather
    from beast_ledger.pipelines.warehouse.projects import match_projects
    from beast_ledger.reports.changes import views

    context = common.context_for()
    with fresh_ledger(context) as connection:
        today = as_of or context.today()
        first_day = today - timedelta(days - 1) if days else date.min
        scope = gather.Scope(today, first_day, match_projects(connection, *projects))
        if by:
            found = gather.changes_by(connection, scope, by)
        elif split:
            found = gather.changes_at(connection, scope, split)
        else:
            found = gather.changes_over_time(connection, scope)
    found.is_synthetic = context.home.is_synthetic
    if as_json:
        common.echo_json(found.summary())
    elif markdown:
        say(views.markdown(found, __version__))
    else:
        views.print_changes(found)
        if found.changes and not (by or split):
            from beast_ledger.pipelines.core.invocation import command_for

            say(f"To see whether the model explains it: {command_for(context.home, 'changes --by model')}")
