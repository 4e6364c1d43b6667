"""The commands for living with the hooks: `why`, `switch`, `pause`, `resume`, `statusline` and `mcp`."""

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say


@click.command()
@click.option("--session", metavar="ID", default="", help="A session id, or its start. By default, any.")
@common.json_option
def why(session: str, as_json: bool) -> None:
    """Show the last nudge, and the evidence for it."""
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.live.last_nudge import last_nudge
    from beast_ledger.reports.live.wording import nudge_text

    nudge = last_nudge(Home.from_environment(), session)
    if as_json:
        common.echo_json(nudge)
    else:
        say(nudge_text(nudge) if nudge else "The agent has not been nudged.")


def _switch_names(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from beast_ledger.reports.live.wording import SWITCHES

    return [name for name in SWITCHES if name.startswith(typed)]


@click.command()
@click.argument("name", required=False, shell_complete=_switch_names)
@click.argument("state", required=False, type=click.Choice(["on", "off"]))
@click.option("--project", "is_local", is_flag=True, help="Only in this project.")
@common.json_option
def switch(name: str | None, state: str | None, is_local: bool, as_json: bool) -> None:
    """List the kinds of feedback, or turn one on or off. Running sessions follow at once."""
    import os

    import msgspec

    from beast_ledger.pipelines.core.saved_yaml.config_edit import set_values
    from beast_ledger.pipelines.features.guards.store import TeamFile
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
    from beast_ledger.reports.live.wording import SWITCHES

    name = name and name.replace("-", "_")
    if name and name not in SWITCHES:
        raise click.UsageError(f"There is no switch `{name}`. The switches are: {', '.join(SWITCHES)}.")
    home, here = common.context_for().home, TeamFile.around(os.getcwd()).project
    if name and state:
        set_values(home, *("projects", here) * is_local, "feedback", **{name: state == "on"})
        publish_snapshot(home.main)
    config = common.context_for().config
    states, own = msgspec.structs.asdict(config.for_project(here).feedback), config.project(here).feedback
    shown = [name] if name else list(SWITCHES)
    if as_json:
        common.echo_json({each: states[each] for each in shown})
        return
    for each in shown:
        say(
            f"{each:<25}  {'on ' if states[each] else 'off'}  {SWITCHES[each]}"
            + " (set for this project)" * (each in own)
        )
    if home.paused.exists():
        say("All of it is paused until `beast resume`.")


@click.command()
def pause() -> None:
    """Stop all feedback at once, in running sessions too. Recording goes on."""
    from beast_ledger.pipelines.core.home import Home, write_private

    write_private(Home.from_environment().main.paused, "")
    say("Paused: the agent is told nothing until `beast resume`.")


@click.command()
def resume() -> None:
    """Undo `beast pause`."""
    from beast_ledger.pipelines.core.home import Home

    Home.from_environment().main.paused.unlink(missing_ok=True)
    say("Feedback is on, as far as `beast switch` allows.")


@click.command()
def statusline() -> None:
    """Print one line for Claude Code's status bar. `beast install --statusline` sets it up."""
    from beast_ledger.cli import print_status_line

    print_status_line()


@click.command()
def mcp() -> None:
    """Serve the receipt and the rates over MCP, on stdio. `beast install --mcp` registers it."""
    from beast_ledger.integration.mcp_server import make_server
    from beast_ledger.pipelines.core.home import Home

    make_server(Home.from_environment()).run()
