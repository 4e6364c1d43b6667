"""Follows the raw hook files, reading only what has been added. It never opens the ledger."""

import contextlib
import time
from collections import deque
from pathlib import Path
from typing import Annotated

import msgspec

from beast_ledger.reports.forensics.live import LiveCall, LiveNudge, LiveSession
from beast_ledger.reports.forensics.timeline import subject_of

_RECENT_SECONDS = 86_400
_SILENT_SECONDS = 3_600  # A client that is killed runs no last hook.
_MOST_SESSIONS = 30
_TAIL_BYTES = 2 * 1024 * 1024
_CALLS_KEPT, _CALLS_SHOWN, _NUDGES_KEPT = 400, 50, 20
_STATES = {
    "UserPromptSubmit": "working",
    "PostToolBatch": "working",
    "SessionStart": "waiting",
    "Stop": "waiting",
    "StopFailure": "waiting",
    "Interrupt": "waiting",
    "SessionEnd": "ended",
}

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Call(msgspec.Struct):
    id: str
    tool: str
    input: dict[str, object]
    outcome: str
    health: _Share | None = None
    alert_kind: str | None = None


class _Said(msgspec.Struct):
    kind: str
    text: str
    line: str | None = None


class _Row(msgspec.Struct):
    event: str
    session_id: str
    at: float
    agent_id: str | None = None
    cwd: str = ""
    calls: list[_Call] = []
    signals: dict[str, _Share] = {}
    said: list[_Said] = []


class _Tail:
    def __init__(self, size: int) -> None:
        self.offset = max(0, size - _TAIL_BYTES)
        self._latest: _Row | None = None
        self._cwd, self._state = "", "working"
        self._calls: dict[str, LiveCall] = {}  # By id, as hooks that are installed twice record a call twice.
        self._signals: dict[str | None, dict[str, float]] = {}
        self._nudges: deque[LiveNudge] = deque(maxlen=_NUDGES_KEPT)

    def read(self, path: Path) -> None:
        with path.open("rb") as file:
            file.seek(self.offset)
            whole_lines = file.read().rpartition(b"\n")
        self.offset += len(whole_lines[0]) + len(whole_lines[1])
        for line in whole_lines[0].split(b"\n"):
            # Ingest reports a damaged line, in `rejected_lines`.
            with contextlib.suppress(ValueError, RecursionError, msgspec.DecodeError):
                self._add(msgspec.json.decode(line, type=_Row))
        self._calls = dict(list(self._calls.items())[-_CALLS_KEPT:])

    def _add(self, row: _Row) -> None:
        self._latest, self._cwd = row, self._cwd or row.cwd
        if row.agent_id is None:
            self._state = _STATES.get(row.event, self._state)
        if row.signals:
            self._signals[row.agent_id] = row.signals
        for call in row.calls:
            shown = call.tool, subject_of(call.input, row.cwd), call.outcome, call.health, call.alert_kind
            self._calls.setdefault(call.id, LiveCall(row.at, row.agent_id, *shown))
        self._nudges.extend(LiveNudge(row.at, said.kind, said.line or said.text) for said in row.said)

    def session(self) -> LiveSession | None:
        if self._latest is None:
            return None
        calls = list(self._calls.values())
        agent_id = calls[-1].agent_id if calls else None
        health = [call.health for call in calls if call.agent_id == agent_id and call.health is not None]
        is_silent = self._state == "working" and time.time() - self._latest.at > _SILENT_SECONDS
        seen = self._latest.session_id, self._cwd, "silent" if is_silent else self._state, self._latest.at
        signals = self._signals.get(agent_id, {})
        return LiveSession(*seen, health, signals, calls[-_CALLS_SHOWN:], list(self._nudges))


class LiveSessions:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tails: dict[Path, _Tail] = {}

    def read(self) -> list[LiveSession]:
        """Those that ran a hook in the last day, the latest first."""
        files = []
        for path in self._folder.glob("*.jsonl"):
            with contextlib.suppress(OSError):  # It may be pruned at any moment.
                info = path.stat()
                if info.st_mtime > time.time() - _RECENT_SECONDS:
                    files.append((info.st_mtime, info.st_size, path))
        earlier, self._tails = self._tails, {}
        for _, size, path in sorted(files, reverse=True)[:_MOST_SESSIONS]:
            tail = earlier.get(path)
            if tail is None or not 0 <= size - tail.offset <= _TAIL_BYTES:
                tail = _Tail(size)
            with contextlib.suppress(OSError):
                if size > tail.offset:
                    tail.read(path)
                self._tails[path] = tail
        sessions = filter(None, (tail.session() for tail in self._tails.values()))
        return sorted(sessions, key=lambda session: -session.seen_at)
