"""Starts and stops trials. One runs at a time, so that no other feedback differs between its arms."""

import os

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.evolution.proposals import find_proposal
from beast_ledger.pipelines.features.guards.store import find_guard
from beast_ledger.pipelines.features.trial import log
from beast_ledger.pipelines.features.trial.design import design_trial
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.trial.model import Trial


def start_trial(
    context: Context, feedback: str, proposal: str | None, probability: float, is_dry_run: bool
) -> Trial:
    if context.home.side and not is_dry_run:
        raise LedgerError("This is a side home, which no hook reads. Unset BEAST_HOME, or add --dry-run.")
    guard = find_guard(context.home, proposal, os.getcwd()) if proposal and feedback == "guard" else None
    if guard and guard.action != "tell":
        raise LedgerError(
            f"`{guard.id}` is set to {guard.action}, which is never withheld. Try a guard that tells."
        )
    amendment = None if guard else proposal and find_proposal(context.home, proposal).id
    if amendment:
        log.both_constitutions(context.home, amendment)
    with (
        locked(context.home.root / "trial.lock"),
        open_ledger(context.home, context.config.timezone) as connection,
    ):
        if not is_dry_run and (running := log.running_trial(context.home)):
            raise LedgerError(f"A trial of {running.subject} is running. End it with `beast trial stop`.")
        trial = design_trial(context, connection, feedback, amendment, probability, guard)
        if is_dry_run:
            return trial
        log.log_start(context.home, trial)
    return trial


def stop_trial(context: Context) -> Trial:
    context.home.create()
    with locked(context.home.root / "trial.lock"):
        if (trial := log.running_trial(context.home)) is None:
            raise LedgerError("No trial is running. `beast trial status` shows the last one.")
        log.log_stop(context.home, trial)
    return next(each for each in log.read_trials(context.home) if each.id == trial.id)
