"""An adapter for each client. Handlers see Claude Code's events and tools, whichever one is speaking."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.run import HookRun

CLAUDE_CODE = "claude-code"
_HEADLESS = ("sdk", "mcp", "claude-code-github-action")


class Client:
    """Claude Code. The others say where they differ."""

    folder_variable = "CLAUDE_PROJECT_DIR"
    can_ask = True
    has_batches = True  # It tells which calls were sent together.
    hears_before_a_call = True
    may_not_report_a_command = False

    def entrypoint(self) -> str | None:
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT")

    def in_our_terms(self, payload: Row, home: str) -> Row:
        return payload

    def is_headless(self, run: HookRun) -> bool:
        return (self.entrypoint() or "").startswith(_HEADLESS)

    def output(self, run: HookRun) -> Row:
        own: Row = {}
        actions = {each["action"] for each in run.said}
        if decision := next((each for each in ("deny", "ask") if each in actions), None):
            own = {"permissionDecision": decision, "permissionDecisionReason": run.text_said(decision)}
        if "tell" in actions:
            own["additionalContext"] = run.text_said("tell")
        event = run.text("own_event") or run.event
        return ({"hookSpecificOutput": {"hookEventName": event, **own}} if own else {}) | self.for_the_user(
            run
        )

    def for_the_user(self, run: HookRun) -> Row:
        line = " ".join(each["line"] for each in run.said if each["line"])
        shown = f"{line} (beast why)" if line else run.notice
        return {"systemMessage": f"Beast Ledger: {shown}"} if shown else {}


def client_named(name: str) -> Client:
    if name == CLAUDE_CODE:
        return Client()
    __import__(module := f"{__name__}.{name}")
    client: Client = sys.modules[module].CLIENT
    return client
