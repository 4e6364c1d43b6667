"""`beast share`."""

from pathlib import Path

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger
from beast_ledger.cli.output import say


@click.command()
@click.argument("session")
@click.option("--turns", metavar="RANGE", help="Only these turns: 3, 3-7, 3- or -7.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Where to write it. Without this, it goes in the home's reports.",
)
@common.json_option
def share(session: str, turns: str | None, output: Path | None, as_json: bool) -> None:
    """Write a session as one page, for a colleague or a bug report.

    SESSION is an id, its first characters, or `last`. Home folders, user names, e-mail addresses and secrets
    are masked. Read the page before you send it.
    """
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.core.home import write_private
    from beast_ledger.pipelines.features.browse.sessions import find_session
    from beast_ledger.pipelines.features.browse.share import gather_share
    from beast_ledger.pipelines.warehouse.exclusions import excluded_sessions
    from beast_ledger.reports.browse import pages
    from beast_ledger.reports.forensics.pages import replay_path
    from beast_ledger.reports.shared.text import printable

    if output and not output.absolute().parent.is_dir():
        raise LedgerError(f"There is no folder {output.parent}. Make it, or give another --output.")
    if output and output.exists() and not output.is_file():
        raise LedgerError(f"{output} is not an ordinary file. Give another --output.")
    context = common.context_for()
    with fresh_ledger(context) as connection:
        session_id = find_session(connection, session)
        if session_id in excluded_sessions(context, connection):
            raise LedgerError(
                "That session's project is excluded. To share it, take it off `exclude_projects`."
            )
        shared = gather_share(connection, session_id, turns)
    page = (output or context.home.reports / "shared" / Path(replay_path(session_id)).name).resolve()
    write_private(page, pages.render_share(shared, context.home.is_synthetic))
    if as_json:
        about = {"page": str(page), "session_id": session_id, "turns": shared.turns}
        common.echo_json(about | {"holds": pages.holdings(shared), "masked": shared.masked})
        return
    for name, words in pages.contents(shared).items():
        say(f"{name}: {words}.")
    say("Masking goes by patterns, and can miss a name or a secret. Read the page before you send it.")
    click.echo(f"Page: {printable(str(page))}")
