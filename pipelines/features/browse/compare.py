"""Sets two models, agents, projects or periods side by side."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.statistics.intervals import Rate, difference
from beast_ledger.models.transcript.projects import short_names
from beast_ledger.pipelines.features.browse.lists import Choice, latest_day, need, one_called, options
from beast_ledger.pipelines.features.browse.rates import NO_RATE, rates_of
from beast_ledger.pipelines.warehouse.projects import one_project
from beast_ledger.reports.browse.model import Comparison, Contrast, Side
from beast_ledger.reports.browse.wording import COMPARED
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.text import day_span, one_line, percent

_FEWEST_SESSIONS = 5
_PERIOD_DAYS = 30
_PERIOD = re.compile(r"\d{4}-\d\d(-\d\d)?(\.\.\d{4}-\d\d(-\d\d)?)?")
_LEAST_OVERLAP = 0.6  # Of two mixes of projects or agents.
_WIDEST_GAP_IN_EDITS = 0.2
_WIDEST_RATIO_OF_CALLS = 2


class _Work(NamedTuple):
    sessions: int
    turns: int
    first_day: date
    last_day: date
    calls: float  # In the median turn that has any.
    editing: float  # The share of turns that edited code.
    projects: dict[str, int] | None
    agents: dict[str, int] | None


def compare(
    connection: DuckDBPyConnection, by: str | None, names: Sequence[str], within: Choice
) -> Comparison:
    """With no names, the two busiest, or the latest period and the one before."""
    by = by or _what_is(connection, names)
    if by not in COMPARED:
        raise LedgerError(f"Cannot compare by `{one_line(by, 40)}`. Choose from {', '.join(COMPARED)}.")
    names = [_resolved(connection, by, name) for name in names] or _usual(connection, by, within)
    if names[0] == names[1]:
        raise LedgerError(f"Both sides are {one_line(names[0], 80)}. Choose two different {by}s.")
    choices = [side_choice(within, by, name) for name in names]
    labels = short_names(names) if by == "project" else {name: name for name in names}
    if by == "period":
        labels = {name: day_span(*_days(name)) for name in names}
    works = [_work(connection, choice) for choice in choices]
    first, second = (rates_of(connection, choice) for choice in choices)
    sides = [
        Side(name, labels[name], work.sessions, work.turns) for name, work in zip(names, works, strict=True)
    ]
    contrasts = [
        _contrast(measure, first.get(measure, NO_RATE), second.get(measure, NO_RATE))
        for measure in first | second
    ]
    return Comparison(by, sides, contrasts, _warnings(by, *works))


def side_choice(within: Choice, by: str, name: str) -> Choice:
    if by == "period":
        since, until = _days(name)
        return replace(within, since=since, until=until)
    narrowed: dict[str, Any] = {"projects": [name]} if by == "project" else {by: name}
    return replace(within, **narrowed)


def _what_is(connection: DuckDBPyConnection, names: Sequence[str]) -> str:
    if not names:
        return "model"
    if names[0][:4].isdigit() and names[0][4:5] == "-":
        return "period"
    known = {
        by: [PureWindowsPath(each).name.lower() for each in options(connection, by)]
        for by in ("agent", "project", "model")
    }
    name = names[0].lower()
    whole = (by for by, own in known.items() if name in own)
    partial = (by for by in ("agent", "model") if any(name in each for each in known[by]))
    is_model = names[0] in options(connection, "model")
    return "model" if is_model else next(chain(whole, partial), "project")


def _days(period: str) -> tuple[date, date]:
    start, _, end = period.partition("..")
    try:
        if _PERIOD.fullmatch(period):
            since, until = (date.fromisoformat(f"{each}-01"[:10]) for each in (start, end or start))
            if len(end or start) < 10:
                until = until.replace(day=monthrange(until.year, until.month)[1])
            if since <= until:
                return since, until
    except ValueError:
        pass
    raise LedgerError(
        f"`{one_line(period, 60)}` is not a period. Give a month, a day, or a first and a last, "
        "as in 2026-03 or 2026-03-01..2026-03-14."
    )


def _resolved(connection: DuckDBPyConnection, by: str, name: str) -> str:
    if by == "period":
        return "{}..{}".format(*_days(name.strip()))
    return one_project(connection, name) if by == "project" else one_called(connection, by, name)


def _usual(connection: DuckDBPyConnection, by: str, within: Choice) -> list[str]:
    if by != "period":
        names = options(connection, by, within)[:2]
    elif last := latest_day(connection, within):
        ends = (last - timedelta(_PERIOD_DAYS), last)
        names = [f"{end - timedelta(_PERIOD_DAYS - 1)}..{end}" for end in ends]
    else:
        names = []
    if not names[1:]:
        other = " Try comparing two periods." * bool(names)
        raise LedgerError(
            f"There {'is only one' if names else 'is no'} {by} in these turns to compare.{other}"
        )
    return names


def _contrast(measure: str, first: Rate, second: Rate) -> Contrast:
    gap = difference(first, second)
    verdict = "cant_tell"
    if gap and min(first.sessions, second.sessions) >= _FEWEST_SESSIONS:
        verdict = "second_higher" if gap.low > 0 else "first_higher" if gap.high < 0 else verdict
    return Contrast(measure, Share.of(first), Share.of(second), gap, verdict)


def _work(connection: DuckDBPyConnection, chosen: Choice) -> _Work:
    need(connection, "turn_list")
    (row,) = connection.execute(
        f"""select
            count(distinct session_id), count(*), min(day), max(day),
            coalesce(median(nullif(tool_call_count, 0)), 0),
            avg((turn_id in (select turn_id from handbacks where has_edits))::integer),
            histogram(project), histogram(agent)
        from turn_list where {chosen.condition()}"""
    ).fetchall()
    return _Work(*row)


def _overlap(first: dict[str, int] | None, second: dict[str, int] | None) -> float:
    mixes = [Counter(each or {}) for each in (first, second)]
    totals = [mix.total() or 1 for mix in mixes]
    return sum(min(mixes[0][name] / totals[0], mixes[1][name] / totals[1]) for name in mixes[0])


def _warnings(by: str, first: _Work, second: _Work) -> list[str]:
    """The ways in which the work differs, any of which could explain a gap."""
    if not (first.turns and second.turns):
        return []
    found = []
    if by == "project":
        found.append("Two projects are different work by nature.")
    elif (shared := _overlap(first.projects, second.projects)) < _LEAST_OVERLAP:
        how = f"only {percent(shared)} of the mix is the same" if shared else "they have none in common"
        found.append(f"They worked on different projects: {how}.")
    if by != "agent" and _overlap(first.agents, second.agents) < _LEAST_OVERLAP:
        found.append("They ran under different agents.")
    if abs(first.editing - second.editing) > _WIDEST_GAP_IN_EDITS:
        found.append(f"{percent(first.editing)} of turns edited code, against {percent(second.editing)}.")
    if max(first.calls, second.calls) > _WIDEST_RATIO_OF_CALLS * max(1, min(first.calls, second.calls)):
        found.append(f"A typical turn made {first.calls:g} tool calls, against {second.calls:g}.")
    is_apart = first.last_day < second.first_day or second.last_day < first.first_day
    if is_apart != (by == "period"):
        found.append("They were used at different times." if is_apart else "The periods overlap.")
    return found
