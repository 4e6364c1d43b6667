"""Reads turns back from the archive and runs the detectors over them. This runs in worker processes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.reading.results.summaries import use_cue_finder
from beast_ledger.models.transcript.turn import Call, Event, Message, Turn
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.spool import Spool
from beast_ledger.pipelines.core.workers import batches
from beast_ledger.pipelines.sources.agents import other_agents
from beast_ledger.pipelines.steps.scoring.bookmarks import memory_of, recalled
from beast_ledger.pipelines.steps.scoring.cue_finder import cue_finder
from beast_ledger.pipelines.steps.scoring.detectors import all_detectors
from beast_ledger.pipelines.warehouse.nearby import entries_near
from beast_ledger.pipelines.warehouse.reader import OFFLINE, attach_read_only, quote

CALLS_IN_MEMORY = 7_000
_STRETCH_CALLS = 500  # Few enough that `effects_of` still knows their commands for the last detector.
_MOST_SCANS = 128
_CALL_COLUMNS = """entry_no, position, message_id, agent_id, acts_as, label, detail, input, result, digest,
    text_chars, task_id, cwd"""
_PAIRED = "(select unnest([call_no, result_no]) as entry_no from pairs)"
_NO_TURN = "no turn:"
_WANTED = "turn_id in (select turn_id from wanted)"


class PlannedTurn(NamedTuple):
    session_id: str
    turn_id: str
    is_owned: bool  # A fork's detectors see the turns that it copied, but report only on its own.
    size: int
    agent: str | None = None
    project: str | None = None
    memory: str = ""  # What the detectors start with, where earlier turns are skipped.
    digest: str = ""  # Of the earlier turns, where a bookmark is to be left before this one.


def plan_turns(connection: DuckDBPyConnection) -> list[PlannedTurn]:
    """List the turns of the sessions in the temporary table `pending`, in order."""
    return [
        PlannedTurn(*row)
        for row in connection.execute(sql.read("queries/detectors/replay_plan.sql")).fetchall()
    ]


def load_turns(connection: DuckDBPyConnection, plan: list[PlannedTurn]) -> Iterator[tuple[PlannedTurn, Turn]]:
    """Yield the planned turns, holding only some thousands of calls at a time however long a session is."""
    for window, _ in batches([(planned, planned.size) for planned in plan], CALLS_IN_MEMORY):
        turns = load_window(connection, {planned.turn_id for planned in window})
        for planned in window:
            yield planned, turns[planned.turn_id]
        del turns  # Or two windows would be held at once.


def want_turns(connection: DuckDBPyConnection, turn_ids: set[str]) -> None:
    wanted = quote(msgspec.json.encode(turn_ids).decode())
    connection.execute(
        f"create or replace temp table wanted as select unnest({wanted}::json::varchar[]) as turn_id"
    )


def load_window(connection: DuckDBPyConnection, turn_ids: set[str]) -> dict[str, Turn]:
    want_turns(connection, turn_ids)
    turns = {key: Turn(key, 0, "none", "unanswered", "") for key in turn_ids if key.startswith(_NO_TURN)}
    for row in connection.execute(
        f"""select turn_id, position, kind, status, coalesce(prompt, ''), has_end_marker, is_rewound
        from turns where {_WANTED}"""
    ).fetchall():
        turns[row[0]] = Turn(*row)
    for row in connection.execute(
        f"""select turn_id, message_id, position, agent_id, coalesce(text, ''), output_tokens
        from messages where {_WANTED} order by position, message_id"""
    ).fetchall():
        turns[row[0]].messages.append(Message(*row[1:]))
    for row in connection.execute(
        f"""select turn_id, kind, position, coalesce(detail, ''), coalesce(text, ''), tool_call_id
        from turn_events where {_WANTED} and agent_id is null order by position, event_id"""
    ).fetchall():
        turns[row[0]].events.append(Event(*row[1:]))
    for row in _call_rows(connection):
        call = Call(*row[1:])
        call.input = msgspec.json.decode(row[7])
        turns[row[0]].calls.append(call)
    for turn in turns.values():
        turn.calls.sort(key=attrgetter("position", "id"))
    return turns


def _call_rows(connection: DuckDBPyConnection) -> list[tuple[Any, ...]]:
    connection.execute(
        f"""create or replace temp table pairs as
        select coalesce(turn_id, '{_NO_TURN}' || session_id) as turn_key, tool_call_id, call_no, result_no,
        from internal.call_index where turn_key in (select turn_id from wanted)"""
    )
    return connection.execute(
        f"""with nearby as materialized (
            select {_CALL_COLUMNS} from {entries_near(connection, _PAIRED, _MOST_SCANS)}
            where entry_no in {_PAIRED}
        )
        {sql.read("queries/detectors/replay_calls.sql")}"""
    ).fetchall()


def run_detectors(plan: list[PlannedTurn], ledger: Path, folder: Path, config: Config) -> None:
    # Without a limit, DuckDB would keep every block that it has read.
    spill = folder / f"spill-{os.getpid()}"
    limits: dict[str, Any] = {"threads": 1, "memory_limit": "192MB", "temp_directory": str(spill)}
    with duckdb.connect(config=OFFLINE | limits) as connection:
        attach_read_only(connection, ledger)
        replay(connection, plan, folder, config)


def replay(connection: DuckDBPyConnection, plan: list[PlannedTurn], folder: Path, config: Config) -> None:
    use_cue_finder(cue_finder())
    with Spool(folder) as spool:
        for _, loaded in groupby(load_turns(connection, plan), lambda pair: pair[0].session_id):
            detectors: list[Detector] = []
            for stretch in _stretches(loaded):
                first = stretch[0][0]
                detectors = detectors or _detectors_for(first, config)
                if first.digest and (memory := memory_of(detectors)):
                    spool.add("bookmarks", first._asdict() | {"memory": memory})
                for detector in detectors:
                    for table, rows in _rows_from(detector, stretch).items():
                        spool.extend(table, rows)


def _stretches(session: Iterable[tuple[PlannedTurn, Turn]]) -> Iterator[list[tuple[PlannedTurn, Turn]]]:
    """A detector that sees many turns in a row keeps its code and tables in the processor's cache."""
    for _, part in groupby(session, lambda pair: pair[0].digest):
        sized = ((pair, pair[0].size) for pair in part)
        yield from (stretch for stretch, _ in batches(sized, _STRETCH_CALLS))


def _detectors_for(first: PlannedTurn, config: Config) -> list[Detector]:
    if first.memory:
        return recalled(first.memory)
    agent = other_agents().get(first.agent or "")
    hidden = agent.not_applicable if agent else ()
    settings = config.for_project(first.project).detector_settings
    return [each(settings) for each in all_detectors() if each.name not in hidden]


def _rows_from(detector: Detector, stretch: list[tuple[PlannedTurn, Turn]]) -> dict[str, list[object]]:
    tables: dict[str, list[object]] = defaultdict(list)
    for planned, turn in stretch:
        findings = detector.observe(turn)
        if findings and planned.is_owned:
            owner = {"session_id": planned.session_id, "turn_id": None if turn.kind == "none" else turn.id}
            for table, row in findings:
                tables[table].append(owner | row)
    return tables
