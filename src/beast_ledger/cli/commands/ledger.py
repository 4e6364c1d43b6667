"""`beast refresh`, `beast sql` and `beast status`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from datetime import date
    from pathlib import Path


@click.command()
@common.paths_argument
@common.as_of_option
@common.json_option
def refresh(paths: tuple[Path, ...], as_of: date | None, as_json: bool) -> None:
    """Read what is new into your ledger, and score it.

    A PATH (a transcript, or a folder of them) is added to your ledger for good. To look at files without
    keeping them, use `beast report PATH`.
    """
    from beast_ledger.pipelines.core.context import RefreshRequest
    from beast_ledger.pipelines.features.upkeep.status import gather_status
    from beast_ledger.pipelines.refresh import refresh as refresh_ledger
    from beast_ledger.pipelines.sources.discovery import check_paths
    from beast_ledger.reports.status import refresh_text

    check_paths(paths)
    context = common.context_for()
    with common.showing_progress(context) as context:
        has_run, warnings = refresh_ledger(context, RefreshRequest(paths, rewind_to=as_of))
    for warning in warnings:
        warn(warning)
    if as_json:
        common.echo_json(gather_status(context))
    else:
        say(refresh_text(gather_status(context, looks_at_files=False), has_run))


@click.command()
@click.argument("query")
@common.json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def sql(query: str, as_json: bool, as_csv: bool) -> None:
    """Run a read-only SQL query on your ledger.

    QUERY is DuckDB SQL, or `-` to read it from standard input. Try "show tables".
    """
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    import shutil

    from beast_ledger.cli.fresh import stored_ledger
    from beast_ledger.pipelines.warehouse.query import select
    from beast_ledger.reports.shared import rows

    with stored_ledger(common.context_for()) as connection:
        names, found = select(connection, sys.stdin.read() if query == "-" else query)
        if as_json or as_csv:
            sys.stdout.writelines((rows.as_json if as_json else rows.as_csv)(names, found))
        else:
            sys.stdout.writelines(rows.as_table(names, found, shutil.get_terminal_size((200, 0)).columns))
        sys.stdout.flush()


@click.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show what the ledger holds, how fresh it is, and any problem."""
    from beast_ledger.pipelines.features.upkeep.status import gather_status
    from beast_ledger.reports.status import status_text

    found = gather_status(common.context_for())
    if as_json:
        common.echo_json(found)
    else:
        say(status_text(found))
