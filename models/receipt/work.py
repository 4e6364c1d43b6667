"""Which turns and calls are a branch's work.

A name is weak evidence: branches are renamed and reused, and work begins before they do. So a stretch of
calls also belongs to the branch that still holds its edits, whatever it was called then.
"""

import copy
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.receipt.edits import Diff, Edit, absolute, edits_in, root_of, survives
from beast_ledger.models.transcript.turn import Call, Turn

_DELIVERING = ("commit", "push", "land", "discard")
_SWITCHED = re.compile(r"(?m)^Switched to (?:a new )?branch '(\S+)'")
_AGENTS_WORKTREE = re.compile(r"^(.*/\.claude/worktrees/(agent-\w+))(?:/|$)")
Checkouts = Mapping[str, Callable[[float], str]]  # By folder, the branch that each was on at a moment.


@dataclass
class Session:
    id: str
    roots: list[str]  # The checkouts that its paths may lie in.
    cwd: str = ""  # Where it began.
    turns: list[Turn] = field(default_factory=list)
    copied: set[str] = field(default_factory=set)  # Turns that it forked from another session.
    branches: dict[str, str | None] = field(default_factory=dict)  # By turn or call, as recorded.

    @cached_property
    def edits(self) -> dict[str, list[Edit]]:
        return {call.id: list(edits_in(call, self.roots)) for turn in self.turns for call in turn.calls}

    @cached_property
    def agents(self) -> set[str]:
        return {call.agent_id for turn in self.turns for call in turn.calls if call.agent_id}


@dataclass
class Lineage:
    """A branch's life. Times are seconds since 1970."""

    names: dict[str, float]  # Each name that it has had, and when it lost it.
    since: float = 0
    commits: Sequence[str] = ()
    had_earlier_work: bool = True  # Or it may only have been checked out anew, since its work began.
    checkouts: Checkouts = field(default_factory=dict)


class Act(NamedTuple):
    session: Session
    turn: Turn
    call: Call | None  # None for the turn's opening.

    @property
    def id(self) -> str:
        return (self.call or self.turn).id

    @property
    def at(self) -> float:
        return (self.call or self.turn).position / 1e6

    @property
    def edits(self) -> list[Edit]:
        return self.session.edits.get(self.id, [])


def acts_of(session: Session) -> Iterator[Act]:
    for turn in session.turns:
        if turn.id not in session.copied:
            yield from (Act(session, turn, call) for call in (None, *turn.calls))


def git_effects(call: Call | None) -> list[tuple[str, str]]:
    if not (call and call.kind == "shell" and "git" in call.command):
        return []
    if call.outcome != "ok":  # A later part of the line may have failed.
        return [("switch", name) for name in _SWITCHED.findall(call.result)]
    return [(each.git, each.git_target) for each in effects_of_call(call) if each.git and not each.is_remote]


def _place(act: Act) -> str:
    """The file that a call edits, or the folder in which it checks, writes or commits."""
    if not (call := act.call):
        return ""
    if call.kind == "edit":
        return absolute(call.path, call.cwd)
    effects = effects_of_call(call) if call.kind == "shell" else ()
    return absolute(
        next((each.folder for each in effects if each.kinds or each.writes or each.git), "") or ".", call.cwd
    )


def _branch_elsewhere(act: Act, home: str | None, checkouts: Checkouts) -> str | None:
    """The client records the branch of the session's own checkout, even for a call in another."""
    place = _place(act) if checkouts else ""
    root = root_of(place, checkouts) if place else None
    if (match := _AGENTS_WORKTREE.match(place)) and match[1] not in checkouts:  # It has been removed.
        return f"worktree-{match[2]}"
    return checkouts[root](act.at) if root and root != home else None


def _named(acts: list[Act], checkouts: Checkouts) -> Iterator[tuple[str, Act]]:
    """Each act of a thread, with its branch. The recorded name may lag behind a switch, or be missing."""
    session = acts[0].session
    home = root_of(absolute(session.cwd, ""), checkouts)
    name = recorded = logged = left = ""
    is_rebasing = False  # Git detaches the head meanwhile, but the work is still the branch's.
    for act in acts:
        is_opening = not (act.call and logged)
        if home and is_opening and (now := checkouts[home](act.at)) != logged:  # The user switched.
            name = logged = now
        if (now := session.branches.get(act.id) or recorded) != recorded:
            name, recorded = name if is_rebasing and now == "HEAD" else now, now
        is_rebasing |= bool(act.call and "git " in act.call.command and "rebase" in act.call.command)
        elsewhere = _branch_elsewhere(act, home, checkouts)
        for verb, target in () if elsewhere else git_effects(act.call):
            if verb in ("switch", "branch") and "$" not in target:
                name, left, is_rebasing = left if target == "-" else target, name, False
        yield elsewhere or name, act


