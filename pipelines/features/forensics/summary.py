"""Reads the summary of all history from the forensic tables, and writes its page."""

from collections import Counter
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.forensics.counterfactual import RECOVERIES, Outcome
from beast_ledger.models.forensics.markov import PREDICTORS
from beast_ledger.models.forensics.modes import MODES
from beast_ledger.models.forensics.savings import add_up
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.forensics.replays import gather_replays, prune_replays, write_replay
from beast_ledger.pipelines.warehouse.reader import quote, records, scalar
from beast_ledger.reports.forensics.pages import render_summary
from beast_ledger.reports.forensics.summary import Accuracy, Episode, HeatMap, Runs, Summary, Timing
from beast_ledger.reports.forensics.timeline import subject_of
from beast_ledger.reports.forensics.wording import BIG_SESSION_CALLS, CHAINS
from beast_ledger.reports.shared.share import Share

_STATES_SHOWN = 10


def publish_summary(connection: DuckDBPyConnection, home: Home) -> Summary:
    """Write `reports/forensics.html`, after the replays that it links to."""
    page = home.reports / "forensics.html"
    summary = _gather(connection, str(page), home.is_synthetic)
    for replay in gather_replays(connection, {episode.session_id for episode in summary.episodes}):
        write_replay(home, replay)
    write_private(page, render_summary(summary))
    prune_replays(home)
    return summary


def session_tokens(connection: DuckDBPyConnection) -> dict[str, int]:
    return _counts(
        connection,
        """select
            session_id,
            coalesce(sum(list_sum([input_tokens, output_tokens, cache_read_tokens, cache_write_tokens])), 0)
        from messages full join (select distinct session_id from call_modes) using (session_id)
        group by session_id""",
    )


def _counts(connection: DuckDBPyConnection, query: str) -> dict[str, int]:
    return dict(connection.execute(query).fetchall())


def _gather(connection: DuckDBPyConnection, page: str, is_synthetic: bool) -> Summary:
    tokens = session_tokens(connection)
    modes = _counts(connection, "select mode, count(*) from call_modes group by mode")
    outcomes = [Outcome(**row) for row in records(connection, "from counterfactuals order by all")]
    accuracy = [Accuracy(**row) for row in records(connection, "from markov_accuracy")]
    accuracy.sort(
        key=lambda row: (list(CHAINS).index((row.alphabet, row.unit)), PREDICTORS.index(row.predictor))
    )
    runs = records(
        connection,
        f"""select
            state, sum(run_count) as run_count, weighted_avg(length, run_count) as mean_length,
            max(length) as longest
        from run_lengths where alphabet = 'tool' group by state
        order by sum(length * run_count) desc, state limit {_STATES_SHOWN}""",
    )
    timing = records(connection, sql.read("queries/forensics/episode_timing.sql"))
    return Summary(
        page=page,
        is_synthetic=is_synthetic,
        sessions=scalar(  # As the report counts them.
            connection, "select count(distinct session_id) from turns where started_at::date <= current_date"
        ),
        tool_calls=sum(modes.values()),
        tokens=sum(tokens.values()),
        modes={mode: modes.get(mode, 0) for mode in MODES},
        what_if=add_up(outcomes, tokens, RECOVERIES),
        episode_count=scalar(connection, "select count(*) from episodes"),
        stuck_episode_count=scalar(connection, "select count(*) from episodes where stuck_calls > 0"),
        episodes=list(
            map(_episode, records(connection, sql.read("queries/forensics/costliest_episodes.sql")))
        ),
        transitions={
            "tool": _heat_map(connection, "tool", [row["state"] for row in runs]),
            "mode": _heat_map(connection, "mode", list(MODES)),
        },
        accuracy=accuracy,
        runs=[Runs(**row) for row in runs],
        envelopes=_counts(
            connection, "select status, count(*) from adsr_profiles where turn_id is null group by 1"
        ),
        timing={name: _timing(timing, name) for name in ("spirals", "episodes")},
    )


def _episode(row: dict[str, Any]) -> Episode:
    subject = subject_of(msgspec.json.decode(row.pop("input")), row.pop("cwd"))
    return Episode(first_call=f"{row.pop('tool')} {subject}", **row)


def _heat_map(connection: DuckDBPyConnection, alphabet: str, states: list[str]) -> HeatMap:
    following: dict[str, Counter[str]] = {state: Counter() for state in states}
    for state, next_state, count in connection.execute(
        f"""select state, next_state, transition_count from markov_transitions
        where alphabet = {quote(alphabet)} and unit = 'call' and chain_order = 1"""
    ).fetchall():
        if state in following:
            following[state][next_state] = count
    shares = [[row[state] / (row.total() or 1) for state in states] for row in following.values()]
    return HeatMap(states, [row.total() for row in following.values()], shares)


def _timing(sessions: list[dict[str, int]], name: str) -> Timing:
    def share(is_big: bool, hits: str, total: str) -> Share:
        chosen = [row for row in sessions if (row["calls"] >= BIG_SESSION_CALLS) == is_big]
        rate = clustered_rate([(row[hits], row[total]) for row in chosen])
        return Share(rate.hits, rate.total, rate.sessions, rate.rate, rate.low, rate.high)

    return Timing(share(True, f"late_{name}", name), share(True, name, "calls"), share(False, name, "calls"))
