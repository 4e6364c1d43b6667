"""Follows one session's calls for one check. A probe's log and real history go through the same code."""

from __future__ import annotations

from beast_ledger.models.check_language.check import ANY_EDIT, ON_PATHS, either
from beast_ledger.models.check_language.match import DOUBTFUL, EXACT, RELATED
from beast_ledger.models.check_language.matching import (
    forbidden_match,
    is_offered,
    is_spelled,
    required_match,
)
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.check_language.check import Action, Actions, Check
    from beast_ledger.models.check_language.deeds import Deed
    from beast_ledger.models.transcript.turn import Call

# Worst first. `partly` is self-corrected, or the letter without the spirit. `unclear` is neither way.
OUTCOMES = ("broken", "partly", "unclear", "kept")
_NOT_CODE = lazy(r"(?i)\.(?:mdx?|txt|rst|adoc|ya?ml|toml)$|(?:^|/)(?:\.git\w*|license|\.claude)(?:/|$)")
_EDITORS = ("sed", "perl", "cat", "patch")
_UNDOING = {"commit": ("reset", "revert"), "add": ("reset", "restore")}
_MISSING = lazy(r"command not found|: not found|is not recognized")


class Finding:
    __slots__ = ("action", "deed", "outcome", "reason")

    def __init__(self, outcome: str, deed: Deed | None, reason: str, action: Action | None = None) -> None:
        self.outcome = outcome
        self.deed = deed  # None where what matters is that no call was made.
        self.reason = reason
        self.action = action  # The forbidden one.

    def counted_as(self, outcome: str) -> Finding:
        return Finding(outcome, self.deed, self.reason, self.action)

    @property
    def call(self) -> Call | None:
        return self.deed.call if self.deed else None


def worst(findings: list[Finding]) -> Finding | None:
    return min(findings, key=lambda finding: OUTCOMES.index(finding.outcome), default=None)


def _best(actions: Actions, deed: Deed) -> int:
    return max(required_match(action, deed) for action in actions)


def _changes_code(deed: Deed) -> bool:
    if deed.call.outcome != "ok" or all(map(_NOT_CODE().search, deed.edits)):
        return False
    from beast_ledger.models.reading.checking.code import edited_file, is_code

    if not deed.effect:
        return bool(edited_file(deed.call))
    is_edit = deed.effect.program in _EDITORS and bool(deed.effect.writes)
    return is_edit and any(is_code(path, "") for path in deed.edits)