def stretches(session: Session, checkouts: Checkouts) -> Iterator[list[tuple[str, list[Act]]]]:
    """For each thread, its runs of acts on one branch."""
    threads: dict[str | None, list[Act]] = {}
    for act in acts_of(session):
        threads.setdefault(act.call.agent_id if act.call else None, []).append(act)
    for acts in threads.values():
        runs = groupby(_named(acts, checkouts), key=lambda pair: pair[0])
        yield [(name, [act for _, act in run]) for name, run in runs]


def _first_held(name: str, acts: list[Act], lineage: Lineage, diff: Diff | None) -> float | None:
    """When the first turn began whose edits or commits the branch holds."""
    is_own = name in lineage.names and not lineage.had_earlier_work
    for act in acts if diff else ():
        has_commit = (
            act.call
            and "commit" in act.call.command
            and any(f" {sha[:7]}" in act.call.result for sha in lineage.commits)
        )
        if has_commit or any(
            survives(edit, diff or {}) or (is_own and edit.path in (diff or ())) for edit in act.edits
        ):
            pushes = (each.at + 1e-6 for each in acts if each.at < act.at and _does(each, "push"))
            return max([act.turn.position / 1e6, *pushes])
    return None


def _does(act: Act, *verbs: str) -> bool:
    return any(verb in verbs for verb, _ in git_effects(act.call))


def _carried_over(acts: list[Act], following: Act, diff: Diff | None) -> list[Act]:
    """What led up to a new branch: the turn that made it and, with no diff to ask, the uncommitted work."""
    start = max((number + 1 for number, act in enumerate(acts) if _does(act, *_DELIVERING)), default=0)
    edited = (act.turn for act in acts[start:] if act.edits and diff is None)
    first = next(edited, following.turn)
    return [act for act in acts[start:] if act.turn.position >= first.position]


def acts_on(sessions: Sequence[Session], lineage: Lineage, diff: Diff | None) -> list[Act]:
    """In order of time."""
    threads = [runs for session in sessions for runs in stretches(session, lineage.checkouts)]
    held = {id(acts): _first_held(name, acts, lineage, diff) for runs in threads for name, acts in runs}
    starts = (held[id(acts)] for runs in threads for name, acts in runs if name in lineage.names)
    since = min([lineage.since, *filter(None, starts)])
    chosen: list[Act] = []
    for runs in threads:
        later: list[Act] = []
        for name, acts in reversed(runs):
            start, until = held[id(acts)] or float("inf"), lineage.names.get(name, 0)
            own = [act for act in acts if act.at >= start or since <= act.at < until]
            if not own and later and _does(later[0], "branch"):
                own = _carried_over(acts, later[0], diff)
            chosen += own
            later = own if name in lineage.names else []
    return sorted(chosen, key=lambda act: act.at)


def _bears_on_the_branch(act: Act, call: Call) -> bool:
    """To go to the branch changes nothing on it, and nor does an edit in another project."""
    if call.kind == "edit":
        return bool(act.edits)
    if call.kind == "delegate":  # Its subagent's own calls say where it worked.
        return call.task_id not in act.session.agents
    return bool(act.edits) or not _does(act, "switch") or any(each.kinds for each in effects_of_call(call))


def _from_its_checkout(act: Act, call: Call) -> Call:
    """An edit in a temporary folder that is not the call's own would be read as scratch work."""
    root = root_of(_place(act), act.session.roots) if act.edits else None
    if root and not root_of(absolute(call.cwd, ""), [root]):
        call = copy.copy(call)
        call.cwd = root
    return call


def turns_of(acts: Sequence[Act]) -> list[tuple[Session, Turn]]:
    """Each turn, with only its chosen calls."""
    turns: dict[str, tuple[Session, Turn]] = {}
    for act in acts:
        if act.turn.id not in turns:
            turns[act.turn.id] = act.session, copy.copy(act.turn)
            turns[act.turn.id][1].calls = []
        if act.call and _bears_on_the_branch(act, act.call):
            turns[act.turn.id][1].calls.append(_from_its_checkout(act, act.call))
    return sorted(turns.values(), key=lambda pair: pair[1].position)
