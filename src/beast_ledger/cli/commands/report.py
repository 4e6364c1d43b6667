"""`beast report` and `beast demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import open_page, warn

if TYPE_CHECKING:
    from datetime import date

    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.reports.report.model import Report


@click.command()
@common.paths_argument
@click.option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Report on the last N days alone.")
@common.project_option
@common.as_of_option
@common.json_option
@common.no_open_option
@click.option("--or-demo", is_flag=True, hidden=True)
def report(
    paths: tuple[Path, ...],
    days: int | None,
    projects: tuple[str, ...],
    as_of: date | None,
    as_json: bool,
    no_open: bool,
    or_demo: bool,
) -> None:
    """Read your history, print a summary and write the HTML report.

    With a PATH (a transcript, or a folder of them), report on that alone. Your own ledger is left as it is.
    """
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.sources.discovery import check_paths

    check_paths(paths)
    home = Home.from_environment()
    context = common.context_for(home.side_home_for(paths) if paths else home, as_of)
    made = _make(context, days, projects)
    if or_demo and not (paths or made.coverage.turns or made.imported):
        click.echo(f"There is no agent history in {', '.join(made.sources)}, so here is the demo.\n")
        click.get_current_context().invoke(demo, as_json=as_json, no_open=no_open)
    else:
        _show(made, as_json, no_open)
        if made.coverage.turns and not (as_json or context.home.side or context.home.is_installed):
            click.echo(f"To tell the agent while it works: {made.program} install")


@click.command()
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives another history.")
@common.json_option
@common.no_open_option
def demo(seed: int, as_json: bool, no_open: bool) -> None:
    """Report on a made-up history, kept apart from your own."""
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.sources.demo import write_demo

    context = common.context_for(write_demo(Home.from_environment(), seed))
    _show(_make(context, None, ()), as_json, no_open)


def _make(context: Context, days: int | None, projects: tuple[str, ...]) -> Report:
    from beast_ledger.pipelines.core.context import RefreshRequest
    from beast_ledger.pipelines.refresh import refresh

    is_side = context.home.side is not None
    with common.showing_progress(context) as context:
        warnings = refresh(context, RefreshRequest(rewind_to=context.as_of if is_side else None)).warnings
        context.progress("Writing the report", 0, 0)
        # Only now, so that its libraries do not add to the refresh's peak of memory.
        from beast_ledger.pipelines.outputs.report.publish import publish_report

        hint = common.query_hint(context.home) if is_side else None
        made = publish_report(context, days, projects, hint, warnings)
    for warning in warnings:
        warn(warning)
    return made


def _show(made: Report, as_json: bool, no_open: bool) -> None:
    if as_json:
        common.echo_json(made.summary())
        return
    from beast_ledger.reports.report.terminal import print_summary

    print_summary(made)
    if (made.coverage.turns or made.imported) and not no_open:
        open_page(Path(made.page))
