"""The steps after publishing. Each imports its feature when it runs, as most refreshes run only the first.

Their docstrings are the assets' descriptions in Dagster.
"""

from dataclasses import asdict

from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import read_snapshot, settings_stamps
from beast_ledger.pipelines.due import day_to_digest, mark_done
from beast_ledger.pipelines.failures import set_failure
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.steps.step import Metadata

_EVOLUTION_ATTEMPTS = 3  # On as many days. Then it waits for its next period.


def is_snapshot_current(home: Home) -> bool:
    snapshot = read_snapshot(str(home.root))
    return (
        snapshot is not None
        and snapshot["stamps"] == settings_stamps(str(home.root))
        and snapshot["generated_at"] >= home.ledger.stat().st_mtime
    )


def write_snapshot(job: Job) -> Metadata | None:
    """`snapshot.json`: the drift block, switches and thresholds that the hooks read."""
    if not job.is_live:
        return None
    from beast_ledger.pipelines.snapshot import publish_snapshot

    publish_snapshot(job.home)
    return {"path": job.home.snapshot}  # Never its text, which `forget` could not reach in Dagster.


def judge_turns(job: Job) -> Metadata | None:
    """If the judge is on, has a model decide uncertain turns and score a sample, and journals both."""
    if not (job.config.judge.enabled and job.is_live):
        set_failure(job.home, "audit", None)
        return None
    from beast_ledger.pipelines.judging.run import run_judge

    return asdict(run_judge(job, None))


def promote_phrases(job: Job) -> Metadata:
    """Looks for new phrases in recent leaks, and journals the moves and uses that have come due."""
    from beast_ledger.pipelines.blocklist.promoter import run_promoter

    outcome = run_promoter(job)
    return {"method": outcome.method, "events": len(outcome.events)}


def write_digests(job: Job) -> Metadata:
    """`digests/<date>.md` and `LATEST.md`, for the day that has ended and any that were missed before it."""
    from beast_ledger.pipelines.digest.publish import days_missed, publish_digests

    day = day_to_digest(job)
    days = [*days_missed(job, day), day]
    publish_digests(job, days)
    mark_done(job, "daily")
    return {"days": ", ".join(map(str, days)), "folder": job.home.digests}


def write_report(job: Job) -> Metadata:
    """`reports/latest.html`: the page that `beast report` writes."""
    from beast_ledger.pipelines.reporting.publish import publish_report

    report = publish_report(job)
    return {"path": report.page, "findings": len(report.findings)}


def write_evolution_inputs(job: Job) -> Metadata:
    """`proposals/<date>-inputs.md`: the evidence for amending the Constitution. It needs no model."""
    from beast_ledger.pipelines.evolution.inputs import publish_inputs

    return {"path": publish_inputs(job)[1]}


def propose_amendments(job: Job) -> Metadata | None:
    """Amendments that a model proposes from those inputs, if the judge is on. None is applied."""
    from beast_ledger.pipelines.evolution.evolve import evolve
    from beast_ledger.pipelines.evolution.inputs import publish_inputs

    mark_done(
        job, "evolution", is_for_today_only=True
    )  # First, so that a crash cannot spend again and again.
    run, failures = evolve(job, *publish_inputs(job))
    if failures % _EVOLUTION_ATTEMPTS == 0:
        mark_done(job, "evolution")
    return {"outcome": run.outcome} if job.config.judge.enabled else None


def prune(job: Job) -> Metadata:
    """Deletes raw hook files that are old and archived, old markers and old backups."""
    from beast_ledger.pipelines.housekeeping import prune_files

    deleted = prune_files(job)
    files.touch_marker(str(job.home.root), "housekeeping")
    return {"files_deleted": deleted}


def back_up(job: Job) -> Metadata:
    """This month's copy of the ledger, in `backups/`. A refresh also renews it once it is a day old."""
    from beast_ledger.pipelines.locks import locked
    from beast_ledger.pipelines.warehouse.backups import back_up_ledger

    with locked(job.home.lock):
        backup = back_up_ledger(job.home)
    mark_done(job, "monthly")
    return {"path": backup}
