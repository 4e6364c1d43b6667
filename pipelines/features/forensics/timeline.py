"""Reads replays from the facts alone, so it needs neither a transcript nor the forensic tables."""

from collections.abc import Collection
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.forensics.modes import mode_of
from beast_ledger.pipelines.warehouse.reader import quote, records
from beast_ledger.reports.forensics.timeline import Point, Replay, subject_of
from beast_ledger.reports.shared.text import one_line
from beast_ledger.reports.shared.wording import shown_prompt

_NUMBERED_TURNS = """select
    session_id, turn_id, row_number() over (partition by session_id order by position, turn_id) as number
from turns"""


def among(values: Collection[str]) -> str:
    return f"in ({', '.join(map(quote, sorted(values))) or 'null'})"


def whole_sessions(connection: DuckDBPyConnection, session_ids: Collection[str]) -> list[Replay]:
    shown = f"""select *, true as has_calls
    from (select unnest([{", ".join(map(quote, session_ids))}]::varchar[]) as session_id)
    left join ({_NUMBERED_TURNS}) using (session_id)"""
    return _gather(connection, shown, is_whole=True)


def excerpts(connection: DuckDBPyConnection, turn_ids: Collection[str]) -> list[Replay]:
    """These turns whole, with the prompts and replies of the turns on either side."""
    shown = f"""select *, turn_id {among(turn_ids)} as has_calls
    from ({_NUMBERED_TURNS})
    qualify bool_or(has_calls) over (
        partition by session_id order by number rows between 1 preceding and 1 following
    )"""
    return _gather(connection, shown, is_whole=False)


def _gather(connection: DuckDBPyConnection, shown_turns: str, is_whole: bool) -> list[Replay]:
    connection.execute(f"create or replace temp table shown_turns as {shown_turns}")
    found = records(connection, sql.read("queries/forensics/timeline_sessions.sql"))
    replays = {row["session_id"]: Replay(**row) for row in found}
    for row in records(
        connection, sql.read("queries/forensics/timeline_points.sql").replace("$is_whole", str(is_whole))
    ):
        replays[row.pop("session_id")].points.append(_point(row))
    return list(replays.values())


def _point(row: dict[str, Any]) -> Point:
    tool_kind, cwd = row.pop("tool_kind"), row.pop("cwd")
    point = Point(**row)
    if point.kind == "call":
        arguments = msgspec.json.decode(row["input"])
        point.mode, point.title = mode_of(tool_kind, row["tool"], arguments), subject_of(arguments, cwd)
        point.signals = [round(signal, 2) for signal in row["signals"] if signal is not None]
    elif point.kind == "prompt":
        point.title = one_line(shown_prompt(point.title, point.text), 160)
    elif point.kind == "nudge":
        point.title = one_line(f"{point.title}: {point.text}", 160)
    else:
        point.title = one_line(point.title or point.text or "", 400)
    return point
