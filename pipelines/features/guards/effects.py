"""How often each guard really fired, and what the agent did next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger.models.check_language.deeds import Surroundings, deeds_of
from beast_ledger.models.check_language.match import EXACT
from beast_ledger.models.check_language.matching import is_offered, required_match
from beast_ledger.models.check_language.watching import undoes
from beast_ledger.models.live.guards import Firing, Guard, is_at_a_stop
from beast_ledger.models.transcript.turn import Turn
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.features.guards.backtest import by_project, replay, sessions_for
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.guards.model import Effect


def effects(connection: DuckDBPyConnection, config: Config, guards: Sequence[Guard]) -> dict[str, Effect]:
    said = records(connection, "from guard_firings order by occurred_at")
    found = {}
    for project, own in by_project(guards).items():
        rows = [row for row in said if row["guard_id"] in {guard.id for guard in own}]
        by_turn = defaultdict(list)
        for row in rows:
            by_turn[row["guard_id"], row["turn_id"]].append(row)
        sessions = sessions_for(connection, project, {row["session_id"] for row in rows})[0] if rows else []
        nexts: dict[str, Counter[str]] = {guard.id: Counter() for guard in own}
        for each, around, firings in replay(connection, config, own, sessions):
            for guard in own:
                if live := by_turn.get((guard.id, each.turn.id)):
                    again = [firing for firing, _ in firings if firing.guard is guard]
                    nexts[guard.id][_next(guard, each.turn, around, live, again)] += 1
        for name, counts in nexts.items():
            times = [row["occurred_at"] for row in rows if row["guard_id"] == name]
            found[name] = Effect(len(times), max(times, default=None), dict(counts.most_common()))
    return found


def _next(
    guard: Guard, turn: Turn, around: Surroundings, live: list[dict[str, Any]], replayed: list[Firing]
) -> str:
    """After the turn's first firing. Gemini's hooks have no id for a call, so there the replay finds it."""
    if all(map(is_at_a_stop, guard.checks)):
        return "went_on" if replayed else "put_right"
    named = [each for each in turn.calls if each.id == live[0]["tool_call_id"]]
    call = named[0] if named else replayed[0].finding.call if replayed else None
    if call and live[0]["action"] == "ask":
        return "declined" if call.outcome == "refused" else "allowed"
    if live[1:] or call is None:
        return "did_it_again" if live[1:] else "went_on"
    done = deeds_of(call, around)
    later = [deed for each in turn.calls if each.position > call.position for deed in deeds_of(each, around)]
    is_put_right = any(
        any(undoes(deed, each) for each in done)
        or any(is_offered(each, deed) for each in check.instead)
        or any(required_match(each, deed) == EXACT for each in check.require)
        for deed in later
        for check in guard.checks
    )
    return "put_right" if is_put_right else "went_on"