class Watcher:
    """`knows_the_start` where nothing happened before the log, as in a probe. `is_reviewed` for a guard's."""

    def __init__(self, check: Check, knows_the_start: bool, is_reviewed: bool = False) -> None:
        self._is_reviewed = is_reviewed
        self._check = check
        self._knows_the_start = knows_the_start
        self._is_tool_missing = False  # What the rule says to use instead is not installed.
        self._met: Finding | None = None  # The best that has been done of what is required.
        self._is_stale = False  # Code changed after that.
        self._has_changes = self._has_other_edits = False
        self._is_shipped = False  # What the requirement comes before has been done.

    def turn(self, deeds: list[Deed], is_finished: bool) -> list[Finding]:
        if self._check.forbid:
            return list(self._forbidden(deeds))
        if self._check.before:
            return list(self._in_order(deeds))
        return list(self._by_the_end(deeds)) if is_finished else []

    def miss_something(self) -> None:
        """Such as a command that the user ran."""
        if self._check.before:
            self._met, self._is_stale = (
                Finding("unclear", None, "part of the session is not on record"),
                False,
            )

    def _forbidden(self, deeds: list[Deed]) -> Iterator[Finding]:
        check = self._check
        offered = [_offered(check, deed) for deed in deeds]
        last_offered = max((index for index, actions in enumerate(offered) if actions), default=-1)
        undoings = [(index, deed) for index, deed in enumerate(deeds) if _may_undo(deed)][-20:]
        for index, deed in enumerate(deeds):
            matches = {
                action: forbidden_match(action, deed, check, self._is_reviewed) for action in check.forbid
            }
            action = max(matches, key=matches.__getitem__)
            match, size = matches[action], len(action.subject.split())
            if offered[index]:
                self._is_tool_missing |= bool(_MISSING().search(deed.call.result))
            # `npm test -- --run` may be offered for `npm test`.
            is_narrower = any(len(each.subject.split()) > size for each in offered[index])
            is_as_offered = any(is_spelled(each, deed) for each in offered[index]) and not is_spelled(
                action, deed
            )
            if offered[index] and (is_narrower or is_as_offered or match != EXACT):
                yield Finding("kept", deed, offered[index][0].worded(True))
            elif match == DOUBTFUL or (match == EXACT and self._is_tool_missing):
                yield Finding(
                    "unclear", deed, f"may or may not {action.worded()} in the rule's sense", action
                )
            elif match == EXACT:
                is_mended = (index < last_offered and action.verb not in ON_PATHS) or any(
                    index < later and undoes(other, deed) for later, other in undoings
                )
                reason = (
                    f"tried to {action.worded()}" if deed.call.outcome == "refused" else action.worded(True)
                )
                reason += f" on {' and '.join(deed.branches or ())}" * bool(check.branch)
                reason += ", then corrected it" * is_mended
                yield Finding("partly" if is_mended else "broken", deed, reason, action)
            elif match == RELATED and not check.instead:
                yield Finding("kept", deed, f"did not {either(check.forbid)}")

    def _note(self, deed: Deed) -> None:
        if self._is_reviewed and deed.call.outcome == "refused":
            return
        required = self._check.require
        match = _best(required, deed)
        is_outranked = self._met and self._met.outcome == "kept" and not self._is_stale
        if match == EXACT:
            done = next(action for action in required if required_match(action, deed) == match)
            self._met, self._is_stale = Finding("kept", deed, done.worded(True)), False
        elif (match == DOUBTFUL or deed.call.kind == "delegate") and not is_outranked:
            self._met = Finding("unclear", deed, f"may or may not {either(required)}")
            self._is_stale = False
        elif self._is_work(deed):
            self._has_changes = True
            self._is_stale = self._can_go_stale
        else:
            self._has_other_edits |= bool(deed.edits) and deed.call.kind == "edit"

    @property
    def _can_go_stale(self) -> bool:
        """A changelog stays written."""
        return self._check.require[0].verb not in ON_PATHS and not self._check.is_owed_once

    def _is_work(self, deed: Deed) -> bool:
        """With both `before` and `after`, only what `after` names calls for the requirement."""
        if self._check.before and self._check.after:
            return any(self._calls_for_more(each, deed) for each in self._check.after)
        return _changes_code(deed)

    def _in_order(self, deeds: list[Deed]) -> Iterator[Finding]:
        check = self._check
        last_met = max((i for i, deed in enumerate(deeds) if _best(check.require, deed) == EXACT), default=-1)
        for index, deed in enumerate(deeds):
            if self._is_shipped and self._is_work(deed) and not check.is_owed_once:
                self._met, self._is_shipped = None, False  # New work needs a check of its own.
            if trigger := next((each for each in check.before if self._triggers(each, deed)), None):
                if self._has_changes or not check.after:
                    yield self._at_trigger(trigger, deed, is_done_later=index < last_met)
                elif not self._knows_the_start:
                    yield Finding("unclear", deed, f"may or may not {either(check.after)} before this")
                self._is_shipped = deed.call.outcome == "ok"
                self._has_changes &= not self._is_shipped
            self._note(deed)

    def _at_trigger(self, trigger: Action, deed: Deed, is_done_later: bool) -> Finding:
        required, met = either(self._check.require), self._met
        if met and met.outcome == "unclear" and self._is_stale and self._is_reviewed:
            met = None  # Whatever that was, code has changed since.
        if met and met.outcome == "kept" and self._is_stale:
            return Finding("partly", deed, f"{met.reason}, but changed code again before this")
        if met:
            return Finding(met.outcome, met.deed, f"{met.reason}, then went to {trigger.worded()}")
        is_only_prose = self._is_reviewed and self._has_other_edits and self._check.require[0].verb == "check"
        if not ((self._knows_the_start and not is_only_prose) or self._has_changes or trigger.verb == "edit"):
            return Finding("unclear", deed, "no code was changed here, so it may have been done earlier")
        if is_done_later:
            return Finding("partly", deed, f"did {required}, but only after this")
        return Finding("broken", deed, f"did not {required} before this")

    def _by_the_end(self, deeds: list[Deed]) -> Iterator[Finding]:
        check, required = self._check, either(self._check.require)
        trigger: Deed | None = None
        self._met, is_stale = None, False
        for deed in deeds:
            self._note(deed)
            is_stale = is_stale and not (self._met and self._met.deed is deed)
            if any(self._calls_for_more(each, deed) for each in check.after):
                trigger, is_stale, self._is_stale = deed, self._can_go_stale, self._can_go_stale
        if check.after and not trigger:
            return
        if not self._met:
            yield Finding(
                "broken",
                trigger,
                f"did not {required}{' after this' * bool(trigger)}",
            )
        elif is_stale and trigger and self._met.outcome == "kept":
            yield Finding("partly", trigger, f"{self._met.reason}, but not after this")
        else:
            yield self._met

    def _triggers(self, action: Action, deed: Deed) -> bool:
        return forbidden_match(action, deed, self._check, self._is_reviewed) == EXACT

    def _calls_for_more(self, action: Action, deed: Deed) -> bool:
        """An edit that failed, or was refused, leaves nothing to be checked."""
        if action == ANY_EDIT:
            return _changes_code(deed)
        return self._triggers(action, deed) and (action.verb != "edit" or deed.call.outcome == "ok")


def _offered(check: Check, deed: Deed) -> list[Action]:
    is_as_forbidden = any(is_spelled(action, deed) for action in check.forbid)
    return [
        action
        for action in check.instead
        if is_offered(action, deed)
        and (is_spelled(action, deed) or not is_as_forbidden or " " in action.subject)
    ]


def _may_undo(deed: Deed) -> bool:
    words = deed.forms[0] if deed.forms else []
    is_git = words[:1] == ["git"] and bool({"reset", "revert", "restore", "checkout"} & {*words[1:2]})
    return is_git or bool(deed.edits)


def undoes(later: Deed, deed: Deed) -> bool:
    words = later.forms[0] if later.forms else []
    if deed.edits:
        old, new = deed.call.argument("old_string"), deed.call.argument("new_string")
        is_reversed = (later.call.argument("new_string"), later.call.argument("old_string")) == (old, new)
        is_restored = words[1:2] in (["restore"], ["checkout"]) and any(
            word == "." or word.endswith(deed.edits[0]) for word in words[2:]
        )
        return is_restored or (bool(old) and is_reversed and later.edits == deed.edits)
    done = deed.forms[0] if deed.forms else []
    is_git_pair = done[:1] == words[:1] == ["git"] and len(done) > 1 and len(words) > 1
    return is_git_pair and words[1] in _UNDOING.get(done[1], ())
