"""How often each thing happened in some turns, and which turns those were."""

from collections import defaultdict
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger.models.statistics.intervals import Rate, clustered_rate
from beast_ledger.pipelines.features.browse.lists import Choice, among, literal, need
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.wording import MEASURES

_OBSERVED = "observations inner join turn_list using (turn_id)"
_FEWEST_HITS = 3
NO_RATE = clustered_rate([])


def rates_by(
    connection: DuckDBPyConnection, chosen: Choice, column: str, measures: tuple[str, ...] = ()
) -> dict[str, dict[str, Rate]]:
    need(connection, "observations")
    rows = connection.execute(
        f"""select name, measure, list(tally) from (
            select
                {column} as name, measure,
                [count(*) filter (is_hit), count(*), sum(if(is_hit, weight, 0)), sum(weight)] as tally
            from {_OBSERVED}
            where {chosen.condition()} and {f"measure {among(measures)}" if measures else "true"}
            group by name, measure, session_id
        ) where name is not null group by name, measure"""
    ).fetchall()
    order = {name: rank for rank, name in enumerate(MEASURES)}
    found: dict[str, dict[str, Rate]] = defaultdict(dict)
    for name, measure, tallies in sorted(
        rows, key=lambda row: (order.get(row[1], len(order)), row[1], row[0])
    ):
        found[name][measure] = clustered_rate(tallies)
    return dict(found)


def rates_of(connection: DuckDBPyConnection, chosen: Choice) -> dict[str, Rate]:
    return rates_by(connection, chosen, "'all'").get("all", {})


def turns_behind(
    connection: DuckDBPyConnection, chosen: Choice, measure: str, only_hits: bool, start: int, limit: int
) -> list[dict[str, Any]]:
    """The latest first. With no measure, every turn. Each row has the `total` that match."""
    need(connection, "observations")
    source = _OBSERVED if measure else "(select *, false as is_hit, '' as measure from turn_list)"
    rows = records(
        connection,
        f"""select turn_id, session_id, number, project, started_at, kind, is_hit, count(*) over () as total
        from {source}
        where {chosen.condition()} and measure = {literal(measure)}
            and (is_hit or not {only_hits and bool(measure)})
        order by started_at desc, turn_id limit {limit} offset {start}""",
    )
    shown = among([row["turn_id"] for row in rows])
    why = f"""select turn_id, min(evidence) as evidence, min(flag_id) as flag_id, null as call_id
        from flag_list
        where coalesce(dimension, kind) = {literal(measure)} and verdict is distinct from 'dismissed'
        group by turn_id"""
    if measure == "unchecked":
        why = "select turn_id, evidence, null as flag_id, change_call_id as call_id from handbacks"
    texts = records(
        connection,
        f"select turn_id, prompt, evidence, flag_id, call_id from turns left join ({why}) using (turn_id) "
        f"where turn_id {shown}",
    )
    by_id = {row["turn_id"]: row for row in texts}
    return [row | by_id[row["turn_id"]] for row in rows]


def totals_by(connection: DuckDBPyConnection, chosen: Choice, column: str) -> list[dict[str, Any]]:
    """For each project or branch, the latest first."""
    need(connection, "flag_list")
    return records(
        connection,
        f"""select
            {column} as name, count(distinct session_id) as sessions, count(*) as turns, max(day) as last_day,
            coalesce(any_value(open_flags), 0) as open_flags
        from turn_list
        left join (
            select {column}, count(*) as open_flags from flag_list
            where verdict is null and {chosen.condition()} group by {column}
        ) using ({column})
        where {column} is not null and {chosen.condition()}
        group by {column} order by max(started_at) desc, name""",
    )


def worst_of(rates: dict[str, Rate]) -> str | None:
    """The one whose rate is surely highest, by the low end of its interval. A few bad turns do not win."""
    lows = {name: rate.low for name, rate in rates.items() if rate.low and rate.hits >= _FEWEST_HITS}
    return max(lows, key=lows.__getitem__, default=None)
