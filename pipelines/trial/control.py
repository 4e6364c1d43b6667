"""Starts and stops trials. One runs at a time, so that no other feedback differs between its arms."""

from beast_ledger import LedgerError
from beast_ledger.pipelines.evolution.proposals import find_proposal
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.snapshot import publish_snapshot
from beast_ledger.pipelines.trial import log
from beast_ledger.pipelines.trial.design import design_trial
from beast_ledger.pipelines.trial.results import hindrances
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.trial.model import Trial


def start_trial(
    job: Job, feedback: str, proposal: str | None, probability: float, is_dry_run: bool
) -> tuple[Trial, list[str]]:
    """Also returns what must be mended before any session is enrolled."""
    if job.home.side and not is_dry_run:
        raise LedgerError("This is a side home, which no hook reads. Unset BEAST_HOME, or add --dry-run.")
    amendment = proposal and find_proposal(job.home, proposal).id
    if amendment:
        log.both_constitutions(job.home, amendment)
    with locked(job.home.root / "trial.lock"), open_ledger(job.home, job.config.timezone) as connection:
        if not is_dry_run and (running := log.running_trial(job.home)):
            raise LedgerError(f"A trial of {running.subject} is running. End it with `beast trial stop`.")
        trial = design_trial(job, connection, feedback, amendment, probability)
        if is_dry_run:
            return trial, []
        log.log_start(job.home, trial)
    publish_snapshot(job.home)
    return trial, hindrances(job, trial)


def stop_trial(job: Job) -> Trial:
    job.home.create()
    with locked(job.home.root / "trial.lock"):
        if (trial := log.running_trial(job.home)) is None:
            raise LedgerError("No trial is running. `beast trial status` shows the last one.")
        log.log_stop(job.home, trial)
    publish_snapshot(job.home)
    return next(each for each in log.read_trials(job.home) if each.id == trial.id)
