"""Reads each metric's sessions from the ledger, and tests them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.changes.control import control_chart
from beast_ledger.models.changes.effects import effect_at, level_of
from beast_ledger.models.changes.events import SLACK, Event, coinciding
from beast_ledger.models.changes.groups import model_groups, pairs_to_compare, version_groups
from beast_ledger.models.changes.search import Outcome, Shift, compare, find_changes
from beast_ledger.models.changes.series import Array, Series, Tally
from beast_ledger.pipelines.features.changes.happenings import happenings
from beast_ledger.reports.changes.model import Change, Changes, Verdict
from beast_ledger.reports.changes.wording import METRICS, metric_of, sentence

Groups = dict[str | None, list[Tally]]


@dataclass(frozen=True)
class Scope:
    last_day: date
    first_day: date = date.min
    projects: list[str] = field(default_factory=list)  # Empty for all.


def changes_over_time(connection: DuckDBPyConnection, scope: Scope) -> Changes:
    tallies = _tallies(connection, scope)
    outcomes = find_changes({name: _series(name, groups[None]) for name, groups in tallies.items()})
    result = _empty(scope, tallies, "time")
    for name, outcome in outcomes.items():
        result.metrics.append(_verdict(name, outcome))
        for shift in outcome.shifts:
            day, earliest, latest = map(date.fromordinal, shift.dating)
            result.changes.append(_change(name, shift, day=day, earliest_day=earliest, latest_day=latest))
        if outcome.has_enough_data:
            days = [shift.dating.day for shift in outcome.shifts]
            result.charts[name] = control_chart(outcome.scan.units, outcome.series.scale, days)
    _line_up(connection, scope, result.changes)
    return result


def changes_at(connection: DuckDBPyConnection, scope: Scope, split: date) -> Changes:
    """Compare the sessions that began before a day with the rest."""
    tallies = _tallies(connection, scope)
    series = {name: _series(name, groups[None]) for name, groups in tallies.items()}
    outcomes = compare({name: (s, (s.day >= split.toordinal()).astype(int)) for name, s in series.items()})
    result = _empty(scope, tallies, "split")
    result.split = split
    for name, outcome in outcomes.items():
        result.metrics.append(_verdict(name, outcome, is_direct=True))
        result.changes += [_change(name, shift, day=split) for shift in outcome.shifts]
    _line_up(connection, scope, result.changes)
    return result


def changes_by(connection: DuckDBPyConnection, scope: Scope, by: str) -> Changes:
    """Compare each model or client version with the one before it."""
    tallies = _tallies(connection, scope, by)
    names = {name for by_group in tallies.values() for name in by_group if name is not None}
    sessions = {name: max((by_group[name] for by_group in tallies.values()), key=len) for name in names}
    groups = version_groups(sessions) if by == "version" else model_groups(sessions)
    pairs: dict[tuple[str, tuple[str, str]], tuple[Series, Array]] = {}
    for labels in pairs_to_compare(groups, sessions):
        for name, by_group in tallies.items():
            before, after = ([t for each in groups[label] for t in by_group[each]] for label in labels)
            if before or after:
                pairs[name, labels] = (
                    _series(name, before + after),
                    np.repeat([0, 1], [len(before), len(after)]),
                )
    result = _empty(scope, tallies, by)
    result.groups, result.groups_left_out = list(groups), sorted(names.difference(*groups.values()))
    for (name, labels), outcome in compare(pairs).items():
        result.metrics.append(_verdict(name, outcome, is_direct=True, groups=labels))
        result.changes += [_change(name, shift, groups=labels) for shift in outcome.shifts]
    return result


def _tallies(connection: DuckDBPyConnection, scope: Scope, by: str = "") -> dict[str, Groups]:
    found: dict[str, Groups] = {name: defaultdict(list) for name in METRICS}
    rows = connection.execute(sql.read("queries/changes/tallies.sql"), vars(scope) | {"by": by})
    for name, group, *tally in rows.fetchall():
        found.setdefault(name, defaultdict(list))[group].append(Tally(*tally))
    return {name: groups for name, groups in found.items() if groups}


def _series(name: str, tallies: list[Tally]) -> Series:
    return Series.of(tallies, metric_of(name).scale)


def _empty(scope: Scope, tallies: dict[str, Groups], compared: str) -> Changes:
    days = [row.day for groups in tallies.values() for rows in groups.values() for row in rows]
    first, last = (date.fromordinal(end(days)) if days else None for end in (min, max))
    return Changes(compared, first, last, scope.projects)


def _verdict(
    name: str, outcome: Outcome, is_direct: bool = False, groups: tuple[str, str] | None = None
) -> Verdict:
    units, scale = outcome.scan.units, outcome.series.scale
    effect = effect_at(units, 1, scale) if is_direct and outcome.has_enough_data else None
    is_steady = outcome.is_steady() and not (effect and any(effect.clear_intervals))
    status = "changed" if outcome.shifts else "no_change" if is_steady else "not_enough_data"
    return Verdict(
        metric=name,
        status=status,
        is_tested=outcome.has_enough_data,
        level=level_of(units.take(units.method == units.method[-1]), scale),
        smallest_rise=outcome.smallest_change(is_rise=True),
        smallest_fall=outcome.smallest_change(is_rise=False),
        is_mix_shift=outcome.is_mix_shift(),
        baselines=len(set(units.method)),
        groups=groups,
        effect=effect,
    )


def _line_up(connection: DuckDBPyConnection, scope: Scope, changes: list[Change]) -> None:
    """Add what each change coincides with. History and git are read once for all that share a project."""
    spans = [(c, c.day, c.earliest_day or c.day, c.latest_day or c.day) for c in changes if c.day]
    events: dict[str | None, list[Event]] = {}
    for change, day, earliest, latest in sorted(spans, key=lambda span: span[2]):
        if change.project not in events:
            projects = [change.project] if change.project else scope.projects
            events[change.project] = happenings(connection, projects, earliest - SLACK, scope.last_day)
        change.coincides_with = coinciding(events[change.project], day, earliest, latest)
        change.sentence = sentence(change)


def _change(name: str, shift: Shift, **context: Any) -> Change:
    has_risen = shift.effect.difference.value > 0
    is_rise_bad = metric_of(name).is_rise_bad
    change = Change(
        metric=name,
        direction="up" if has_risen else "down",
        is_worse=None if is_rise_bad is None else has_risen == is_rise_bad,
        project=shift.project,
        p_value=shift.p_value,
        **vars(shift.effect),
        **context,
    )
    change.sentence = sentence(change)
    return change
