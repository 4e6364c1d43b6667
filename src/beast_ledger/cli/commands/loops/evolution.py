"""`beast evolve` and `beast proposals`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from datetime import date

    from beast_ledger.reports.evolution.proposals import Proposal

_id_argument = click.argument("name", metavar="ID")
_DONE = {
    "accept": (
        "Accepted {id}. New sessions get the amended Constitution. `beast proposals revert {id}` undoes it."
    ),
    "reject": "Rejected {id}. It will not be proposed again.",
    "revert": "Reverted {id}. New sessions get the Constitution without it.",
}


def _record(proposal: Proposal) -> dict[str, object]:
    names = "id day model title reason confidence dimension turn_ids before after status misfit"
    return {name: getattr(proposal, name) for name in names.split()}


@click.command()
@common.as_of_option
@click.option("--no-lm", is_flag=True, help="Only assemble the inputs.")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)  # It never asks: the budget bounds it.
@common.json_option
def evolve(as_of: date | None, no_lm: bool, as_json: bool) -> None:
    """Look for amendments to your Constitution.

    It gathers the evidence into one file and, with the judge on, has a model propose some. Nothing is
    applied: see `beast proposals`. Exits 1 if both models fail.
    """

    from beast_ledger.pipelines.features.evolution.evolve import evolve as run_evolution
    from beast_ledger.pipelines.outputs.evolution_inputs import publish_inputs
    from beast_ledger.reports.evolution.proposals import proposals_text

    context = common.context_for(as_of=as_of)
    with common.showing_progress(refreshed(context)) as context:
        context.progress("Weighing the evidence", 0, 0)
        run, _ = run_evolution(context, *publish_inputs(context), may_ask=not no_lm)
    refreshed(context)  # The status line learns of the run.
    if as_json:
        common.echo_json(vars(run) | {"proposals": list(map(_record, run.proposals))})
    else:
        lines = [run.message, *(f"  {reason}" for reason in run.dropped), f"Inputs: {run.inputs}"]
        lines += [f"Result: {run.file}"] if run.file else []
        say("\n".join(lines + (["", proposals_text(run.proposals)] if run.proposals else [])))
    sys.exit(1 if run.outcome == "llm_failed" else 0)


@click.group(invoke_without_command=True)
@common.json_option
@click.pass_context
def proposals(context: click.Context, as_json: bool) -> None:
    """Review proposed amendments to your Constitution."""
    if context.invoked_subcommand is None:
        context.invoke(list_proposals, as_json=as_json)


@proposals.command("list")
@common.json_option
def list_proposals(as_json: bool) -> None:
    """List them, with what you decided."""
    from beast_ledger.pipelines.features.evolution.proposals import read_proposals
    from beast_ledger.reports.evolution.proposals import proposals_text

    found = read_proposals(common.context_for().home)
    if as_json:
        common.echo_json(list(map(_record, found)))
    else:
        say(proposals_text(found))


@proposals.command()
@_id_argument
@common.json_option
def show(name: str, as_json: bool) -> None:
    """Show one as a diff, with its reason and turns."""
    from beast_ledger.models.evolution.amendments import MisfitError
    from beast_ledger.pipelines.features.evolution.proposals import find_proposal, without_and_with
    from beast_ledger.reports.evolution.proposals import diff, proposal_text

    home = common.context_for().home
    proposal = find_proposal(home, name)
    try:
        change = diff(*without_and_with(home, proposal))
    except MisfitError:
        change = diff(proposal.before, proposal.after)
    if as_json:
        common.echo_json(_record(proposal) | {"diff": change})
    else:
        colours = {"+": "green", "-": "red"}
        lines = (click.style(line, fg=colours.get(line[:1])) for line in change.split("\n"))
        say(proposal_text(proposal))
        click.echo("\n".join(lines))


def _add_decision(verb: str, meaning: str) -> None:
    @proposals.command(verb, help=meaning)
    @_id_argument
    @click.option("--yes", is_flag=True, hidden=True, expose_value=False)
    def command(name: str) -> None:
        from beast_ledger.pipelines.features.evolution.proposals import decide
        from beast_ledger.pipelines.outputs.snapshot import publish_snapshot

        context = common.context_for()
        proposal = decide(context.home, name, verb)
        publish_snapshot(context.home)
        say(_DONE[verb].format(id=proposal.id))


_add_decision("accept", "Apply one to your Constitution.")
_add_decision("reject", "Turn one down.")
_add_decision("revert", "Take an accepted one out again.")
