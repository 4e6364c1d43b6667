"""Every metric's verdict, as tables of text."""

from typing import NamedTuple

from beast_ledger.reports.changes.model import Changes, Verdict
from beast_ledger.reports.changes.wording import (
    amount,
    caveats,
    could_have_seen,
    how_much,
    metric_of,
    name_of,
    status,
)


class Comparison(NamedTuple):
    title: str
    heading: list[str]
    rows: list[list[str]]
    notes: list[str]


def comparisons(found: Changes, is_public: bool = False) -> list[Comparison]:
    by_groups: dict[object, list[Verdict]] = {}
    for verdict in found.metrics:
        by_groups.setdefault(verdict.groups, []).append(verdict)
    return [_comparison(found, verdicts, is_public) for verdicts in by_groups.values()]


def _comparison(found: Changes, verdicts: list[Verdict], is_public: bool) -> Comparison:
    title = "All metrics"
    is_direct = found.compared != "time"
    shown = [each for each in verdicts if each.effect or not is_direct]
    notes = [f"{metric_of(each.metric).label}: {words}." for each in verdicts for words in caveats(each)]
    if groups := verdicts[0].groups:
        first, second = (name_of(group, is_public) for group in groups)
        title = f"{found.groups.index(groups[1])}. {first} (before) against {second} (after)"
        if not any(each.is_tested for each in verdicts):
            return Comparison(f"{title}: too few sessions share a project", [], [], [])
    if untested := [metric_of(each.metric).label for each in verdicts if each not in shown]:
        notes.append(f"Not enough data: {', '.join(untested)}.")
    figures = ["Before", "After", "Change"] if is_direct else ["Level"]
    heading = ["Metric", *figures, "Sessions", "Result", "Could have seen"]
    return Comparison(title, heading, list(map(_row, shown)), notes)


def _row(verdict: Verdict) -> list[str]:
    name = verdict.metric
    if effect := verdict.effect:
        before, after = effect.before, effect.after
        figures = [amount(name, before.value), amount(name, after.value), how_much(name, effect)]
        figures.append(f"{before.sessions:,} + {after.sessions:,}")
    else:
        figures = [amount(name, verdict.level.value), f"{verdict.level.sessions:,}"]
    return [metric_of(name).label, *figures, status(verdict), could_have_seen(verdict)]
