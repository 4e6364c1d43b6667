"""What changed on the branch after a check, other than by the agent's recorded edits."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from beast_ledger.models.reading.checking.code import is_code, is_named_like_code
from beast_ledger.models.receipt.edits import Change, Diff, Edit, apply, holds

_LEAST_PIECE = 4


class Merge(NamedTuple):
    at: float
    verb: str  # merge, rebase, pull and the like.
    paths: list[str]


@dataclass
class Tree:
    """What git says of the branch."""

    diff: Diff
    changed_at: Callable[[str], float]
    merges_after: Callable[[float], list[Merge]]


def is_checkable(path: str) -> bool:
    return is_code(path, "") and is_named_like_code(path)


def _is_explained(change: Change, edits: list[Edit], summed: Change) -> bool:
    """A file's time also moves when a branch is checked out again, or rebased."""
    if not edits or not all(edit.is_seen_whole for edit in edits):
        return False
    if change.is_deleted or summed.is_deleted:
        return change.is_deleted == summed.is_deleted
    added, removed = change.added - change.removed, change.removed - change.added
    # Which of a rewritten file's lines were there before is not on record.
    if any(edit.how == "rewritten" for edit in edits):
        return _all_hold(added, summed.added) and set(removed).isdisjoint(summed.added)
    is_kept = all(holds(change.added, piece) for piece in summed.added)
    return is_kept and _all_hold(added, summed.added) and _all_hold(removed, summed.removed)


def _all_hold(lines: Counter[str], pieces: Counter[str]) -> bool:
    return all(
        line in pieces or any(len(piece) >= _LEAST_PIECE and piece in line for piece in pieces)
        for line in lines
    )


def changed_by_others(tree: Tree, edits: Sequence[Edit], since: float) -> list[str]:
    summed: Diff = {}
    by_path: dict[str, list[Edit]] = {}
    for edit in edits:
        apply(edit, summed)
        by_path.setdefault(edit.path, []).append(edit)
    return [
        path
        for path, change in tree.diff.items()
        if is_checkable(path)
        and not any(edit.call.position / 1e6 >= since for edit in by_path.get(path, ()))
        and not _is_explained(change, by_path.get(path, []), summed.get(path, Change()))
        and tree.changed_at(path) > since
    ]
