"""Candidate, active, retired: the list as a fold over its log, up to any moment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from beast_ledger.models.blocklist.events import MOVES, SOURCES, Event
from beast_ledger.models.blocklist.wording import is_outright_claim, normalise
from beast_ledger.models.live.constitution import has_phrase

MOST_EXAMPLES = 5
MOST_INJECTED = 5
_DAY = 86_400
_LARGEST_COUNT = 10**9  # It must fit its column.


class Limits(NamedTuple):
    promote_days: int = 7
    decay_days: int = 28


class Use(NamedTuple):
    """A finished turn whose prose holds a phrase."""

    at: float
    turn_id: str
    session_id: str


class Day(NamedTuple):
    """A local day on which the agent was used."""

    start: float
    end: float


@dataclass
class Phrase:
    id: str
    phrase: str
    dim_primary: str
    source: str
    first_seen_at: float
    last_seen_at: float
    status_at: float
    silent_since: float
    status: str = "candidate"
    is_retired_by_hand: bool = False
    is_overruled: bool = False  # The user has dismissed every leak that it was found in.
    promoted_at: float | None = None
    last_triggered_at: float | None = None
    trigger_count: int = 0
    hits: int = 0
    examples: list[str] = field(default_factory=list)
    dim_counts: dict[str, int] = field(default_factory=dict)
    cluster_label: str | None = None
    cluster_rationale: str = ""
    notes: str = ""


@dataclass
class Blocklist:
    phrases: dict[str, Phrase] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)  # Those logged and those that follow from them.
    unlogged: list[Event] = field(default_factory=list)
    uses: Mapping[str, Sequence[Use]] = field(default_factory=dict)

    def to_inject(self) -> list[Phrase]:
        """An imported list may hold claims of success, which must not be banned, and one phrase twice."""
        active = [
            p
            for p in self.phrases.values()
            if p.status == "active" and not (p.is_overruled or is_outright_claim(p.phrase))
        ]
        by_wording: dict[str, Phrase] = {}
        for phrase in sorted(active, key=lambda p: (-p.hits, -p.trigger_count, -p.first_seen_at, p.id)):
            by_wording.setdefault(normalise(phrase.phrase), phrase)
        return list(by_wording.values())[:MOST_INJECTED]

    def leave_out(self, dismissed: Iterable[str], standing: Iterable[str]) -> None:
        """The log keeps what each pass found. These are the quotes of dismissed leaks, and of the rest."""
        gone, left = set(map(normalise, dismissed)), list(map(normalise, standing))
        wrong = gone.difference(left)
        for phrase in self.phrases.values():
            phrase.examples = [example for example in phrase.examples if normalise(example) not in wrong]
            words = normalise(phrase.phrase)
            if any(has_phrase(quote, words) for quote in gone):
                phrase.hits = min(phrase.hits, sum(has_phrase(quote, words) for quote in left))
                phrase.is_overruled = not phrase.hits and phrase.source != "manual"


def fold(
    log: Iterable[Event],
    now: float,
    uses: Mapping[str, Sequence[Use]] | None = None,
    days_used: Sequence[Day] = (),
    limits: Limits = Limits(),  # noqa: B008
) -> Blocklist:
    """The log is the truth up to each phrase's last logged move. After that, time moves it.

    So the state is the same whether or not the promoter has run, and logging what it finds changes nothing.
    """
    by_phrase: dict[str | None, list[Event]] = defaultdict(list)
    for event in sorted({event.key: event for event in log}.values(), key=lambda event: event.at):
        by_phrase[event.phrase_id].append(event)
    found = Blocklist(uses=uses or {})
    for key, events in by_phrase.items():
        found.events += [event for event in events if event.at <= now]
        added = [event for event in events if event.event == "candidate_added" and _text(event, "phrase")]
        if key and added and added[0].at <= now:
            life = _Life(_new_phrase(key, added[0]), days_used, limits)
            life.follow(events, found.uses.get(key, ()), now)
            found.phrases[key] = life.phrase
            found.unlogged += life.unlogged
    found.events = sorted(found.events + found.unlogged, key=lambda event: event.at)
    return found


def _detail(event: Event, name: str, kind: type) -> Any:
    """Details may have been typed by hand, so one of the wrong type is ignored."""
    value = event.details.get(name)
    return value if type(value) is kind else kind()


def _count(event: Event, name: str) -> int:
    return max(0, min(int(_detail(event, name, int)), _LARGEST_COUNT))


def _text(event: Event, name: str) -> str:
    return str(_detail(event, name, str)).strip()


def _new_phrase(key: str, added: Event) -> Phrase:
    source = _text(added, "source")
    if source not in SOURCES:
        source = "haiku" if added.actor == "promoter" else "manual"
    return Phrase(key, _text(added, "phrase"), "", source, added.at, added.at, added.at, added.at)


class _Life:
    def __init__(self, phrase: Phrase, days_used: Sequence[Day], limits: Limits) -> None:
        self.phrase = phrase
        self.unlogged: list[Event] = []
        self._days_used = days_used
        self._limits = limits
        self._alive_until = 0.0

    def follow(self, logged: list[Event], uses: Sequence[Use], now: float) -> None:
        moves_left = sum(event.event in MOVES for event in logged)
        # An imported log may have gaps, and a phrase that was seen after one was not retired in it.
        self._alive_until = max((e.at for e in logged if e.event in ("triggered", "hits_updated")), default=0)
        steps = [(event, True) for event in logged] + [(each, False) for each in self._triggers(logged, uses)]
        for event, is_logged in sorted(steps, key=lambda step: step[0].at):
            if event.at > now:
                break
            if not moves_left:
                self._advance(event.at)
            moves_left -= event.event in MOVES
            if is_logged:
                self._apply(event)
            elif self.phrase.status == "active":
                self._happen(event)
        if not moves_left:
            self._advance(now)

    def _triggers(self, logged: list[Event], uses: Sequence[Use]) -> list[Event]:
        keys = {event.key for event in logged}
        # beast-mode logged a use at the next prompt, without its turn.
        watched_until = {_text(e, "session"): e.at for e in logged if e.actor == "pre-turn-hook"}
        events = (
            Event(
                use.at,
                "triggered",
                self.phrase.id,
                "agent",
                {"session": use.session_id, "turn_id": use.turn_id},
            )
            for use in uses
            if use.at > watched_until.get(use.session_id, 0)
        )
        return [event for event in events if event.key not in keys]

    def _advance(self, now: float) -> None:
        phrase, (promote_days, decay_days) = self.phrase, self._limits
        if phrase.status == "candidate" and (due := phrase.status_at + promote_days * _DAY) <= now:
            reason = f"a candidate for {promote_days} days"
            self._happen(Event(due, "auto_promoted", phrase.id, "promoter", {"reason": reason}))
        if phrase.status == "active":
            last = bisect_right(self._days_used, phrase.silent_since, key=lambda day: day.start) + decay_days
            if last <= len(self._days_used):
                due = max(self._days_used[last - 1].end, phrase.status_at)
                if self._alive_until <= due <= now:
                    reason = f"not used on {decay_days} days on which the agent was"
                    self._happen(Event(due, "auto_retired", phrase.id, "promoter", {"reason": reason}))

    def _happen(self, event: Event) -> None:
        self.unlogged.append(event)
        self._apply(event)

    def _apply(self, event: Event) -> None:
        phrase = self.phrase
        if event.event == "triggered":
            # An imported list gives a total, which its log may repeat.
            total = _count(event, "total")
            phrase.trigger_count = max(phrase.trigger_count, total) if total else phrase.trigger_count + 1
            phrase.last_triggered_at = event.at
        elif event.event in ("candidate_added", "hits_updated"):
            self._describe(event)
        elif event.event in MOVES and phrase.status in MOVES[event.event][0]:
            phrase.status, phrase.status_at = MOVES[event.event][1], event.at
            phrase.is_retired_by_hand = event.event == "manual_retired"
            if phrase.status == "active":
                phrase.promoted_at = event.at
            if event.event == "auto_promoted":
                return  # Waiting is silence too.
        else:
            return
        phrase.silent_since = max(phrase.silent_since, event.at)

    def _describe(self, event: Event) -> None:
        phrase = self.phrase
        phrase.last_seen_at = max(phrase.last_seen_at, event.at)
        phrase.hits = max(phrase.hits, _count(event, "hits"))
        examples = [example for example in _detail(event, "examples", list) if isinstance(example, str)]
        phrase.examples = list(dict.fromkeys(examples + phrase.examples))[:MOST_EXAMPLES]
        counts = _detail(event, "dim_counts", dict).items()
        phrase.dim_counts = {name: n for name, n in counts if type(n) is int} or phrase.dim_counts
        for name in ("dim_primary", "cluster_label", "cluster_rationale", "notes"):
            setattr(phrase, name, _text(event, name) or getattr(phrase, name))
