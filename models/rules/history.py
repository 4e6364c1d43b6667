"""Counts, turn by turn, how each rule fared in real sessions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from beast_ledger.models.check_language.check import Check
from beast_ledger.models.check_language.deeds import Surroundings, recorded_deeds
from beast_ledger.models.check_language.waivers import Words
from beast_ledger.models.check_language.watching import Finding, Watcher, worst
from beast_ledger.models.reading.commands.line import MADE_FOLDER
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.models.transcript.excerpts import label, one_line
from beast_ledger.models.transcript.turn import Call, Turn

_MOST_CITED = 20


class Session(NamedTuple):
    id: str
    root: str  # The governed folder, or this session's worktree of it.
    started_at: datetime


@dataclass(frozen=True)
class Cited:
    outcome: str
    session_id: str
    turn_id: str
    tool_call_id: str | None
    day: str
    call: str
    reason: str


def cite(finding: Finding, session_id: str, turn_id: str, day: str) -> Cited:
    call, forms = finding.call, finding.deed.forms if finding.deed else []
    shown = one_line(" ".join(forms[0]), 200) if forms else label(call) if call else ""
    shown = shown.replace(MADE_FOLDER, "$(mktemp)")
    return Cited(finding.outcome, session_id, turn_id, call.id if call else None, day, shown, finding.reason)


@dataclass(frozen=True)
class Kept:
    """Turns in which a rule applied. `rate` is the share of them in which it was kept."""

    applied: int
    kept: int
    broken: int
    sessions: int
    rate: float | None
    rate_low: float | None
    rate_high: float | None


@dataclass(frozen=True)
class Record:
    since: datetime | None
    overall: Kept
    before_compaction: Kept
    after_compaction: Kept
    set_aside: dict[str, int]
    turns: list[Cited]


@dataclass
class Tally:
    rule: Rule
    since: datetime | None
    _counts: dict[str, Counter[tuple[str, bool]]] = field(default_factory=lambda: defaultdict(Counter))
    _cited: dict[str, list[Cited]] = field(default_factory=lambda: defaultdict(list))

    def add(self, cited: Cited, is_compacted: bool) -> None:
        self._counts[cited.session_id][cited.outcome, is_compacted] += 1
        latest = sorted([cited, *self._cited[cited.outcome]], key=lambda each: each.day, reverse=True)
        self._cited[cited.outcome] = latest[:_MOST_CITED]

    def _kept(self, *phases: bool) -> Kept:
        pairs = [
            [sum(counts[outcome, phase] for phase in phases) for outcome in ("kept", "broken")]
            for counts in self._counts.values()
        ]
        rate = clustered_rate([(kept, kept + broken) for kept, broken in pairs])
        return Kept(
            rate.total, rate.hits, rate.total - rate.hits, rate.sessions, rate.rate, rate.low, rate.high
        )

    def record(self) -> Record:
        total = sum(self._counts.values(), Counter[tuple[str, bool]]())
        aside = {name: total[name, False] + total[name, True] for name in ("partly", "unclear", "asked")}
        turns = [cited for outcome in ("broken", *aside, "kept") for cited in self._cited[outcome]]
        return Record(self.since, self._kept(False, True), self._kept(False), self._kept(True), aside, turns)


class SessionReader:
    """Takes one session's turns in order. `kind` and `name` are the target's."""

    def __init__(
        self, session: Session, tallies: list[Tally], kind: str, name: str, check_commands: tuple[str, ...]
    ) -> None:
        self._session, self._kind, self._name = session, kind, name
        self._around = Surroundings(session.root, check_commands)
        # A file is read when a session starts.
        self._tallies = [tally for tally in tallies if not tally.since or tally.since <= session.started_at]
        self._watchers = self._new_watchers()
        self._compacted_at: int | None = None
        self._words = Words(needs_a_question=False)

    def _new_watchers(self) -> list[list[tuple[Check, Watcher]]]:
        return [[(check, Watcher(check, False)) for check in tally.rule.checks] for tally in self._tallies]

    def read(self, turn: Turn, day: str, branch: str | None, is_owned: bool) -> None:
        self._around.branch = branch
        compactions = [event.position for event in turn.events if event.kind == "compaction"]
        if compactions and self._compacted_at is None:
            self._compacted_at = compactions[0]
        briefs = [call.argument("prompt") for call in turn.calls if self._kind == "agent"]
        self._words.hear(turn, briefs, has_commands=self._kind != "skill")
        # A turn that ends by asking has not left anything out yet.
        is_finished = turn.status == "finished" and "?" not in turn.reply[-200:]
        findings: dict[int, list[tuple[Finding, Check]]] = defaultdict(list)
        for calls in self._governed(turn):
            deeds = [deed for call in calls for deed in recorded_deeds(call, self._around)]
            for index, watchers in enumerate(
                self._new_watchers() if self._kind == "agent" else self._watchers
            ):
                for check, watcher in watchers:
                    findings[index] += [(found, check) for found in watcher.turn(deeds, is_finished)]
        for index, found in findings.items() if is_owned else ():
            if finding := worst([each for each, _ in found]):
                check = next(check for each, check in found if each is finding)
                self._count(self._tallies[index], self._weighed(finding, check, turn), turn, day)

    def _is_target(self, name: str) -> bool:
        return name.rpartition(":")[2] == self._name

    def _governed(self, turn: Turn) -> list[list[Call]]:
        """A skill governs the rest of the turn that loads it, and an agent's definition that agent."""
        if self._kind == "agent":
            ids = [call.task_id for call in turn.calls if self._is_target(call.argument("subagent_type"))]
            runs = [[call for call in turn.calls if call.agent_id and call.agent_id == each] for each in ids]
            return [calls for calls in runs if calls]
        if self._kind != "skill":
            return [turn.calls]
        command = turn.prompt.partition("<command-name>")[2].partition("<")[0].removeprefix("/")
        if self._is_target(command):
            return [turn.calls]
        loads = [call.position for call in turn.calls if self._is_target(call.argument("skill"))]
        return [[call for call in turn.calls if call.position > loads[0]]] if loads else []

    def _weighed(self, finding: Finding, check: Check, turn: Turn) -> Finding:
        if finding.outcome not in ("broken", "partly"):
            return finding
        if self._words.waive(finding.action, check):
            return finding.counted_as("asked")
        is_someone_elses = self._kind != "agent" and finding.call and finding.call.agent_id
        # These may hold a request or a call that we cannot see.
        is_blind = check.unless_asked and self._words.may_hold_more
        has_gap = check.require and (turn.status == "damaged" or (self._kind == "skill" and check.before))
        return finding.counted_as("unclear") if is_someone_elses or is_blind or has_gap else finding

    def _count(self, tally: Tally, finding: Finding, turn: Turn, day: str) -> None:
        position = finding.call.position if finding.call else turn.position
        is_compacted = self._compacted_at is not None and position > self._compacted_at
        tally.add(cite(finding, self._session.id, turn.id, day), is_compacted)
