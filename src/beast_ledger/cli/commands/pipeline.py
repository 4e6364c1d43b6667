"""`beast check` and `beast dev`."""

import os
import sys

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say


@click.command()
@common.json_option
def check(as_json: bool) -> None:
    """Run the data-quality checks. Exits 1 if any fails."""
    from beast_ledger.cli.fresh import stored_ledger
    from beast_ledger.pipelines.features.upkeep.quality import run_checks
    from beast_ledger.reports.shared.text import counted

    context = common.context_for()
    stored_ledger(context).close()  # Say that there is no ledger before the slow imports.
    with common.showing_progress(context) as context:
        outcomes = run_checks(context)
    failed = [outcome for outcome in outcomes if not outcome.has_passed]
    if as_json:
        common.echo_json(outcomes)
    else:
        for outcome in failed:
            say(f"FAILED {outcome.table}.{outcome.check}: {outcome.description}")
            say(f"  Found: {outcome.problems}. {outcome.remedy}")
        say(f"{len(outcomes) - len(failed)} of {counted(len(outcomes), 'check')} passed.")
    sys.exit(1 if failed else 0)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65_535),
    default=3000,
    show_default=True,
    metavar="N",
    help="The UI's port.",
)
def dev(port: int) -> None:
    """Serve the Dagster UI: the asset graph, past runs and checks."""
    import socket
    import subprocess

    from beast_ledger import LedgerError
    from beast_ledger.pipelines.defs.instance import prepare_for_ui

    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", port)) == 0:
            raise LedgerError(f"Port {port} is in use. Choose another with --port.")
    home = common.context_for().home
    workspace = prepare_for_ui(home)
    say(f"Dagster is starting at http://127.0.0.1:{port} (Ctrl-C stops it).")
    dg = [sys.executable, "-c", "from dagster_dg_cli.cli import main; main()"]
    command = [*dg, "dev", "--workspace", str(workspace), "--host", "127.0.0.1", "--port", str(port)]
    os.environ.update(DAGSTER_HOME=str(home.dagster), BEAST_HOME=str(home.root))
    if "CLAUDE_CONFIG_DIR" in os.environ:
        os.environ["CLAUDE_CONFIG_DIR"] = os.path.abspath(os.path.expanduser(os.environ["CLAUDE_CONFIG_DIR"]))
    # Dagster loads any `.env` in the working directory, and the user's own is none of our business.
    os.chdir(home.root)
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
