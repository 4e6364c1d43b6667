"""`beast replay`, `forensics`, `watch` and `notebook`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger import LedgerError
from beast_ledger.cli import common

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from beast_ledger.pipelines.job import Job


@click.command()
@click.argument("session")
@click.option("--text", "as_text", is_flag=True, help="Print the whole timeline, and write no page.")
@common.json_option
@common.no_open_option
def replay(session: str, as_text: bool, as_json: bool, no_open: bool) -> None:
    """Step through one session, call by call.

    SESSION is an id, its first characters, or `last`.
    """
    if as_text and as_json:
        raise click.UsageError("Give --text or --json, not both.")
    import shutil

    from beast_ledger.pipelines.forensics.replays import (
        find_session,
        gather_replays,
        prune_replays,
        write_replay,
    )
    from beast_ledger.reports.forensics.replay_text import replay_heading, replay_lines
    from beast_ledger.reports.text import printable

    job = common.job_for()
    with _modelled_ledger(job) as connection:
        (found,) = gather_replays(connection, [find_session(connection, session)])
    if as_json:
        common.echo_json(found)
        return
    width = shutil.get_terminal_size((160, 0)).columns
    if job.home.is_synthetic:
        click.echo("Synthetic demo: this session is made up.")
    click.echo("\n".join(replay_heading(found, width)))
    if as_text:
        click.echo("\n".join(replay_lines(found, width)))
    else:
        page = write_replay(job.home, found)
        prune_replays(job.home)
        click.echo(f"\nPage: {printable(str(page))}")
        _open(page, no_open)


@click.command()
@common.json_option
@common.no_open_option
def forensics(as_json: bool, no_open: bool) -> None:
    """Show the costliest episodes, the agent's habits, and what intervening might save."""
    from beast_ledger.pipelines.forensics.summary import publish_summary
    from beast_ledger.reports.forensics.summary_text import print_summary

    job = common.job_for()
    with _modelled_ledger(job) as connection:
        summary = publish_summary(connection, job.home)
    if as_json:
        common.echo_json(summary)
    else:
        print_summary(summary)
        _open(Path(summary.page), no_open or not summary.tool_calls)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the sessions once, as JSON.")
def watch(as_json: bool) -> None:
    """Follow the health of running sessions, live.

    It reads what the hooks record, so it needs `beast install`.
    """
    from beast_ledger.pipelines.forensics.live import LiveSessions
    from beast_ledger.pipelines.home import Home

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
    import signal
    import subprocess
    from importlib.util import find_spec

    from beast_ledger.notebooks.copies import copy_notebooks
    from beast_ledger.pipelines.home import Home

    home = Home.from_environment()
    folder = copy_notebooks(home)
    click.echo(f"Notebooks: {folder}")
    if no_open:
        return
    if missing := " ".join(name for name in ("jupyterlab", "ipywidgets") if not find_spec(name)):
        raise LedgerError(
            "JupyterLab comes with the `notebook` extra, which is not installed. Add it with either of:\n"
            f'  "{sys.executable}" -m pip install {missing}\n'
            f'  uv pip install --python "{sys.executable}" {missing}'
        )
    # Its news feed, update check and list of extensions would each reach the network.
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | {"BEAST_HOME": str(home.root)}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *offline], cwd=folder, env=environment) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for JupyterLab, which asks before it stops.
    if lab.returncode:
        raise LedgerError("JupyterLab stopped with an error. Its own message is above.")


def _modelled_ledger(job: Job) -> DuckDBPyConnection:
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    job.is_full = True
    with common.showing_progress(job):
        refresh(job)
    return open_ledger(job.home, job.config.timezone)


def _open(page: Path, no_open: bool) -> None:
    # With no display, Python would start a text browser in this terminal.
    has_display = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_display and sys.stdout.isatty() and not no_open:
        import webbrowser

        webbrowser.open(page.as_uri())


COMMANDS: list[click.Command] = [replay, forensics, watch, notebook]
