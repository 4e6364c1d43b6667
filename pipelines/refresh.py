"""The list of steps, and the plain loop that runs them. `defs/` gives the same list to Dagster."""

import os
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import NamedTuple

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.failures import recording_failure
from beast_ledger.pipelines.features.blocklist.tables import fill_blocklist
from beast_ledger.pipelines.features.forensics.tables import fill_history_models, fill_session_models
from beast_ledger.pipelines.features.judge.calibration import fill_calibration
from beast_ledger.pipelines.outputs import follow_ups
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.steps.from_sql import sql_step
from beast_ledger.pipelines.steps.identity import settle_owners
from beast_ledger.pipelines.steps.ingest.archive import ingest
from beast_ledger.pipelines.steps.scoring.detect import detect
from beast_ledger.pipelines.steps.scoring.detectors import detector_versions
from beast_ledger.pipelines.steps.scoring.rates import fill_rates
from beast_ledger.pipelines.steps.step import FollowUp, Metadata, TableStep

# fmt: off
_OWNED = ("owned_entries", "entries")
_REPLAYED = (*_OWNED, "sessions", "turns", "messages", "turn_events", "call_index")

# Each step comes after those that it reads. Publishing follows the last.
TABLE_STEPS = (
    TableStep(
        "ingest", ingest,
        inputs=("transcripts", "hook_files", "journal_files"),
        outputs=("entries", "hook_rows", "journal", "rejected_lines", "row_counts"),
    ),
    sql_step("row_types", "row_counts"),

    # Facts.
    TableStep("owned_entries", settle_owners, inputs=("entries",), outputs=("owned_entries",)),
    sql_step("owned", *_OWNED),
    sql_step("sessions", *_OWNED),
    sql_step("messages", *_OWNED),
    sql_step("turn_events", *_OWNED),
    sql_step("call_index", *_OWNED),
    sql_step("tool_calls", "call_index", "entries"),
    sql_step("commits", "tool_calls"),
    sql_step("turns", *_OWNED, "messages", "turn_events"),
    sql_step("passages", *_OWNED),

    # What the hooks recorded.
    sql_step("hook_sessions", "hook_rows", "sessions"),
    sql_step("hook_events", "hook_rows", "turns"),
    sql_step("hook_calls", "hook_rows", "call_index"),
    sql_step("nudges", *_OWNED, "hook_rows", "hook_events", "turn_events"),
    sql_step("injections", "hook_rows", "hook_events", "nudges"),
    sql_step("guard_firings", "nudges"),
    sql_step("trial_moments", "hook_rows", "hook_events", "nudges"),

    # What the journal recorded.
    sql_step("model_calls", "journal"),
    sql_step("amendments", "journal"),
    sql_step("audit_probes", "journal"),
    sql_step("legacy_events", "journal", "sessions"),
    sql_step("judge_verdicts", "journal", "turns"),
    sql_step("labels", "journal", "turns"),
    sql_step("rulings", "journal", "sessions", "turns"),

    # Scores and flags.
    TableStep(
        "detectors", detect,
        inputs=(*_REPLAYED, "judge_verdicts", "journal"),
        outputs=(
            "score_observations", "claim_readings", "correction_readings", "handbacks", "call_health",
            "spiral_alerts", "signal_events", "turn_signals", "bookmarks",
        ),
        version=detector_versions,
    ),
    sql_step("offline_scores", "score_observations", "judge_verdicts"),
    sql_step("scores", "offline_scores", "judge_verdicts", "claim_readings", "handbacks", "rulings"),
    sql_step("dated_scores", "scores", "sessions", "turns"),
    sql_step("corrections", "correction_readings", "journal", "rulings", "turns"),
    sql_step("rework_chains", *_OWNED, "corrections", "correction_readings", "offline_scores", "turns"),
    sql_step("rework_loops", "rework_chains", "rulings"),
    sql_step(
        "flags",
        "scores", "offline_scores", "claim_readings", "corrections", "rework_loops", "spiral_alerts",
        "signal_events", "rulings", "sessions", "turns", "journal",
    ),

    # Statistics.
    TableStep(
        "rates", fill_rates,
        inputs=("dated_scores",),
        outputs=("leak_rates", "beast_index", "leak_breakdowns", "index_breakdowns"),
    ),
    sql_step("versioned_scores", "score_observations", "offline_scores"),
    TableStep(
        "calibration", fill_calibration, inputs=("versioned_scores", "labels"), outputs=("calibration",)
    ),
    sql_step("judge_accuracy", "offline_scores", "judge_verdicts", "correction_readings", "labels", "turns"),
    sql_step("second_opinions", "journal", "offline_scores", "correction_readings", "turns"),
    TableStep(
        "blocklist", fill_blocklist,
        inputs=(
            "journal", "sessions", "turns", "messages", "scores", "offline_scores", "dated_scores",
            "judge_verdicts", "nudges", "legacy_events", "rulings",
        ),
        outputs=("blocklist_phrases", "blocklist_decay"),
    ),

    # Forensics.
    TableStep(
        "session_models", fill_session_models,
        inputs=(*_REPLAYED, "tool_calls", "spiral_alerts"),
        outputs=("call_modes", "adsr_profiles"),
        is_slow=True,
    ),
    TableStep(
        "history_models", fill_history_models,
        inputs=("call_modes", "spiral_alerts"),
        outputs=(
            "markov_transitions", "markov_accuracy", "run_lengths", "forensic_health", "episodes",
            "counterfactuals",
        ),
        is_slow=True,
    ),
)

