"""`beast ui`."""

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import open_page, warn

USUAL_PORT = 23278


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help=f"{USUAL_PORT} unless given. 0 is any free one.",
)
@common.no_open_option
def ui(port: int | None, no_open: bool) -> None:
    """Open the app: find any session, read every flag, and settle it with a key.

    It answers only on this machine, to a browser that has its token. Ctrl-C ends it.
    """
    from beast_ledger.app import gate, server
    from beast_ledger.app.keeper import Keeper
    from beast_ledger.app.reading import Reading
    from beast_ledger.reports.browse.pages import load_templates

    context = common.context_for()
    with server.listen(USUAL_PORT if port is None else port, may_move=port is None) as listener:
        keeper = Keeper(Reading(refreshed(context)))
        keeper.catch_up()
        load_templates()
        token, bound = gate.token_of(context.home), listener.getsockname()[1]
        address = f"http://{server.ADDRESS}:{bound}/?token={token}"

        def announce() -> None:
            if port is None and bound != USUAL_PORT:
                warn(f"Port {USUAL_PORT} is in use, perhaps by `beast ui`, so bookmarks do not lead here.")
            click.echo(f"Beast Ledger is at {address}\nPress Ctrl-C to end it.")
            if not no_open and (page := gate.doorway(context.home, address)):
                open_page(page)

        server.serve(keeper, token, listener, announce)
