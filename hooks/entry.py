"""The one entry point. Whatever goes wrong, it exits 0 at once and leaves the fault for `beast status`."""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.clients import CLAUDE_CODE, client_named
from beast_ledger.hooks.exclusion import is_left_alone
from beast_ledger.hooks.run import HookRun, is_set, name_of
from beast_ledger.hooks.snapshot import read_snapshot, settings_stamps
from beast_ledger.models.text import cpython, patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from beast_ledger.hooks.files import Row

LARGEST_PAYLOAD = 16 * 1024 * 1024
_STDIN_SECONDS = 1.0
_WORK_SECONDS = 2.0
STAND_DOWN = ("BEAST_DISABLED", "BEAST_MODE_AUDITOR_RUNNING", "BEAST_MODE_INTERPRETER_RUNNING")
_HANDLERS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "pre_tool",
    "PostToolBatch": "batch",
    "Stop": "stop",
}
_DETAIL_FIELDS = {
    "SessionStart": "source",
    "PostToolUseFailure": "tool_use_id",
    "StopFailure": "error",
    "Interrupt": "reason",
    "SubagentStart": "agent_type",
    "SubagentStop": "agent_type",
    "PreCompact": "trigger",
    "PostCompact": "trigger",
    "SessionEnd": "reason",
}
_REFRESH_AFTER = ("SessionStart", "Stop", "StopFailure", "Interrupt", "SessionEnd")
EVENTS = tuple({**_HANDLERS, **_DETAIL_FIELDS})


class _Watchdog:
    """Ends the process if stdin stays open or the disk hangs."""

    def __init__(self, home: str) -> None:
        self.event = ""
        _thread.start_new_thread(self._watch, (home,))

    def _watch(self, home: str) -> None:
        time.sleep(_STDIN_SECONDS)
        if self.event:
            time.sleep(_WORK_SECONDS)
        fault = "ran out of time" if self.event else "no whole payload arrived on stdin"
        _thread.start_new_thread(files.record_fault, (home, self.event, fault))  # That may hang too.
        time.sleep(0.05)
        os._exit(0)


def main(home: str, arguments: list[str]) -> NoReturn:
    """Installed launchers call this, so its signature must not change."""
    watchdog = None
    try:
        os.umask(0o077)
        if arguments[:1] == ["background"]:
            from beast_ledger.hooks.background import run_detached

            run_detached(home, arguments[1])
        elif arguments[:1] == ["statusline"]:
            from beast_ledger.hooks.statusline import print_status_line

            print_status_line(home)
        elif not any(map(is_set, STAND_DOWN)):
            gc.disable()  # The process ends before its garbage could matter.
            watchdog = _Watchdog(home)
            payload = read_payload()
            watchdog.event = (name_of(payload.get("hook_event_name")) or "")[:40]
            if "--plugin" in arguments:
                from beast_ledger.hooks.plugin import is_in_settings

                if is_in_settings(watchdog.event):
                    os._exit(0)
            agent = arguments[arguments.index("--agent") + 1] if "--agent" in arguments else CLAUDE_CODE
            handle_payload(home, payload, read_snapshot(home), "--observe-only" in arguments, agent)
    except BaseException as error:
        files.record_fault(home, watchdog.event if watchdog else "", f"{type(error).__name__}: {error}")
    finally:
        os._exit(0)  # Also spares the interpreter's clean-up.


def read_payload() -> Row:
    """Read until the object is whole, as some hosts never close stdin."""
    data = bytearray()
    next_try = 0
    while chunk := os.read(0, 1024 * 1024):
        data += chunk
        if len(data) > LARGEST_PAYLOAD:
            raise ValueError("the payload is over 16 MB")
        if data[-8:].rstrip().endswith(b"}") and len(data) >= next_try:
            try:
                return _as_object(data)
            except ValueError:
                next_try = len(data) + len(data) // 8  # Keeps the tries few.
    return _as_object(data)


def _as_object(data: bytearray) -> Row:
    payload = cpython.loads(bytes(data))
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    return payload


def handle_payload(
    home: str, payload: Row, snapshot: Row | None, is_observing: bool, agent: str = CLAUDE_CODE
) -> None:
    if not name_of(payload.get("hook_event_name")) or not name_of(payload.get("session_id")):
        raise ValueError("the payload has no hook_event_name or no session_id")
    # Copilot CLI runs a project's hooks for Claude Code too, but reports no result and passes no nudge on.
    if agent == CLAUDE_CODE and "timestamp" in payload and is_set("COPILOT_PROJECT_DIR"):
        return
    client = client_named(agent)
    run = HookRun(home, client.in_our_terms(payload, home), snapshot, is_observing, client)
    if is_left_alone(run):
        _start_background_work(run)  # So that it learns of a change to the settings.
        return
    patterns.use_cache(f"{run.home}/{files.PATTERNS}")
    run.row["detail"] = name_of(run.payload.get(_DETAIL_FIELDS.get(run.event, "")))
    if run.snapshot is None and run.event in ("SessionStart", "UserPromptSubmit"):
        files.record_fault(run.home, run.event, "snapshot.json is missing or damaged")
    try:
        if handler := _HANDLERS.get(run.event):
            __import__(module := f"{__package__}.events.{handler}")
            sys.modules[module].handle(run)
    finally:
        if run.is_recorded:
            _record(run)
    if run.said or run.notice:
        os.write(1, cpython.dumps(client.output(run)))
    _start_background_work(run)


def _record(run: HookRun) -> None:
    """What was not logged is not said, as cooldowns depend on the log. But a full disk lets no call past."""
    try:
        files.append_row(run.path, run.row | {"said": run.said})
    except OSError:
        if any(each["action"] in ("deny", "ask") for each in run.said) and run.event == "PreToolUse":
            os.write(1, cpython.dumps(run.client.output(run)))
        raise


def _start_background_work(run: HookRun) -> None:
    stamps = settings_stamps(run.home)
    is_outdated = run.snapshot is None or run.snapshot["stamps"] != stamps
    if is_outdated or run.event in _REFRESH_AFTER:
        from beast_ledger.hooks import background

        if is_outdated:
            background.request_snapshot(run.home, stamps)
        if run.event in _REFRESH_AFTER and (run.snapshot is None or run.snapshot["background"]["enabled"]):
            background.request_refresh(run.home)
