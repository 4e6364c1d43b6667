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
    ids = {row["tool_call_id"] for row in live}
    calls = [each for each in turn.calls if each.id in ids] or [
        each.finding.call for each in replayed if each.finding.call
    ][: len(live)]
    call = calls[0] if calls else None
    if call and live[0]["action"] == "ask":
        return "declined" if call.outcome == "refused" else "allowed"
    # Calls that were sent together were sent before the agent could hear.
    if live[1:] and (len(calls) < len(live) or len({each.message_id for each in calls}) > 1):
        return "did_it_again"
    if call is None:
        return "went_on"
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
