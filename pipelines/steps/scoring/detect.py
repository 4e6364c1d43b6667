"""Runs the detectors over the pending sessions, and stores what they find."""

import math
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from beast_ledger import sql
from beast_ledger.pipelines.core.workers import batches
from beast_ledger.pipelines.steps.scoring.detectors import detector_versions
from beast_ledger.pipelines.steps.scoring.replay import (
    CALLS_IN_MEMORY,
    PlannedTurn,
    plan_turns,
    replay,
    run_detectors,
    want_turns,
)
from beast_ledger.pipelines.steps.scoring.settled import skip_settled
from beast_ledger.pipelines.steps.step import Build
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Table
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.reader import scalar
from beast_ledger.pipelines.warehouse.writer import Staging

_SMALLEST_BATCH = 3_000  # Less is not worth a process.
_VERDICT = "turn_id, session_id, dimension, score, reason, evidence, quote, tool_call_ids, version"


def detect(build: Build) -> None:
    context, staging = build.context, build.staging
    plan = plan_turns(staging.connection)
    sessions = skip_settled(staging, [list(turns) for _, turns in groupby(plan, attrgetter("session_id"))])
    sized = [(turns, sum(turn.size for turn in turns)) for turns in sessions]
    work = [
        ([turn for turns in batch for turn in turns], size)
        for batch, size in batches(sized, _batch_size(sum(size for _, size in sized)))
    ]
    folder = staging.new_folder("findings")
    if len(work) == 1 and work[0][1] < _SMALLEST_BATCH:  # Nor is it worth writing the copy out.
        replay(staging.connection, work[0][0], folder, context.config)
    else:
        staging.release()
        wait = build.workers.start(run_detectors, work, staging.path, folder, context.config)
        wait(lambda done, total: context.progress("Scoring turns", done, total))
        staging.select_pending("detectors")
    _define_is_replayed(staging, plan, sessions)
    staging.set_state(
        {f"version:{name}": version for name, version in detector_versions(context.config).items()}
    )
    _store_observations(staging, folder, catalog.table("score_observations"))
    for table in (
        each for each in catalog.tables().values() if each.subject == "detectors" and not each.query
    ):
        found = f"from {spooled(folder, table.name, table.types)}"
        turn = "turn_id"
        if table.name == "correction_readings":
            turn = "prompt_turn_id"
            found = f"""select found.* replace (started_at as occurred_at)
                {found} as found left join turns on turn_id = prompt_turn_id"""
        staging.replace_where(table.relation, found, f"is_replayed(session_id, {turn})")
    if scalar(staging.connection, "select count(*) from internal.journal where type like 'legacy%'"):
        staging.execute(sql.read("queries/scores/legacy_observations.sql"))


def _batch_size(total: int) -> int:
    """Few batches, as each scans the ledger; and equal ones, in pairs, so that workers end together."""
    pairs = math.ceil(total / (2 * CALLS_IN_MEMORY * 0.85)) or 1
    return max(_SMALLEST_BATCH, total // (2 * pairs))


def _define_is_replayed(staging: Staging, plan: list[PlannedTurn], sessions: list[list[PlannedTurn]]) -> None:
    """The findings of a skipped turn stay."""
    replayed = {turn[:2] for turns in sessions for turn in turns}
    want_turns(staging.connection, {" ".join(turn[:2]) for turn in plan if turn[:2] not in replayed})
    staging.execute(
        """create or replace temp macro is_replayed(session, turn) as
        session in (from pending)
        and session || ' ' || coalesce(turn, 'no turn:' || session) not in (from wanted)"""
    )


def _store_observations(staging: Staging, folder: Path, table: Table) -> None:
    """Other versions' scores stay. This version's change only where the turn has."""
    for statement in (
        f"""create temp table observed as
        select found.* replace (
            'structural' as source,
            versions.value as version,
            turns.started_at as occurred_at,
            now() as scored_at,
            1.0 as sampling_probability
        )
        from {spooled(folder, table.name, table.types)} as found
        inner join turns using (turn_id)
        inner join internal.state as versions on versions.key = 'version:' || found.dimension
        where turns.status = 'finished'""",
        f"""create temp table unchanged as
        select turn_id, dimension from (
            select {_VERDICT} from observed
            intersect
            select {_VERDICT} from score_observations where session_id in (select session_id from pending)
        )""",
        """delete from score_observations
        where
            is_replayed(session_id, turn_id)
            and source = 'structural'
            and version = (select value from internal.state where key = 'version:' || dimension)
            and (turn_id, dimension) not in (select turn_id, dimension from unchanged)""",
        "insert into score_observations by name from observed anti join unchanged using (turn_id, dimension)",
        sql.read("queries/scores/judge_observations.sql"),
    ):
        staging.execute(statement)
