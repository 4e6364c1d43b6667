"""The steps after publishing. Each imports its feature when it runs, as most refreshes run only the first.

Their docstrings are the assets' descriptions in Dagster.
"""

from dataclasses import asdict
from datetime import timedelta

from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import read_snapshot, settings_stamps
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import set_failure
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.upkeep.due import mark_done
from beast_ledger.pipelines.steps.step import Metadata

_EVOLUTION_ATTEMPTS = 3  # On as many days. Then it waits for its next period.


def is_snapshot_current(home: Home) -> bool:
    snapshot = read_snapshot(str(home.root))
    return (
        snapshot is not None
        and snapshot["stamps"] == settings_stamps(str(home.root))
        and snapshot.get("ledger") == files.stamp(str(home.ledger))
    )


def write_snapshot(context: Context) -> Metadata | None:
    """`snapshot.json`: the drift block, switches and thresholds that the hooks read."""
    if not context.is_live:
        return None
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot

    publish_snapshot(context.home)
    return {"path": context.home.snapshot}  # Never its text, which `forget` could not reach in Dagster.


def judge_turns(context: Context) -> Metadata | None:
    """If the judge is on, has a model decide uncertain turns and score a sample, and journals both."""
    if not (context.config.judge.enabled and context.is_live):
        set_failure(context.home, "audit", None)
        return None
    from beast_ledger.pipelines.features.judge.run import run_judge

    return asdict(run_judge(context, None))


def promote_phrases(context: Context) -> Metadata:
    """Looks for new phrases in recent leaks, and journals the moves and uses that have come due."""
    from beast_ledger.pipelines.features.blocklist.promoter import run_promoter

    outcome = run_promoter(context)
    return {"method": outcome.method, "events": len(outcome.events)}


def write_digests(context: Context) -> Metadata:
    """`digests/<date>.md` and `LATEST.md`, for yesterday and any day that was missed before it."""
    from beast_ledger.pipelines.outputs.digest.publish import days_missed, publish_digests

    day = context.today() - timedelta(1)
    days = [*days_missed(context, day), day]
    publish_digests(context, days)
    mark_done(context, "daily")
    return {"days": ", ".join(map(str, days)), "folder": context.home.digests}


def write_report(context: Context) -> Metadata:
    """`reports/latest.html`: the page that `beast report` writes."""
    from beast_ledger.pipelines.outputs.report.publish import publish_report

    report = publish_report(context)
    return {"path": report.page, "findings": len(report.findings)}


def write_evolution_inputs(context: Context) -> Metadata:
    """`proposals/<date>-inputs.md`: the evidence for amending the Constitution. It needs no model."""
    from beast_ledger.pipelines.outputs.evolution_inputs import publish_inputs

    return {"path": publish_inputs(context)[1]}


def propose_amendments(context: Context) -> Metadata | None:
    """Amendments that a model proposes from those inputs, if the judge is on. None is applied."""
    from beast_ledger.pipelines.features.evolution.evolve import evolve
    from beast_ledger.pipelines.outputs.evolution_inputs import publish_inputs

    # First, so that a crash cannot spend again and again.
    mark_done(context, "evolution", is_for_today_only=True)
    run, failures = evolve(context, *publish_inputs(context))
    if failures % _EVOLUTION_ATTEMPTS == 0:
        mark_done(context, "evolution")
    return {"outcome": run.outcome} if context.config.judge.enabled else None


def prune(context: Context) -> Metadata:
    """Deletes raw hook files that are old and archived, old markers and old backups."""
    from beast_ledger.pipelines.features.upkeep.housekeeping import prune_files

    deleted = prune_files(context)
    files.touch_marker(str(context.home.root), "housekeeping")
    return {"files_deleted": deleted}


def back_up(context: Context) -> Metadata:
    """This month's copy of the ledger, in `backups/`. A refresh also renews it once it is a day old."""
    from beast_ledger.pipelines.core.locks import locked
    from beast_ledger.pipelines.warehouse.backups import back_up_ledger

    with locked(context.home.lock):
        backup = back_up_ledger(context.home)
    mark_done(context, "monthly")
    return {"path": backup}
