"""Options and output that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from datetime import date, datetime

    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.core.home import Home

Command = Callable[..., Any]


def _plausible_day(context: click.Context, parameter: click.Parameter, day: datetime | None) -> object:
    if day and not 2000 <= day.year < 2200:
        raise click.BadParameter("give a day between the years 2000 and 2199, as YYYY-MM-DD.")
    return day.date() if day else None


def _past_day(context: click.Context, parameter: click.Parameter, day: datetime | None) -> object:
    if day and not context.resilient_parsing:
        from datetime import datetime

        from beast_ledger.pipelines.core.config import load_config
        from beast_ledger.pipelines.core.home import Home

        today = datetime.now(load_config(Home.from_environment()).zone).date()
        if day.date() > today:
            raise click.BadParameter(
                f"{day.date()} is in the future. Give today, {today}, or an earlier day."
            )
    return _plausible_day(context, parameter, day)


paths_argument = click.argument(
    "paths", nargs=-1, metavar="[PATH]...", type=click.Path(path_type=Path, readable=False)
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", is_flag=True, help="Don't ask.")
no_open_option = click.option("--no-open", is_flag=True, help="Don't open the page in a browser.")
project_option = click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="NAME",
    help="Only this project: its path, or its last folders. Repeat it for more.",
)


def day_option(name: str, meaning: str, may_be_future: bool = False) -> Callable[[Command], Command]:
    check = _plausible_day if may_be_future else _past_day
    return click.option(name, type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", callback=check, help=meaning)


as_of_option = day_option("--as-of", "Take this past day (YYYY-MM-DD) as today.")


def context_for(home: Home | None = None, as_of: date | None = None) -> Context:
    from beast_ledger.pipelines.core.config import load_config
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.core.home import Home

    home = home or Home.from_environment()
    return Context(home, load_config(home), as_of)


def confirm(question: str, yes: bool, stake: str) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise click.UsageError(f"{stake}, and there is no terminal to ask in. Add --yes.")
    click.confirm(question, abort=True, err=True)


def echo_json(value: object) -> None:
    import json

    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def query_hint(home: Home) -> str:
    from beast_ledger.pipelines.core.invocation import command_for

    return command_for(home, 'sql "select count(*) from turns"')


@contextmanager
def showing_progress(context: Context) -> Iterator[Context]:
    """On a terminal, the context that it yields draws a progress bar."""
    if not sys.stderr.isatty():
        yield context
        return
    from dataclasses import replace

    from beast_ledger.reports.shared.progress import progress_bar

    with progress_bar() as progress:
        yield replace(context, progress=progress)
