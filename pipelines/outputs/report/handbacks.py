"""Counts how a report's turns that edited code ended: checked, or not."""

from collections import Counter, defaultdict
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.report.model import Endings, Handbacks
from beast_ledger.reports.shared.share import Share

Rows = list[dict[str, Any]]
_UNVERIFIED = ("unchecked", "failed")
_FEWEST_TURNS, _FEWEST_SESSIONS = 20, 3


def gather_handbacks(connection: DuckDBPyConnection) -> Handbacks:
    rows = records(connection, sql.read("queries/report/handbacks.sql"))
    grouped: dict[str, Rows] = defaultdict(list)
    for row in rows:
        grouped[row["project"]].append(row)
    # The busiest first. In order of rate, the smallest would always come top.
    endings = {name: _endings(own) for name, own in grouped.items()}
    projects = dict(sorted(endings.items(), key=lambda item: -item[1].unverified.total))
    return Handbacks(_endings(rows), projects, _standing_out(rows, projects))


def _share(rows: Rows, count: str, total: str) -> Share:
    sessions: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for row in rows:
        sessions[row["session_id"]][0] += row[count]
        sessions[row["session_id"]][1] += row[total]
    return Share.of(clustered_rate(list(sessions.values())))


def _unverified(rows: Rows) -> Share:
    counted = [row | {"hits": row["turns"] * (row["check_state"] in _UNVERIFIED)} for row in rows]
    return _share(counted, "hits", "turns")


def _endings(rows: Rows) -> Endings:
    states = Counter(dict.fromkeys(("checked", *_UNVERIFIED, "unknown"), 0))
    for row in rows:
        states[row["check_state"]] += row["turns"]
    after = (
        _share([row for row in rows if row["check_state"] in chosen], "corrected", "answered")
        for chosen in (_UNVERIFIED, ("checked",))
    )
    return Endings(dict(states), _unverified(rows), *after)


def _standing_out(rows: Rows, projects: dict[str, Endings]) -> str | None:
    """The project with enough turns whose whole interval lies furthest above that of all the others."""
    gaps = {}
    for name, endings in projects.items():
        own = endings.unverified
        if own.total >= _FEWEST_TURNS and own.sessions >= _FEWEST_SESSIONS:
            others = _unverified([row for row in rows if row["project"] != name])
            if own.rate_low and others.rate_high and own.rate_low > others.rate_high:
                gaps[name] = own.rate_low - others.rate_high
    return max(gaps, key=gaps.__getitem__, default=None)
