"""Reads turns from the ledger in the form that the judge and the reviewer are shown."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from beast_ledger.models.judge.excerpt import Excerpt, excerpt_of
from beast_ledger.pipelines.steps.scoring.replay import load_window


def excerpts_of(
    connection: DuckDBPyConnection, turn_ids: Sequence[str], is_for_review: bool = False
) -> dict[str, Excerpt]:
    wanted = {"ids": list(turn_ids)}
    earlier = dict(
        connection.execute(
            """select turn_id, lag(if(reply is null, null, turn_id) ignore nulls) over (
                partition by session_id order by position
            )
            from turns
            where session_id in (
                select session_id from turns where turn_id in (select unnest($ids::varchar[]))
            )
            qualify turn_id in (select unnest($ids::varchar[]))""",
            wanted,
        ).fetchall()
    )
    structural: dict[str, dict[str, str]] = {turn_id: {} for turn_id in earlier}
    for turn_id, dimension, result in connection.execute(
        """select turn_id, dimension, if(score = 1, 'pass', 'leak: ' || reason)
        from internal.offline_scores
        where source = 'structural' and turn_id in (select unnest($ids::varchar[])) order by dimension""",
        wanted,
    ).fetchall():
        structural[turn_id][dimension] = result
    turns = load_window(connection, {*earlier, *filter(None, earlier.values())})
    return {
        each: excerpt_of(turns[each], turns.get(earlier[each]), structural[each], is_for_review)
        for each in earlier
    }
