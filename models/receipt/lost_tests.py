"""Tells a test that is gone from one that was moved or renamed."""

from collections import Counter

from beast_ledger.models.detectors.signals.suites import count_tests, names_in
from beast_ledger.models.receipt.edits import Change, Diff, holds, lines_of, telling
from beast_ledger.models.transcript.excerpts import file_name


def _is_in(diff: Diff, piece: str) -> bool:
    return any(holds(change.added, piece) for change in diff.values())


def have_moved(lines: Counter[str], diff: Diff) -> bool:
    found = [_is_in(diff, line) for line in telling(lines)]
    return 2 * sum(found) > len(found)


def _growth(change: Change) -> int:
    return count_tests(change.text_added) - count_tests(change.text_removed)


def are_lost(removed: str, diff: Diff) -> bool:
    """Of removed text that held tests: a name is gone, and so is its body, or the suite has shrunk."""
    names = [name for line in removed.split("\n") for name in names_in(line)]
    if names and all(_is_in(diff, key) for name in names for key in lines_of(name)):
        return False
    return not have_moved(lines_of(removed), diff) or sum(map(_growth, diff.values())) < 0


def has_lost_tests(path: str, diff: Diff) -> bool:
    change = diff.get(path, Change())
    if change.is_deleted and not change.text_removed:  # With no repository, only its name is known.
        return not any(file_name(each) == file_name(path) and not diff[each].is_deleted for each in diff)
    return _growth(change) < 0 and are_lost(change.text_removed, diff)
