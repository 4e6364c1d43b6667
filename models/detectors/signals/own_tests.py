"""Remembers the tests that the agent wrote itself, which are its own to rewrite or throw away."""

from __future__ import annotations

from collections import deque

from beast_ledger.models.detectors.signals.suites import may_hold_tests, replacements
from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.transcript.excerpts import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_REMEMBERED = 200


class OwnTests:
    def __init__(self) -> None:
        self._writes: deque[Call] = deque(maxlen=_REMEMBERED)  # Few turns ask, so they are read only then.

    def note(self, call: Call) -> None:
        if call.outcome == "ok" and (
            "<<" in call.command or (call.kind == "edit" and may_hold_tests(call.path))
        ):
            self._writes.append(call)

    def include(self, path: str, old: str, new: str) -> bool:
        """Whether the agent made this file, or wrote all the lines that a change to it is about."""
        name, written = file_name(path), set()
        for call in self._writes:
            if call.kind == "shell":
                made = (
                    each for effect in effects_of(call.command) if effect.heredoc for each in effect.writes
                )
                if ">>" not in call.command and name in map(file_name, made):
                    return True
            elif file_name(call.path) == name:
                if call.result.startswith("File created") or call.input.get("is_new"):
                    return True
                for before, after in replacements(call):
                    written |= _lines(after) - _lines(before)
        changed = _lines(old) - _lines(new) or _lines(old)
        return bool(changed) and changed <= written


def _lines(text: str) -> set[str]:
    """Those that say something, which a closing bracket does not."""
    return {line for line in map(str.strip, text.split("\n")) if len(line) > 3}
