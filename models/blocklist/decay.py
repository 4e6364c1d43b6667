"""After a phrase was listed, did the leak fall, or only the wording, or how often the dimension applies?"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from beast_ledger.models.statistics.intervals import Rate, clustered_rate, difference

WEEKS_BEFORE = 4
_FEWEST_SESSIONS = 5


class Tally(NamedTuple):
    """One session's finished turns on one day."""

    session_id: str
    day: date
    turns: int
    uses: int
    examined: int  # Turns that could have been scored on the phrase's dimension.
    applicable: int
    leaks: int
    weighted_applicable: float
    weighted_leaks: float


class Rates(NamedTuple):
    use: Rate
    applies: Rate
    leak: Rate


def rates_of(tallies: Sequence[Tally]) -> Rates:
    def pooled(counts: Callable[[Tally], Sequence[float]]) -> Rate:
        sessions: dict[str, list[Sequence[float]]] = defaultdict(list)
        for tally in tallies:
            sessions[tally.session_id].append(counts(tally))
        return clustered_rate([list(map(sum, zip(*days, strict=True))) for days in sessions.values()])

    return Rates(
        pooled(lambda t: (t.uses, t.turns)),
        pooled(lambda t: (t.applicable, t.examined)),
        pooled(lambda t: (t.leaks, t.applicable, t.weighted_leaks, t.weighted_applicable)),
    )


def by_week(tallies: Iterable[Tally], listed_on: date, today: date) -> dict[int, Rates]:
    """Week 0 starts on the day of the listing."""
    weeks: dict[int, list[Tally]] = {
        week: [] for week in range(-WEEKS_BEFORE, (today - listed_on).days // 7 + 1)
    }
    for tally in tallies:
        weeks.get((tally.day - listed_on).days // 7, []).append(tally)
    return {week: rates_of(members) for week, members in weeks.items()}


def before_and_after(tallies: Sequence[Tally], listed_on: date) -> tuple[Rates, Rates]:
    first_day = listed_on - timedelta(weeks=WEEKS_BEFORE)
    return (
        rates_of([tally for tally in tallies if first_day <= tally.day < listed_on]),
        rates_of([tally for tally in tallies if tally.day >= listed_on]),
    )


def outcome(before: Rates, after: Rates) -> str:
    def has_fallen(earlier: Rate, later: Rate) -> bool:
        change = difference(earlier, later)
        return change is not None and change.high < 0

    if min(before.use.sessions, after.use.sessions) < _FEWEST_SESSIONS:
        return "not_enough_data"
    if has_fallen(before.leak, after.leak):
        return "leak_fell"
    if has_fallen(before.applies, after.applies):
        return "applies_less"
    if not has_fallen(before.use, after.use):
        return "no_change"
    is_leak_known = min(before.leak.sessions, after.leak.sessions) >= _FEWEST_SESSIONS
    return "wording_only" if is_leak_known else "wording_fell"
