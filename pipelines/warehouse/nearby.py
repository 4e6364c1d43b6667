"""Reads a few rows of the archive without unpacking the rest.

A session that went on for weeks lies all over the archive. DuckDB skips only what is outside a scan's
range, so one scan would read all that lies between.
"""

from itertools import chain, pairwise

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.core.spool import NUMBERS_PER_READ

_NARROWEST_GAP = 32 * NUMBERS_PER_READ


def entries_near(connection: DuckDBPyConnection, wanted: str, most_scans: int) -> str:
    """A relation over the parts of the archive that hold each `entry_no` of the relation `wanted`."""
    places = connection.execute(
        f"""select min(entry_no), max(entry_no) from {wanted}
        where entry_no is not null group by entry_no // {NUMBERS_PER_READ} order by 1"""
    ).fetchall()
    scans = (
        f"from internal.entries where entry_no between {first} and {last}"
        for first, last in covering(places or [(0, 0)], most_scans)
    )
    return f"({' union all '.join(scans)})"


def covering(ranges: list[tuple[int, int]], most: int) -> list[tuple[int, int]]:
    """Cover the ordered ranges with at most so many, leaving out only the widest gaps."""
    gaps = [(end, start) for (_, end), (start, _) in pairwise(ranges) if start - end > _NARROWEST_GAP]
    widest = sorted(gaps, key=lambda gap: gap[0] - gap[1])[: most - 1]
    bounds = sorted([ranges[0][0], *chain(*widest), ranges[-1][1]])
    return list(zip(bounds[::2], bounds[1::2], strict=True))
