"""Gemini CLI. It has its own names for events and tools, and no id for a call or a turn."""

from __future__ import annotations

import os

from beast_ledger.hooks import files
from beast_ledger.hooks.clients import Client
from beast_ledger.models.text.clipping import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.run import HookRun

_EVENTS = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolBatch",
    "AfterAgent": "Stop",
}
_TAIL_BYTES = 4 * 1024 * 1024
_MOST_ANCESTORS = 4


class Gemini(Client):
    folder_variable = "GEMINI_PROJECT_DIR"
    can_ask = False  # Under `-p`, it waits for the answer for ever.
    has_batches = False
    hears_before_a_call = False

    def entrypoint(self) -> str:
        return "gemini"

    def in_our_terms(self, payload: Row, home: str) -> Row:
        own = payload["hook_event_name"]
        if own not in _EVENTS:
            return payload
        payload = payload | {"hook_event_name": _EVENTS[own], "own_event": own}
        if own == "BeforeAgent" and not str(payload.get("prompt")).startswith("BEAST "):
            from beast_ledger.models.reading.dialects.gemini import without_hook_context

            # Under `-p`, it has the Constitution.
            typed, _ = without_hook_context(str(payload.get("prompt")))
            return payload | {"prompt_id": os.urandom(8).hex(), "prompt": typed}
        last = next(files.latest_rows(files.session_file(home, payload["session_id"]), _TAIL_BYTES), {})
        payload["prompt_id"] = last.get("prompt_id")
        if own == "BeforeAgent":  # A stop that we held comes back as a prompt.
            return payload | {"hook_event_name": "Retry"}
        if own == "AfterAgent":
            return payload | {"last_assistant_message": _last_reply(payload)}
        call = _call(payload)
        return payload | call | {"tool_calls": [call]}

    def is_headless(self, run: HookRun) -> bool:
        """Only its command line and its terminal tell."""
        import subprocess

        process = str(os.getppid())
        for _ in range(_MOST_ANCESTORS):
            try:
                asked = ["ps", "-ww", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", process]
                process, terminal, *words = (
                    subprocess.run(asked, capture_output=True, timeout=1).stdout.decode("latin-1").split()
                )
            except (OSError, ValueError, subprocess.TimeoutExpired):
                break
            if "--agent" not in words and any("gemini" in word for word in words[:4]):
                return "?" in terminal or any(word.partition("=")[0] in ("-p", "--prompt") for word in words)
        return True

    def output(self, run: HookRun) -> Row:
        if run.event == "Stop":
            return {"decision": "block", "reason": run.text_said("tell")} | self.for_the_user(run)
        if run.event == "PreToolUse":
            return {"decision": "deny", "reason": run.text_said("deny")} | self.for_the_user(run)
        return super().output(run)


def _call(payload: Row) -> Row:
    from beast_ledger.models.reading.dialects import gemini

    name, given, response = (
        str(payload.get("tool_name")),
        payload.get("tool_input"),
        payload.get("tool_response"),
    )
    response = response if isinstance(response, dict) else {}
    content = response.get("llmContent")
    parts = content if isinstance(content, list) else [content]  # An MCP tool's come as a list.
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "\n".join(gemini.unwrapped(each) for each in texts if isinstance(each, str))
    has_succeeded = bool(response) and not response.get("error")
    use = gemini.use_of(name, given if isinstance(given, dict) else {}, text if has_succeeded else None)
    result = gemini.result_of(use, "success" if has_succeeded else "error", text)
    return {
        "tool_name": use.tool,
        "tool_input": use.arguments,
        "tool_use_id": f"{digest(f'{name}{given}')}~{os.urandom(6).hex()}",
        "tool_response": result.text,
        "outcome": result.outcome,
        "cwd": use.folder_from(cwd := str(payload.get("cwd") or "")) or cwd,
    }


def _last_reply(payload: Row) -> str:
    """The payload has all the turn's prose, in which an early claim may have been true."""
    prose, path = str(payload.get("prompt_response") or "").strip(), str(payload.get("transcript_path"))
    rows = files.latest_rows(path, _TAIL_BYTES) if os.path.isfile(path) else ()
    last = next((row.get("content") for row in rows if row.get("type") == "gemini"), None)
    is_current = isinstance(last, str) and last.strip() and prose.endswith(last.strip())
    return str(last) if is_current else prose.rpartition("\n\n")[2]


CLIENT = Gemini()