FOLLOW_UPS = {step.name: step for step in (
    FollowUp(
        "drift_snapshot", follow_ups.write_snapshot,
        ("dated_scores", "calibration", "blocklist_phrases", "trial_moments"),
        subject="live", leaves="snapshot.json", failure="snapshot",
    ),
    FollowUp(
        "judge_run", follow_ups.judge_turns, ("turns", "scores", "corrections"),
        subject="judge", leaves="markers/judge_run", writes_journal=True,
    ),
    FollowUp(
        "blocklist_run", follow_ups.promote_phrases, ("blocklist_phrases", "nudges", "legacy_events"),
        subject="blocklist", leaves="markers/blocklist_run", failure="blocklist", writes_journal=True,
    ),
    FollowUp(
        "daily_digest", follow_ups.write_digests,
        ("blocklist_run", "dated_scores", "rework_loops", "call_health", "injections", "model_calls"),
        subject="digest", leaves="digests/LATEST.md", failure="digest",
    ),
    FollowUp(
        "latest_report", follow_ups.write_report,
        ("dated_scores", "handbacks", "flags", "calibration", "judge_accuracy", "blocklist_decay"),
        subject="report", leaves="reports/latest.html",
    ),
    FollowUp(
        "evolution_inputs", follow_ups.write_evolution_inputs,
        ("dated_scores", "corrections", "calibration", "blocklist_phrases", "amendments"),
        subject="evolution", leaves="proposals/*-inputs.md", failure="evolution",
    ),
    FollowUp(
        "evolution_proposals", follow_ups.propose_amendments, ("evolution_inputs",),
        subject="evolution", leaves="markers/evolution_proposals", failure="evolution", writes_journal=True,
    ),
    FollowUp(
        "housekeeping", follow_ups.prune, ("hook_rows",),
        subject="upkeep", leaves="markers/housekeeping", failure="daily",
    ),
    FollowUp(
        "ledger_backup", follow_ups.back_up, ("entries",),
        subject="upkeep", leaves="backups/ledger-2*.duckdb", failure="monthly",
    ),
)}
# fmt: on


class Routine(NamedTuple):
    """A selection of steps: a job in Dagster, or a piece of background work."""

    description: str
    follow_ups: tuple[str, ...]
    is_full: bool = False  # With the slow tables, and the data-quality checks.


ROUTINES = {
    "refresh": Routine(
        "Read what is new, and bring all but the slow tables up to date.", ("drift_snapshot",)
    ),
    "full_refresh": Routine("Read what is new, and bring every table up to date.", ("drift_snapshot",), True),
    "judge": Routine("Refresh, then judge new turns if the judge is on.", ("drift_snapshot", "judge_run")),
    "daily": Routine(
        "Build and check every table, update the blocklist, write yesterday's digest, and prune what is old.",
        ("drift_snapshot", "blocklist_run", "daily_digest", "housekeeping"),
        is_full=True,
    ),
    "evolution": Routine(
        "Refresh, gather the evidence, and propose amendments.",
        ("drift_snapshot", "evolution_inputs", "evolution_proposals"),
    ),
    "monthly": Routine("Refresh, and back the ledger up.", ("drift_snapshot", "ledger_backup")),
}


class ReadOnlyHomeError(LedgerError):
    """The ledger is behind, but can still be read."""


class Refreshed(NamedTuple):
    has_run: bool
    warnings: list[str]


def refresh(context: Context, request: RefreshRequest = RefreshRequest()) -> Refreshed:
    """Bring the ledger and the snapshot up to date. With nothing new, that takes no lock and no copy."""
    context, home = replace(context, as_of=request.rewind_to), context.home
    look = look_at(context, request)
    so_far = look.so_far
    is_read_only = home.ledger.exists() and not os.access(home.root, os.W_OK)
    if not look.is_up_to_date:
        if is_read_only:
            raise ReadOnlyHomeError(
                f"{home.root} is read-only, so the ledger is as it was at its last refresh."
            )
        with recording_failure(home, "refresh"), closing(Draft(TABLE_STEPS, context, look)) as draft:
            draft.run(TABLE_STEPS[0])  # Which files could not be read is known after ingest.
            so_far = ReadSoFar.of(draft.staging.connection, "problem is not null")
            draft.publish(request.is_full)
    if not (is_read_only or follow_ups.is_snapshot_current(home)):
        follow_up(context, FOLLOW_UPS["drift_snapshot"])
    return Refreshed(not look.is_up_to_date, so_far.problems(look.listing))


def follow_up(context: Context, step: FollowUp) -> Metadata | None:
    with recording_failure(context.home, step.failure) if step.failure else nullcontext():
        outcome = step.run(context)
    if step.writes_journal:
        refresh(context)  # Left to the sensor, our own write would start another run.
    return outcome


def run_routine(context: Context, routine: Routine) -> None:
    refresh(context, RefreshRequest(is_full=routine.is_full))
    if routine.is_full:
        from beast_ledger.pipelines.features.upkeep.quality import run_checks

        run_checks(context)
    for name in routine.follow_ups:
        follow_up(context, FOLLOW_UPS[name])
