"""What else happened at the time of a change. None of it is known to be the cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

KINDS = ("model", "client_version", "constitution", "rule_file")
SLACK = timedelta(1)  # What happens one evening first shows in the next day's sessions.
_DAYS_REMEMBERED = 5
_MOST_OF_A_KIND = 3


@dataclass(frozen=True)
class Event:
    kind: str
    day: date
    name: str


def arrivals(kind: str, usage: Iterable[tuple[date, str, int]]) -> list[Event]:
    """From each day's count of uses: when a name was first used, and when it became the most used."""
    by_day: dict[date, Counter[str]] = defaultdict(Counter)
    for day, name, count in sorted(usage):
        by_day[day][name] += count
    events: list[Event] = []
    seen: set[str] = set()
    leaders: list[str] = []
    for day, counts in by_day.items():
        leader = counts.most_common(1)[0][0]
        if leaders:
            new = (counts.keys() - seen) | ({leader} - set(leaders[-_DAYS_REMEMBERED:]))
            events += [Event(kind, day, name) for name in sorted(new)]
        seen.update(counts)
        leaders.append(leader)
    return events


def coinciding(events: Iterable[Event], day: date, earliest: date, latest: date) -> list[Event]:
    """The few of each kind that are nearest to the day, among those within its range."""
    nearest: dict[str, dict[str, Event]] = {kind: {} for kind in KINDS}
    for event in sorted(events, key=lambda event: (abs(event.day - day), event.day, event.name)):
        if earliest - SLACK <= event.day <= latest + SLACK:
            nearest[event.kind].setdefault(event.name, event)
    return [event for named in nearest.values() for event in list(named.values())[:_MOST_OF_A_KIND]]
