"""The health score: the weighted mean of six signals over an agent's latest calls, each 1 when healthy."""

from __future__ import annotations

import zlib
from math import log

from beast_ledger.models.roles import EDIT, WAIT
from beast_ledger.models.steps import (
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
    from beast_ledger.models.steps import Step

_FREE_TOUCHES = 2
_COST_PER_TOUCH = 0.2
_FEWEST_FOR_DIVERSITY = 4
_DIGEST_CHARS = 8


def health_of(signals: dict[str, float], weights: dict[str, float]) -> float:
    total = sum(weights.values())
    if not total:
        return 1.0
    return round(sum([signals[name] * weight for name, weight in weights.items()]) / total, 3)


def signals_of(window: list[Step]) -> dict[str, float]:
    """Polling is left out: it repeats by design."""
    steps = [step for step in window if step[ROLE] != WAIT]
    tools: dict[str, int] = {}
    touches: dict[str, int] = {}
    written: dict[str, str] = {}  # By file, the latest edit's text.
    shown: dict[str, tuple[str, str | None]] = {}  # By read, its result and the edit that it came after.
    commands = errors = retries = null_edits = 0
    failed_call = ""
    for step in steps:
        tool, call, file, error = step[TOOL], step[CALL], step[FILE], step[ERROR]
        tools[tool] = tools.get(tool, 0) + 1
        retries += call == failed_call
        failed_call = call if error else ""
        if step[BASE]:
            commands += 1
            errors += error != ""
        elif file:
            if step[ROLE] == EDIT:
                is_null = step[AFTER] in (step[BEFORE], None if step[BEFORE] else written.get(file))
                null_edits += is_null
                if not (error or is_null):
                    written[file] = step[AFTER]
                    continue  # A distinct edit is progress, however many the file has had.
            else:
                result, edit = shown.get(call, ("", None))
                null_edits += result == step[RESULT] and edit != written.get(file)
                shown[call] = step[RESULT], written.get(file)
            touches[file] = touches.get(file, 0) + 1
    count = len(steps) or 1
    extra_touches = max(touches.values(), default=0) - _FREE_TOUCHES
    return {
        "compressibility": _compressibility(steps),
        "file_revisits": max(0.0, 1 - _COST_PER_TOUCH * extra_touches) if extra_touches > 0 else 1.0,
        "bash_errors": 1 - errors / commands if errors else 1.0,
        "tool_diversity": _evenness(tools, count) if count >= _FEWEST_FOR_DIVERSITY else 1.0,
        "blind_retries": 1 - retries / count,
        "null_edits": 1 - null_edits / count,
    }


def _compressibility(steps: list[Step]) -> float:
    """Compressed size over raw size of the calls' and results' fingerprints. Only repeats compress."""
    if len({step[CALL] for step in steps}) == len(steps):
        return 1.0
    prints = [step[CALL][:_DIGEST_CHARS] + step[RESULT][:_DIGEST_CHARS] for step in steps]
    raw = bytes.fromhex("".join(prints))
    packer = zlib.compressobj(6, zlib.DEFLATED, -10, 1)  # Small tables: setting up is most of the cost.
    return min(1.0, len(packer.compress(raw) + packer.flush()) / len(raw))


def _evenness(counts: dict[str, int], total: int) -> float:
    if len(counts) == 1:
        return 0.0
    entropy = log(total) - sum([count * log(count) for count in counts.values()]) / total
    return min(1.0, entropy / log(len(counts)))
