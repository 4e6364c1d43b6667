"""Which models or client versions to compare with which."""

import re
from collections import Counter
from collections.abc import Mapping

from beast_ledger.models.changes.series import Tally

_MOST_GROUPS = 12
_SESSIONS_PER_MODEL = 3
_SESSIONS_PER_RUN = 8

Sessions = Mapping[str, list[Tally]]  # Each name's, in order of day.
Members = dict[str, list[str]]  # Each group's names, oldest group first.


def model_groups(sessions: Sessions) -> Members:
    used = sorted(
        (rows[0].day, rows[len(rows) // 2].day, name)
        for name, rows in sessions.items()
        if len(rows) >= _SESSIONS_PER_MODEL
    )
    return {name: [name] for *_, name in used[-_MOST_GROUPS:]}


def version_groups(sessions: Sessions) -> Members:
    """Versions come every few days, so neighbours are joined until they have enough sessions."""
    least = _SESSIONS_PER_RUN
    if len(sessions) > _MOST_GROUPS:
        least = max(least, sum(map(len, sessions.values())) // _MOST_GROUPS + 1)
    runs: list[list[str]] = []
    for name in sorted(sessions, key=lambda name: (list(map(int, re.findall("[0-9]{1,9}", name))), name)):
        if len(sessions) > 2 and runs and sum(len(sessions[member]) for member in runs[-1]) < least:
            runs[-1].append(name)
        else:
            runs.append([name])
    return {" to ".join(dict.fromkeys((run[0], run[-1]))): run for run in runs}


def pairs_to_compare(groups: Members, sessions: Sessions) -> list[tuple[str, str]]:
    """Each group with the one before it, passing over any that shares far less work with it than another."""
    work = {
        label: Counter((row.project, row.agent) for name in names for row in sessions[name])
        for label, names in groups.items()
    }
    labels = list(groups)
    pairs = []
    for number, later in enumerate(labels[1:], 1):
        shared = {label: (work[label] & work[later]).total() for label in reversed(labels[:number])}
        pairs.append((next(label for label in shared if 3 * shared[label] >= max(shared.values())), later))
    return pairs
