"""`beast replay`, `forensics`, `watch` and `notebook`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger
from beast_ledger.cli.output import open_page, say

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("session", required=False)
@click.option("--flag", metavar="ID", help="Open the session of this flag, at its call.")
@click.option("--text", "as_text", is_flag=True, help="Print the whole timeline, and write no page.")
@common.json_option
@common.no_open_option
def replay(session: str | None, flag: str | None, as_text: bool, as_json: bool, no_open: bool) -> None:
    """Step through one session, call by call.

    SESSION is an id, its first characters, or `last`.
    """
    if as_text and as_json:
        raise click.UsageError("Give --text or --json, not both.")
    if (session is None) == (flag is None):
        raise click.UsageError("Give a SESSION, or --flag.")
    import shutil
    from urllib.parse import urlencode

    from beast_ledger.pipelines.features.browse.sessions import find_session
    from beast_ledger.pipelines.features.flags.finding import flags_named
    from beast_ledger.pipelines.features.forensics.replays import (
        gather_replays,
        prune_replays,
        write_replay,
    )
    from beast_ledger.reports.forensics.replay_text import replay_heading, replay_lines
    from beast_ledger.reports.shared.text import SYNTHETIC, printable

    context = common.context_for()
    with fresh_ledger(context, is_full=True) as connection:
        (held,) = flags_named(connection, [flag]) if flag is not None else [{"session_id": session}]
        (found,) = gather_replays(connection, [find_session(connection, str(held["session_id"]))])
    place = {"call": held["tool_call_id"]} if held.get("tool_call_id") else {"turn": held.get("turn_id")}
    anchor = f"#{urlencode(place)}" if flag else ""
    if as_json:
        common.echo_json(found)
        return
    width = shutil.get_terminal_size((160, 0)).columns
    if context.home.is_synthetic:
        click.echo(SYNTHETIC)
    say("\n".join(replay_heading(found, width)))
    if flag:
        say(f"\nFlag {held['flag_id']}: {held['evidence']}")
    if as_text:
        click.echo("\n".join(replay_lines(found, width)))
    else:
        page = write_replay(context.home, found)
        prune_replays(context.home)
        click.echo(f"\nPage: {printable(page.as_uri() + anchor if anchor else str(page))}")
        if not no_open:
            open_page(page, anchor)


@click.command()
@common.json_option
@common.no_open_option
def forensics(as_json: bool, no_open: bool) -> None:
    """Show the costliest episodes, and the agent's habits.

    It also simulates what intervening might have saved.
    """
    from beast_ledger.pipelines.core.invocation import program_for
    from beast_ledger.pipelines.features.forensics.summary import publish_summary
    from beast_ledger.reports.forensics.summary_text import print_summary

    context = common.context_for()
    with fresh_ledger(context, is_full=True) as connection:
        summary = publish_summary(connection, context.home)
    if as_json:
        common.echo_json(summary)
    else:
        print_summary(summary, program_for(context.home))
        if summary.tool_calls and not no_open:
            open_page(Path(summary.page))


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the sessions once, as JSON.")
def watch(as_json: bool) -> None:
    """Follow the health of running sessions, live.

    It reads what the hooks record, so it needs `beast install`.
    """
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.forensics.live import LiveSessions

    sessions = LiveSessions(Home.from_environment().raw_hooks)
    if as_json:
        common.echo_json(sessions.read())
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("The dashboard needs a terminal. For a script, use `beast watch --json`.")
    from beast_ledger.reports.forensics.watch import Watch

    app = Watch(sessions.read)
    app.run()
    sys.exit(app.return_code)


@click.command()
@click.option("--no-open", is_flag=True, help="Copy the notebooks, and don't start JupyterLab.")
def notebook(no_open: bool) -> None:
    """Open your own copies of the forensic notebooks in JupyterLab.

    A copy is never overwritten. Delete it to get the original again.
    """

    from beast_ledger.notebooks.copies import copy_notebooks
    from beast_ledger.notebooks.lab import run_lab
    from beast_ledger.pipelines.core.home import Home

    home = Home.from_environment()
    folder = copy_notebooks(home)
    click.echo(f"Notebooks: {folder}")
    if not no_open:
        run_lab(home, folder)
