"""`beast trial`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.reports.trial.model import Trial

_FEEDBACK = (
    "drift phrases spiral test_gate bypass_gate claim_gate parallelism_gate action_gate blocker constitution "
    "guard amendment all"
)


def _subject(feedback: str, name: str | None) -> tuple[str, str | None]:
    """A guard's id will do by itself."""
    from beast_ledger.pipelines.features.guards.store import all_guards

    if (kind := feedback.lower().replace("-", "_")) in _FEEDBACK.split():
        if (kind in ("amendment", "guard")) != bool(name):
            raise click.UsageError(
                "Give a proposal's id after `amendment`, a guard's after `guard`, and no other."
            )
        return kind, name
    guard = feedback.removeprefix("guard:")
    if name or not any(guard in (each.id, each.rule) for each in all_guards(common.context_for().home)):
        raise click.UsageError(
            f"`{feedback}` is not one of {', '.join(_FEEDBACK.split())}, nor a guard's id."
        )
    return "guard", guard


def _show(context: Context, shown: Trial, as_json: bool) -> None:
    from beast_ledger.integration.trial_setup import live_obstacles
    from beast_ledger.pipelines.features.trial.results import trial_result
    from beast_ledger.pipelines.warehouse.reader import open_ledger
    from beast_ledger.reports.trial.records import result_record
    from beast_ledger.reports.trial.wording import status_text

    with open_ledger(context.home, context.config.timezone) as connection:
        result = trial_result(context, connection, shown)
    if not shown.stopped_at:
        result.problems += live_obstacles(context.home, shown.feedback)
    if as_json:
        common.echo_json(result_record(result))
    else:
        say(status_text(result))


@click.group(invoke_without_command=True)
@common.json_option
@click.pass_context
def trial(context: click.Context, as_json: bool) -> None:
    """Find out whether a kind of feedback helps.

    It is withheld from some sessions at random, and they are compared with the rest.
    """
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


@trial.command(
    help=f"""Start a trial, and estimate how long an answer will take.

    FEEDBACK is one of: {", ".join(_FEEDBACK.split())}. For `guard`, give the id of one that tells. For
    `amendment`, give the id of a proposal: sessions get your Constitution with or without it,
    and the file is not changed."""
)
@click.argument("feedback", metavar="FEEDBACK")
@click.argument("proposal", metavar="[ID]", required=False)
@click.option(
    "--probability",
    type=click.FloatRange(0.1, 0.9),
    default=0.5,
    metavar="P",
    show_default=True,
    help="The share of sessions that get the feedback. A half is quickest.",
)
@click.option("--dry-run", is_flag=True, help="Only estimate.")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)
@common.json_option
def start(feedback: str, proposal: str | None, probability: float, dry_run: bool, as_json: bool) -> None:
    from beast_ledger.integration.trial_setup import live_obstacles
    from beast_ledger.pipelines.features.trial.control import start_trial
    from beast_ledger.pipelines.features.trial.results import hindrances
    from beast_ledger.reports.trial.records import trial_record
    from beast_ledger.reports.trial.wording import start_text

    feedback, proposal = _subject(feedback, proposal)
    if not 0.1 <= probability <= 0.9:  # As with `nan`.
        raise click.BadParameter("give a number from 0.1 to 0.9.", param_hint="--probability")
    context = refreshed(common.context_for())
    started = start_trial(context, feedback, proposal, probability, dry_run)
    warnings = [] if dry_run else hindrances(refreshed(context), started)
    if as_json:
        common.echo_json(trial_record(started) | {"is_running": not dry_run})
    else:
        say(start_text(started, dry_run))
    for warning in warnings:
        warn(f"no session will be enrolled yet. {warning}")
    for obstacle in live_obstacles(context.home, feedback):
        warn(obstacle)


@trial.command()
@click.argument("name", metavar="[ID]", required=False)
@common.json_option
def status(name: str | None, as_json: bool) -> None:
    """Show the verdict of the latest trial, or of an earlier one."""
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.trial.log import read_trials

    trials = read_trials(common.context_for().home)
    chosen = [each for each in trials if name in (None, each.id, each.feedback, each.amendment, each.guard)]
    if chosen:
        _show(refreshed(common.context_for()), chosen[-1], as_json)
        if not as_json and (
            others := [f"{each.id} ({each.subject})" for each in trials if each != chosen[-1]]
        ):
            say(f"Other trials: {', '.join(others)}.")
    elif name:
        raise LedgerError(f"There is no trial `{name}`. `beast trial status` lists them.")
    elif as_json:
        common.echo_json(None)
    else:
        say("No trial has been run. Try `beast trial start drift --dry-run`.")


@trial.command()
@common.json_option
def stop(as_json: bool) -> None:
    """End the trial. Every session gets the feedback again."""
    from beast_ledger.pipelines.features.trial.control import stop_trial
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot

    context = common.context_for()
    stopped = stop_trial(context)
    publish_snapshot(context.home)  # First, so that it ends even if the ledger is damaged.
    _show(refreshed(context), stopped, as_json)
