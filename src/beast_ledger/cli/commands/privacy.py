"""`beast forget`, `beast export` and `beast restore`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from datetime import date


@click.command()
@click.option("--session", metavar="ID", help="One session: its id, or the start of that.")
@click.option(
    "--project", metavar="NAME", help="Every session so far of a project: its path, or its last folders."
)
@common.day_option("--before", "Everything before this day (YYYY-MM-DD).", may_be_future=True)
@click.option("--dry-run", is_flag=True, help="Only say what would be erased.")
@common.yes_option
@common.json_option
def forget(
    session: str | None, project: str | None, before: date | None, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Erase data from everything that we keep, and never read it again.

    The agent's own transcripts are not touched.
    """
    from beast_ledger.pipelines.features.privacy.forget import choose, erasing, is_unfinished
    from beast_ledger.reports.shared.text import counted, printable

    if [bool(session), bool(project), bool(before)].count(True) != 1:
        raise click.UsageError("Give one of --session, --project and --before.")
    context = common.context_for()
    was_unfinished = is_unfinished(context.home)
    refreshed(context)
    if was_unfinished:
        say("An earlier erasure was cut short, and is now finished.", err=True)
    chosen = choose(context, session, project, before)
    where = f", in {', '.join(sorted(chosen.projects))}" if 0 < len(chosen.projects) <= 3 else ""
    what = printable(
        f"{counted(len(chosen.turn_ids), 'turn')} of {counted(len(chosen.session_ids), 'session')}{where}"
    )
    if chosen.spared:
        below = f"{counted(len(chosen.spared), 'project')} below that folder: {', '.join(chosen.spared[:10])}"
        say(f"This leaves {below}. Each needs its own `beast forget`.", err=True)
    if not dry_run:
        common.confirm(f"Erase {what}? This cannot be undone.", yes, f"This would erase {what} for good")
        with erasing(context.home, chosen):
            refreshed(context)
    if as_json:
        common.echo_json(
            {"sessions": len(chosen.session_ids), "turns": len(chosen.turn_ids), "is_erased": not dry_run}
        )
    elif dry_run:
        say(f"This would erase {what}.")
    else:
        say(f"Erased {what}. The agent's own transcripts, and any export that you made, are untouched.")
        if project:
            say("To keep its new sessions out too, add it to `exclude_projects` in config.yaml.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--team-key",
    envvar="BEAST_TEAM_KEY",
    metavar="SECRET",
    help="With the same key, a project has the same pseudonym in everyone's export. Also BEAST_TEAM_KEY.",
)
@click.option("--with-text", is_flag=True, help="Also export prompts, replies, quotes, commands and paths.")
@common.json_option
def export(folder: Path, team_key: str | None, with_text: bool, as_json: bool) -> None:
    """Write your history as Parquet, for a team or another engine.

    By default it holds no prompt, reply, command or path, and you and your projects are pseudonyms. It
    replaces your last export in DIR, and leaves other people's.
    """
    from beast_ledger.pipelines.outputs.export import export_ledger
    from beast_ledger.reports.shared.text import counted, size

    context = common.context_for()
    with common.showing_progress(refreshed(context)) as context:
        made = export_ledger(context, folder, team_key, with_text)
    if as_json:
        common.echo_json(made)
    else:
        holds = (
            "It holds your prompts, commands and paths: read it before you share it."
            if with_text
            else "It holds no text or paths."
        )
        counts = f"{counted(made.rows['turns'], 'turn')} of {counted(made.rows['sessions'], 'session')}"
        say(f"Exported {counts} to {made.folder} ({size(made.bytes)}), as person {made.person}.\n{holds}")


@click.command()
@common.json_option
def restore(as_json: bool) -> None:
    """Rebuild a damaged or lost ledger from its latest sound backup and the raw data."""
    from beast_ledger.pipelines.features.upkeep.status import gather_status
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.pipelines.warehouse.restore import restore_ledger
    from beast_ledger.reports.status import refresh_text

    context = common.context_for()
    with common.showing_progress(context) as context:
        done = restore_ledger(context.home)
        if not done.was_sound:
            refresh(context)
    if as_json:
        common.echo_json(done)
    elif done.was_sound:
        say("The ledger is sound, so nothing was changed.")
    else:
        if done.was_archive_whole:
            outcome = "The damage had spared the archive, so every table was built again from that."
        elif done.backup:
            outcome = f"Restored {done.backup}, and read what has happened since."
        else:
            outcome = "There was no sound backup, so sessions whose transcripts are gone are missing."
        lines = [
            outcome,
            *([f"The file that it replaces is kept as {done.set_aside}."] if done.set_aside else []),
            refresh_text(gather_status(context), has_run=True),
        ]
        say("\n".join(lines))
