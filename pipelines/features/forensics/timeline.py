"""Reads replays from the facts alone, so it needs neither a transcript nor the forensic tables."""

from collections.abc import Collection
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.forensics.modes import mode_of
from beast_ledger.pipelines.warehouse.reader import listed, records
from beast_ledger.reports.forensics.timeline import Point, Replay, subject_of
from beast_ledger.reports.shared.text import one_line
from beast_ledger.reports.shared.wording import shown_prompt


def whole_sessions(connection: DuckDBPyConnection, session_ids: Collection[str]) -> list[Replay]:
    connection.execute(
        f"create or replace temp table shown as from {listed(session_ids)} as ids (session_id)"
    )
    found = records(connection, sql.read("queries/forensics/timeline_sessions.sql"))
    replays = {row["session_id"]: Replay(**row) for row in found}
    for row in records(connection, sql.read("queries/forensics/timeline_points.sql")):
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
