"""Codex CLI. Its payloads lack a command's folder and exit code, which its transcript has."""

from __future__ import annotations

import os
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.clients import Client

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.run import HookRun

_TAIL_BYTES = 4 * 1024 * 1024
_LATEST_ROWS = 60
_WAITS = (0.01, 0.03, 0.06, 0)  # For the transcript, which is written beside the hook's run.
_HEADLESS = (b'"source":"exec"', b'"source":"mcp"')


class Codex(Client):
    folder_variable = ""
    can_ask = False  # The hook fails, and the call runs.
    has_batches = False
    may_not_report_a_command = True  # One that is still running when the model goes on.

    def entrypoint(self) -> str:
        return "codex"

    def in_our_terms(self, payload: Row, home: str) -> Row:
        event = payload["hook_event_name"]
        payload = payload | {"prompt_id": payload.get("turn_id"), "own_event": event}
        if event == "PreToolUse":
            return payload | _call(payload, _workdir(payload))
        if event == "PostToolUse":
            return payload | _finished(payload)
        return payload

    def is_headless(self, run: HookRun) -> bool:
        """With no transcript to say, it may be."""
        if not os.path.isfile(path := run.text("transcript_path")):
            return True
        with open(path, "rb") as file:
            opening = file.read(8192)
        return any(mark in opening for mark in _HEADLESS)

    def output(self, run: HookRun) -> Row:
        if run.event == "Stop":
            return {"decision": "block", "reason": run.text_said("tell")} | self.for_the_user(run)
        return super().output(run)


def _latest(payload: Row) -> Iterator[Row]:
    path = payload.get("transcript_path")
    rows = (
        files.latest_rows(path, _TAIL_BYTES) if isinstance(path, str) and os.path.isfile(path) else iter(())
    )
    return (
        own
        for _, row in zip(range(_LATEST_ROWS), rows, strict=False)
        if isinstance(own := row.get("payload"), dict)
    )


def _workdir(payload: Row) -> str:
    from beast_ledger.models.text.cpython import loads

    for row in _latest(payload) if payload.get("tool_name") == "Bash" else ():
        if row.get("call_id") == payload.get("tool_use_id") and '"workdir"' in str(row.get("arguments")):
            try:
                return str(loads(row["arguments"].encode()).get("workdir") or "")
            except (ValueError, AttributeError):
                break
    return ""


def _call(payload: Row, folder: str) -> Row:
    name, given = payload.get("tool_name"), payload.get("tool_input")
    call = {"tool_name": name, "tool_input": given}
    command = given.get("command") if isinstance(given, dict) else None
    if isinstance(command, str) and "*** Begin Patch" in command:
        from beast_ledger.models.reading.dialects.codex import shell_uses
        from beast_ledger.models.reading.dialects.patches import patch_use
        from beast_ledger.models.reading.dialects.standard_calls import together

        use = patch_use(command) if name == "apply_patch" else together(shell_uses({"cmd": command}))
        call = {"tool_name": use.tool, "tool_input": use.arguments}
    return call | ({"cwd": os.path.normpath(os.path.join(str(payload.get("cwd")), folder))} if folder else {})


def _finished(payload: Row) -> Row:
    from beast_ledger.models.reading.dialects.standard_calls import exited

    call = _call(payload, _workdir(payload))
    response = payload.get("tool_response")
    sent = call | {"tool_use_id": payload.get("tool_use_id"), "tool_response": response}
    if isinstance(response, dict):  # An MCP tool's.
        sent |= {
            "tool_response": response.get("content"),
            "outcome": "failed" if response.get("isError") else "ok",
        }
    elif call["tool_name"] == "Bash":
        code = _exit_code(payload)
        result = (
            None
            if code is None
            else exited(str(call["tool_input"].get("command")), code, str(response or ""))
        )
        sent |= (
            {"outcome": result.outcome, "tool_response": result.text} if result else {"outcome": "unknown"}
        )
    return call | {"hook_event_name": "PostToolBatch", "tool_calls": [sent]}


def _exit_code(payload: Row) -> int | None:
    for seconds in _WAITS if payload.get("transcript_path") else ():
        for item in (row.get("item") for row in _latest(payload) if row.get("type") == "item_completed"):
            is_it = isinstance(item, dict) and item.get("id") == payload.get("tool_use_id")
            if item and is_it and isinstance(code := item.get("exit_code"), int):
                return code
        time.sleep(seconds)
    return None


CLIENT = Codex()
