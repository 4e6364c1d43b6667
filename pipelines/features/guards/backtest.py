"""What guards would have done in the ledger's sessions."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger.models.check_language.deeds import Surroundings
from beast_ledger.models.check_language.waivers import Words
from beast_ledger.models.live.guards import Firing, Guard, Watch, firings_in
from beast_ledger.models.rules.history import Cited, Session, cite
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.features.rules.history import Replayed, replayed, sessions_under
from beast_ledger.reports.guards.model import Backtest

MOST_CALLS = 40_000  # Some seconds' work.
_MOST_EXAMPLES = 20


def sessions_for(
    connection: DuckDBPyConnection, project: str | None, only: Collection[str] | None = None
) -> tuple[list[Session], bool]:
    """The latest, and whether there are more."""
    sizes = dict(
        connection.execute("select session_id, sum(tool_call_count) from turns group by all").fetchall()
    )
    found = [
        each for each, *_ in sessions_under(connection, Path(project).expanduser() if project else None, only)
    ]
    found.sort(key=lambda session: session.started_at, reverse=True)
    before = accumulate((sizes.get(session.id, 0) for session in found), initial=0)
    latest = [session for session, count in zip(found, before, strict=False) if count < MOST_CALLS]
    return latest, len(latest) < len(found)


def replay(
    connection: DuckDBPyConnection, config: Config, guards: Sequence[Guard], sessions: Sequence[Session]
) -> Iterator[tuple[Replayed, Surroundings, list[tuple[Firing, bool]]]]:
    """Each turn, its firings, and whether the user asked for each. The guards share a project."""
    for session, turns in groupby(replayed(connection, sessions), lambda each: each.session):
        checks = config.for_project(session.root).check_commands
        around = Surroundings(session.root, checks, is_everywhere=not guards[0].project)
        watches, words = [Watch(guard) for guard in guards], Words()
        for each in turns:
            words.hear(each.turn)
            around.branch = each.branch
            firings = list(firings_in(each.turn, watches, around))
            if each.is_owned:
                yield each, around, [(firing, firing.weighed(words) is None) for firing in firings]


def by_project(guards: Sequence[Guard]) -> dict[str | None, list[Guard]]:
    return {guard.project: [each for each in guards if each.project == guard.project] for guard in guards}


def backtest(connection: DuckDBPyConnection, config: Config, guards: Sequence[Guard]) -> dict[str, Backtest]:
    results = {}
    for project, own in by_project(guards).items():
        sessions, is_cut = sessions_for(connection, project)
        found: dict[str, list[Cited]] = {guard.id: [] for guard in own}
        asked, turn_count = dict.fromkeys(found, 0), 0
        for each, _, firings in replay(connection, config, own, sessions):
            turn_count += 1
            for firing, is_asked in firings:
                asked[firing.guard.id] += is_asked
                found[firing.guard.id] += (
                    [] if is_asked else [cite(firing.finding, each.session.id, each.turn.id, each.day)]
                )
        for name, examples in found.items():
            examples.sort(key=lambda example: example.day, reverse=True)
            results[name] = Backtest(
                sessions=len(sessions),
                turns=turn_count,
                is_cut=is_cut,
                fired=len(examples),
                fired_turn_ids=list(dict.fromkeys(each.turn_id for each in examples)),
                fired_sessions=len({each.session_id for each in examples}),
                asked=asked[name],
                examples=_varied(examples),
            )
    return results


def _varied(examples: list[Cited]) -> list[Cited]:
    """Each session's first comes before any session's second."""
    firsts = {each.session_id: each for each in reversed(examples)}
    return sorted(examples, key=lambda each: firsts[each.session_id] is not each)[:_MOST_EXAMPLES]
