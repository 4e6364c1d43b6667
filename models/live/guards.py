"""When a guard fires. The hooks and the backtest both ask here."""

from __future__ import annotations

from beast_ledger.models.check_language.check import ON_PATHS, Check
from beast_ledger.models.check_language.deeds import recorded_deeds
from beast_ledger.models.check_language.globs import names_nested_path
from beast_ledger.models.check_language.match import EXACT
from beast_ledger.models.check_language.matching import forbidden_match
from beast_ledger.models.check_language.watching import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

    from beast_ledger.models.check_language.deeds import Deed, Surroundings
    from beast_ledger.models.check_language.waivers import Words
    from beast_ledger.models.check_language.watching import Finding
    from beast_ledger.models.transcript.turn import Turn

ACTIONS = ("tell", "ask", "deny")  # Mildest first.


class Guard:
    __slots__ = ("action", "checks", "id", "is_on", "project", "rule")

    def __init__(
        self,
        id: str,
        rule: str,
        action: str,
        checks: Sequence[Check],
        project: str | None,
        is_on: bool = True,
    ) -> None:
        self.id = id
        self.rule = rule
        self.action = action
        self.checks = tuple(checks)
        self.project = project  # None for every project.
        self.is_on = is_on

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Guard:
        checks = [Check.from_data(each) for each in data["checks"]]
        return cls(data["id"], data["rule"], data["action"], checks, data["project"], data["enabled"])

    def as_data(self) -> dict[str, Any]:
        named = {"id": self.id, "rule": self.rule, "action": self.action, "project": self.project}
        return named | {"enabled": self.is_on, "checks": [check.as_data() for check in self.checks]}


def is_at_a_stop(check: Check) -> bool:
    return bool(check.require and not check.before)


def comes_up(guard: Guard, deeds: list[Deed]) -> bool:
    """True of every call that it fires on, and far cheaper to ask."""
    return any(
        forbidden_match(action, deed, check, True) == EXACT
        for check in guard.checks
        for action in check.forbid or check.before
        for deed in deeds
    )


class Firing:
    __slots__ = ("action", "check", "finding", "guard")

    def __init__(self, guard: Guard, check: Check, finding: Finding) -> None:
        self.guard, self.check, self.finding = guard, check, finding
        self.action = "tell" if is_at_a_stop(check) else guard.action

    @property
    def can_be_waived(self) -> bool:
        """A guess at the user's words lifts an `ask` or a `deny` only if the rule leaves it to them."""
        return self.action == "tell" or self.check.unless_asked

    @property
    def names(self) -> list[str]:
        """The files or packages that a forbidden act is about."""
        action, deed = self.finding.action, self.finding.deed
        if action and deed and action.verb == "add" and deed.effect:
            from beast_ledger.models.check_language.changes import packages_installed

            names = (
                name for name in packages_installed(deed.effect) if ":" not in name
            )  # A URL may hold a key.
            return [name[0] + name[1:].partition("@")[0].partition("=")[0] for name in names]
        if action and deed and action.verb in ON_PATHS:
            paths = dict.fromkeys([*deed.edits, *deed.removes, *deed.stages, *deed.reads])
            return [path for path in paths if names_nested_path(action.subject, path)]
        return []

    def weighed(self, words: Words) -> Firing | None:
        if not self.can_be_waived:
            return self
        # A name is weak evidence, so it lifts only a `tell`.
        names = [base for name in self.names if self.action == "tell" and (base := name.rpartition("/")[2])]
        if words.waive(self.finding.action, self.check, names):
            return None
        if self.check.unless_asked and words.may_hold_more:
            if self.action == "tell":
                return None
            self.action = "ask"
        return self


class Watch:
    """Follows one session for one guard."""

    def __init__(self, guard: Guard, knows_the_start: bool = True) -> None:
        self._guard, self._knows_the_start = guard, knows_the_start
        self._watchers = [
            (check, Watcher(check, knows_the_start, is_reviewed=True)) for check in guard.checks
        ]
        self.needs_more = False  # The answer lies before what it has been shown.

    def at_call(self, deeds: list[Deed]) -> Firing | None:
        return self._firing([pair for pair in self._watchers if not is_at_a_stop(pair[0])], deeds)

    def at_stop(self, deeds: list[Deed], reply: str) -> Firing | None:
        """The deeds are the whole turn's. One that ends by asking has not left anything out yet."""
        watchers = [pair for pair in self._watchers if is_at_a_stop(pair[0]) and "?" not in reply[-200:]]
        return self._firing(watchers, [deed for deed in deeds if deed.call.outcome != "refused"])

    def miss_something(self) -> None:
        for _, watcher in self._watchers:
            watcher.miss_something()

    def _firing(self, watchers: list[tuple[Check, Watcher]], deeds: list[Deed]) -> Firing | None:
        fired, self.needs_more = None, False
        for check, watcher in watchers:
            for finding in watcher.turn(deeds, True):
                is_open = bool(check.before) and not self._knows_the_start and check.is_owed_once
                is_open &= finding.outcome == "broken"
                self.needs_more |= is_open or (bool(check.before) and finding.outcome == "unclear")
                if finding.outcome in ("broken", "partly") and not is_open:
                    fired = fired or Firing(self._guard, check, finding)
        return fired


def firings_in(turn: Turn, watches: Sequence[Watch], around: Surroundings) -> Iterator[Firing]:
    """Those of a session's next turn, before the user's words are weighed."""
    if turn.kind == "shell" or any(event.kind == "gap" for event in turn.events):
        for watch in watches:
            watch.miss_something()
    of_the_turn: list[Deed] = []
    for call in turn.calls:
        deeds = recorded_deeds(call, around)
        of_the_turn += deeds
        yield from filter(None, (watch.at_call(deeds) for watch in watches))
    if turn.status == "finished":
        yield from filter(None, (watch.at_stop(of_the_turn, turn.reply) for watch in watches))
