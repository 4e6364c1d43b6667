"""How often each guard really fired, and what the agent did next."""

from collections import Counter
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from beast_ledger.models.check_language.deeds import Surroundings, recorded_deeds
from beast_ledger.models.check_language.match import EXACT
from beast_ledger.models.check_language.matching import is_offered, required_match
from beast_ledger.models.check_language.watching import undoes
from beast_ledger.models.live.guards import Firing, Guard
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
        actions = {(row["guard_id"], row["turn_id"]): row["action"] for row in reversed(rows)}
        sessions = sessions_for(connection, project, {row["session_id"] for row in rows})[0] if rows else []
        nexts: dict[str, Counter[str]] = {guard.id: Counter() for guard in own}
        for each, around, firings in replay(connection, config, own, sessions):
            for name, counts in nexts.items():
                if action := actions.get((name, each.turn.id)):
                    counts[
                        _next(each.turn, around, action, [one for one, _ in firings if one.guard.id == name])
                    ] += 1
        for name, counts in nexts.items():
            times = [row["occurred_at"] for row in rows if row["guard_id"] == name]
            found[name] = Effect(len(times), max(times, default=None), dict(counts.most_common()))
    return found


def _next(turn: Turn, around: Surroundings, action: str, firings: list[Firing]) -> str:
    """After the turn's first firing. A stop that was held and then made good leaves none on record."""
    if not firings:
        return "put_right"
    first, call = firings[0], firings[0].finding.call
    if call is None or first.finding.deed is None or not (first.check.forbid or first.check.before):
        return "went_on"
    if action == "ask":
        return "declined" if call.outcome == "refused" else "allowed"
    later = [
        deed for each in turn.calls if each.position > call.position for deed in recorded_deeds(each, around)
    ]
    is_put_right = any(
        undoes(deed, first.finding.deed)
        or any(is_offered(each, deed) for each in first.check.instead)
        or any(required_match(each, deed) == EXACT for each in first.check.require)
        for deed in later
    )
    return "did_it_again" if firings[1:] else "put_right" if is_put_right else "went_on"
