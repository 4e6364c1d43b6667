"""Reads a session as a conversation: its outline first, and then the text of only the steps to be shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.features.browse.lists import among, entries_at, literal, need
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.model import Mark, Step

_WRITTEN = "occurred_at, label, detail, cwd, text, input, result"


class Place(NamedTuple):
    """A step without its text."""

    entry_no: int
    passage_id: str
    turn_id: str | None
    kind: str
    is_subagent: bool
    aside: str | None  # What the user typed mid-turn, folded.


def outline(connection: DuckDBPyConnection, condition: str) -> list[Place]:
    rows = connection.execute(
        f"""select
            entry_no, passage_id, turn_id, kind, is_subagent,
            if(kind = 'prompt' and passage_id != turn_id, coalesce(words, ''), null)
        from internal.passages where {condition} order by position, entry_no"""
    )
    return list(map(Place._make, rows.fetchall()))


def by_turn(places: Sequence[Place]) -> dict[str | None, list[int]]:
    found = defaultdict(list)
    for index, place in enumerate(places):
        found[place.turn_id].append(index)
    return found


def place_of(flag: dict[str, Any], places: Sequence[Place], own: Sequence[int]) -> int:
    """Which of its turn's steps a flag is read at: the user's words, the call, or the last reply."""
    wanted: Iterable[int]
    if flag["kind"] == "correction":
        is_aside = flag["correction_source"] in ("mid_turn", "refusal")
        asides = [index for index in own if is_aside and places[index].aside is not None]
        opening = (flag["quote"] or "")[:20].lower()
        wanted = sorted(asides, key=lambda index: opening not in (places[index].aside or ""))
    elif flag["tool_call_id"] and not flag["quote"]:
        wanted = (index for index in own if places[index].passage_id == flag["tool_call_id"])
    else:
        wanted = (i for i in reversed(own) if places[i].kind == "reply" and not places[i].is_subagent)
    return next(iter(wanted), own[0] if own else 0)


def mark_of(flag: dict[str, Any], index: int) -> Mark:
    return Mark(index, *(flag[name] for name in Mark.__struct_fields__[1:]))


def marks_in(connection: DuckDBPyConnection, session_id: str, places: Sequence[Place]) -> list[Mark]:
    """A session's flags, in the order of the conversation."""
    need(connection, "flag_list")
    flags = records(
        connection,
        f"""select * exclude (occurred_at, marked_at) from flag_list
        where session_id = {literal(session_id)} and source != 'legacy' order by rank""",
    )
    turns = by_turn(places) if flags else {}
    marks = [mark_of(flag, place_of(flag, places, turns.get(flag["turn_id"], []))) for flag in flags]
    return sorted(marks, key=lambda mark: mark.index)


def load_steps(connection: DuckDBPyConnection, places: Sequence[Place], indexes: Sequence[int]) -> list[Step]:
    need(connection, "turn_list")
    chosen = [places[index] for index in indexes]
    numbers = [place.entry_no for place in chosen]
    results = dict(
        connection.execute(
            f"""select call_no, result_no from internal.call_index
            where call_no in ({", ".join(map(str, numbers)) or "null"})"""
        ).fetchall()
    )
    written = entries_at(connection, [*numbers, *results.values()], _WRITTEN)
    turn_ids = {place.turn_id for place in chosen if place.turn_id}
    turns = dict(
        connection.execute(
            f"select turn_id, number from turn_list where turn_id {among(turn_ids)}"
        ).fetchall()
    )
    steps = []
    for index, place in zip(indexes, chosen, strict=True):
        row = written[place.entry_no]
        step = Step(index, place.passage_id, place.kind, row["label"] or "", row["occurred_at"])
        step.turn_number, step.opens_turn = turns.get(place.turn_id), place.passage_id == place.turn_id
        step.is_subagent, step.text = place.is_subagent, row["text"] or ""
        if row["input"] is not None:
            result = written.get(results.get(place.entry_no, -1), {})
            step.kind, step.tool_kind, step.cwd = "call", row["detail"], row["cwd"]
            step.arguments = msgspec.json.decode(row["input"])
            step.outcome, step.text = result.get("label") or "unknown", result.get("result") or ""
        steps.append(step)
    return steps
