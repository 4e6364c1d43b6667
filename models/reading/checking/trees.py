"""Follows git between two edits, since a check counts only for the tree that it ran on."""

from __future__ import annotations

from beast_ledger.models.reading.checking.step import CHANGES, GIT, HINT, LEFT, MERGED, SCRATCH, Step
from beast_ledger.models.transcript.excerpts import file_name

_TRUNKS = ("main", "master", "develop", "trunk", "dev")


def on_our_tree(steps: list[Step], edited: str) -> list[Step]:
    """The steps after an edit to a file, in order, with each git command replaced by what it means."""
    tree = _Tree()
    is_outside_scratch = edited.startswith("/") and not edited.startswith(SCRATCH)
    for step in steps:
        if step.result == GIT:
            tree.follow(step)
        elif tree.is_another or (step.is_in_scratch and is_outside_scratch) or tree.is_in_copy(step):
            tree.steps.append(_elsewhere(step))
        elif "ci" in step.kinds and not tree.is_delivered:  # Unless the user pushed, it ran on older code.
            unsure = Step(step, "unclear", step.name)
            unsure.kinds = step.kinds
            tree.steps.append(unsure)
        else:
            tree.steps.append(step)
    return tree.steps


class _Tree:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.stashes = 0
        self.copy = ""  # The name of a worktree made since the edit.
        self.away = ""  # The branch that was switched to.
        self.left_at = 0  # How many steps came before that.
        self.is_committed = False
        self.is_delivered = False  # Pushed or merged: what git does from then on is tidying up.

    @property
    def is_another(self) -> bool:
        """Uncommitted work comes along to another branch, and merged work may be there already."""
        return bool(self.stashes or (self.away and self.is_committed and not self.is_delivered))

    def is_in_copy(self, step: Step) -> bool:
        is_there = bool(self.copy) and step.run is not None and self.copy in step.run.effect.folder.split("/")
        return is_there and not self.is_committed

    def follow(self, step: Step) -> None:
        action, target = step.name, step.detail
        if action == "stash":
            self.stashes += 1
        elif action == "unstash" and self.stashes:
            self.stashes -= 1
        elif action == "worktree":
            self.copy = file_name(target)
        elif action == "commit":
            self.is_committed = True
        elif action in ("push", "land"):
            self.is_delivered = True
            if action == "land":  # The client then moves to the trunk by itself.
                self.away, self.left_at = self.away or _TRUNKS[0], len(self.steps)
        elif action == "switch":
            self._switch(step, target)
        elif action == "branch":
            self.away = ""
        elif action == "merge" and self.away:
            is_trunk = not target or target.rpartition("/")[2] in (*_TRUNKS, "origin", self.away)
            if not is_trunk and not self.is_delivered:  # The work was merged into this branch.
                self.is_delivered = True
                self.steps[self.left_at :] = [
                    each for each in self.steps[self.left_at :] if each.result != LEFT
                ]
        elif action == "discard" and (self.away or self.stashes):
            pass
        elif not (self.is_delivered and _is_sync(step)):
            self.steps.append(self._as(step, MERGED))

    def _switch(self, step: Step, target: str) -> None:
        if not self.away:
            self.away, self.left_at = target, len(self.steps)
            if not self.is_delivered:
                self.steps.append(self._as(step, LEFT))
        elif target != self.away and not (self.is_delivered and target in _TRUNKS):
            # It is back, so what ran meanwhile ran on another tree.
            meanwhile = self.steps[self.left_at :]
            kept = [each if each.result in CHANGES else _elsewhere(each) for each in meanwhile]
            self.steps[self.left_at :], self.away = kept, ""

    def _as(self, step: Step, result: str) -> Step:
        made = Step(
            step, result, step.paths[0] if step.paths and step.paths[0] not in "*." else f"`{step.lead}`"
        )
        made.paths = step.paths
        return made


def _elsewhere(step: Step) -> Step:
    """A check of another tree. One that failed shows what was broken without the change."""
    hint = Step(step, HINT)
    hint.baseline = step.run if step.result == "failed" else None
    return hint


def _is_sync(step: Step) -> bool:
    """A pull, or a reset to the remote."""
    return " pull" in step.lead or (step.name == "discard" and step.detail.startswith("origin/"))
