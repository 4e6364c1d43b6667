"""The health score: the weighted mean of six signals over an agent's latest calls, each 1 when healthy."""

from __future__ import annotations

import zlib
from itertools import pairwise
from math import log

from beast_ledger.models.detectors.spirals.roles import EDIT, WAIT
from beast_ledger.models.detectors.spirals.steps import (
    AFTER,
    BASE,
    BEFORE,
    CALL,
    ERROR,
    FILE,
    RESULT,
    ROLE,
    TOOL,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.steps import Step

_FREE_TOUCHES = 2
_COST_PER_TOUCH = 0.2
_FEWEST_FOR_DIVERSITY = 4
_DIGEST_CHARS = 8


def health_of(signals: dict[str, float], weights: dict[str, float]) -> float:
    total = sum(weights.values())
    if not total:
        return 1.0
    weighted = 0.0
    for name, weight in weights.items():
        weighted += signals[name] * weight
    return round(weighted / total, 3)


def signals_of(window: list[Step]) -> dict[str, float]:
    """Polling is left out: it repeats by design."""
    steps: list[Step] = []
    tools: dict[str, int] = {}
    calls: set[str] = set()
    on_files: list[Step] = []
    has_error = False
    for step in window:
        if step[ROLE] == WAIT:
            continue
        steps.append(step)
        tool = step[TOOL]
        tools[tool] = tools[tool] + 1 if tool in tools else 1
        calls.add(step[CALL])
        if step[FILE]:
            on_files.append(step)
        if step[ERROR]:
            has_error = True
    count = len(steps) or 1
    most_touches, null_edits = _file_use(on_files) if on_files else (0, 0)
    extra_touches = most_touches - _FREE_TOUCHES
    return {
        "compressibility": _compressibility(steps) if len(calls) < len(steps) else 1.0,
        "file_revisits": max(0.0, 1 - _COST_PER_TOUCH * extra_touches) if extra_touches > 0 else 1.0,
        "bash_errors": 1 - _error_rate(steps) if has_error else 1.0,
        "tool_diversity": _evenness(tools, count) if count >= _FEWEST_FOR_DIVERSITY else 1.0,
        "blind_retries": 1 - _retries(steps) / count if has_error else 1.0,
        "null_edits": 1 - null_edits / count,
    }


def _file_use(steps: list[Step]) -> tuple[int, int]:
    """The most reads and fruitless edits of one file, and the calls that show an edit to be null."""
    touches: list[str] = []
    written: dict[str, str] = {}  # By file, the latest edit's text.
    shown: dict[str, tuple[str, str | None]] = {}  # By read, its result and the edit that it came after.
    null_edits = 0
    for step in steps:
        file = step[FILE]
        if step[ROLE] != EDIT:
            call, edit = step[CALL], written.get(file)
            if call in shown and shown[call][0] == step[RESULT] and shown[call][1] != edit:
                null_edits += 1
            shown[call] = step[RESULT], edit
        elif step[AFTER] == (step[BEFORE] or written.get(file)):
            null_edits += 1
        elif not step[ERROR]:
            written[file] = step[AFTER]
            continue  # A distinct edit is progress, however many the file has had.
        touches.append(file)
    return max(map(touches.count, touches)) if touches else 0, null_edits


def _error_rate(steps: list[Step]) -> float:
    errors = [step[ERROR] for step in steps if step[BASE]]
    return (len(errors) - errors.count("")) / len(errors) if errors else 0.0


def _retries(steps: list[Step]) -> int:
    return len([new for old, new in pairwise(steps) if old[ERROR] and old[CALL] == new[CALL]])


def _compressibility(steps: list[Step]) -> float:
    """Compressed size over raw size of the calls' and results' fingerprints. Only repeats compress."""
    prints = [step[CALL][:_DIGEST_CHARS] + step[RESULT][:_DIGEST_CHARS] for step in steps]
    raw = bytes.fromhex("".join(prints))
    packer = zlib.compressobj(6, zlib.DEFLATED, -10, 1)  # Small tables: setting up is most of the cost.
    return min(1.0, len(packer.compress(raw) + packer.flush()) / len(raw))


def _evenness(counts: dict[str, int], total: int) -> float:
    if len(counts) == 1:
        return 0.0
    bunching = 0.0
    for count in counts.values():
        if count > 1:
            bunching += count * log(count)
    return min(1.0, (log(total) - bunching / total) / log(len(counts)))
