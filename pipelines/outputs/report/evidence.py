"""Writes `reports/evidence.html`: the conversation around each example of the report, at a bounded size."""

from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.browse.conversation import (
    Place,
    by_turn,
    load_steps,
    mark_of,
    outline,
    place_of,
)
from beast_ledger.pipelines.features.browse.lists import among
from beast_ledger.pipelines.features.browse.sessions import titles_of
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.model import Excerpt, Step
from beast_ledger.reports.browse.pages import render_evidence
from beast_ledger.reports.report.model import Report

_STEPS_BEFORE, _STEPS_AFTER, _MOST_CITED = 5, 2, 4
_MOST_CHARS, _MOST_LINES, _MOST_VALUES = 1_200, 24, 6


def publish_evidence(connection: DuckDBPyConnection, home: Home, report: Report) -> None:
    """The report's `hits` must still be there."""
    cited = {(each.kind, example.turn_id): example for each in report.findings for example in each.examples}
    hits = records(
        connection,
        f"""select
            kind as finding, coalesce(flag_kind, kind) as kind, flag_id, verdict, reason, evidence, turn_id,
            coalesce(quote, user_quote) as quote, tool_call_id, correction_source, 0 as rank,
            coalesce(tool_call_ids, []) as tool_call_ids, coalesce(turn_ids, [turn_id])[:3] as turn_ids
        from hits where turn_id {among([turn_id for _, turn_id in cited])}""",
    )
    by_key = {(hit["finding"], hit["turn_id"]): hit for hit in hits}
    hits = [by_key[key] for key in cited]
    places = outline(connection, f"turn_id {among({each for hit in hits for each in hit['turn_ids']})}")
    turns, titles = by_turn(places), titles_of(connection, {each.session_id for each in cited.values()})
    marks = [mark_of(hit, place_of(hit, places, turns[hit["turn_id"]])) for hit in hits]
    shown = [_around(hit, mark.index, places, turns) for hit, mark in zip(hits, marks, strict=True)]
    steps = {step.index: step for step in load_steps(connection, places, sorted(set().union(*shown)))}
    excerpts = []
    for hit, mark, skips in zip(hits, marks, shown, strict=True):
        example = cited[hit["finding"], hit["turn_id"]]
        own = [_brief(steps[index], skipped) for index, skipped in skips.items()]
        about = (example.session_id, titles.get(example.session_id), example.project)
        excerpts.append(Excerpt(f"{hit['finding']}={hit['turn_id']}", hit["finding"], *about, own, mark))
    page = render_evidence(excerpts, home.is_synthetic, report.program)
    write_private(Path(report.page).with_name("evidence.html"), page)


def _around(
    hit: dict[str, Any], at: int, places: list[Place], turns: dict[str | None, list[int]]
) -> dict[int, int]:
    """Each turn's ends and the steps near the flag, each with how many are skipped before it."""
    own = sorted(index for turn_id in hit["turn_ids"] for index in turns[turn_id])
    wanted = {end for turn_id in hit["turn_ids"] for end in turns[turn_id][:1] + turns[turn_id][-1:]}
    calls = set(hit["tool_call_ids"][:_MOST_CITED])
    middle = own.index(at) if at in own else 0
    kept = [
        number
        for number, index in enumerate(own)
        if index in wanted
        or places[index].passage_id in calls
        or -_STEPS_BEFORE <= number - middle <= _STEPS_AFTER
    ]
    return {own[number]: number - before - 1 for before, number in zip([-1, *kept], kept, strict=False)}


def _brief(step: Step, skipped: int) -> Step:
    return replace(step, text=_cut(step.text), arguments=_cut(step.arguments), skipped=skipped)


def _cut(value: Any, depth: int = 0) -> Any:
    """Both ends of a text, and the first few of anything else."""
    if isinstance(value, dict | list) and depth > 2:
        return "…"
    if isinstance(value, dict):
        return {name[:60]: _cut(value[name], depth + 1) for name in list(value)[:_MOST_VALUES]}
    if isinstance(value, list):
        return [_cut(each, depth + 1) for each in value[:2]]
    most = _MOST_CHARS // max(1, depth * depth)
    if not isinstance(value, str) or (len(value) <= most and value.count("\n") <= _MOST_LINES):
        return value
    half = min(most, len(value)) // 2
    head, tail = value[:half].split("\n"), value[-half:].split("\n")
    return "\n".join([*head[: _MOST_LINES // 2], "[…]", *tail[-_MOST_LINES // 2 :]])
