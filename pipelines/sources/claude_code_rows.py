"""The shape of Claude Code's transcript rows, and what the text of a `user` row really is."""

import re
from typing import Any

import msgspec

CONVERSATION_TYPES = frozenset({"user", "assistant", "system", "attachment"})
BOOKKEEPING_TYPES = frozenset(
    """agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch bridge-session call-started cost-state custom-title file-history-delta
    file-history-snapshot last-prompt mode permission-mode pr-link progress queue-operation summary tag
    tools-used""".split()  # noqa: SIM905
)


class ToolDetails(msgspec.Struct, rename="camel", gc=False):
    agent_id: Any = None
    background_task_id: Any = None
    task_id: Any = None
    is_async: Any = None
    interrupted: Any = None


class Row(msgspec.Struct, rename="camel", gc=False):
    """The fields that we use; the decoder skips the rest. Any of them may have any type."""

    type: Any = None
    subtype: Any = None
    uuid: Any = None
    parent_uuid: Any = None
    session_id: Any = None
    timestamp: Any = None
    cwd: Any = None
    version: Any = None
    entrypoint: Any = None
    is_sidechain: Any = None
    agent_id: Any = None
    message: Any = None
    content: Any = None
    attachment: Any = None
    origin: Any = None
    prompt_id: Any = None
    turn_prompt_id: Any = None
    request_id: Any = None
    request_session_id: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    plan_content: Any = None
    compact_metadata: Any = None
    tool_denial_kind: Any = None
    tool_use_result: ToolDetails | str | list[msgspec.Raw] | float | bool | None = None


# How a row's text opens: whether it starts a turn (`prompt`) or not (`event`), and of which kind.
_OPENINGS = {
    "[Request interrupted by user": ("event", "interruption"),
    "Implement the following plan:": ("prompt", "plan"),
    "<command-name>": ("prompt", "command"),
    "<command-message>": ("prompt", "command"),
    "<local-command-stdout>": ("event", "command_output"),
    "<local-command-stderr>": ("event", "command_output"),
    "<local-command-caveat>": ("event", "injected"),
    "<user-prompt-submit-hook>": ("event", "injected"),
    "<task-notification>": ("prompt", "notification"),
    "<bash-notification>": ("prompt", "notification"),
    "<agent-notification>": ("prompt", "notification"),
    "<teammate-message": ("prompt", "notification"),
    "<bash-input>": ("prompt", "shell"),
    "<bash-stdout>": ("event", "shell_output"),
    "<bash-stderr>": ("event", "shell_output"),
}
_CONTEXT_TAG = re.compile(r"<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>")


def text_of(content: object) -> str:
    """Join the text of a string or a list of content blocks. An image shows as `[image]`."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    parts = []
    for block in content:
        if isinstance(block, str):
            parts.append(block)
        elif isinstance(block, dict):
            kind, text = block.get("type"), block.get("text")
            if kind == "text" and isinstance(text, str):
                parts.append(text)
            elif kind in ("image", "document"):
                parts.append(f"[{kind}]")
    return "\n".join(parts)


def without_context(text: str) -> str:
    """Drop the context that the client wraps around what a person typed."""
    pieces, done = [], 0
    unclosed: set[str] = set()
    for match in _CONTEXT_TAG.finditer(text):
        if match.start() < done or match[1] in unclosed:
            continue
        closing = f"</{match[1]}>"
        end = text.find(closing, match.end())
        if end < 0:
            unclosed.add(match[1])
            continue
        pieces.append(text[done : match.start()])
        done = end + len(closing)
    return "".join([*pieces, text[done:]]).strip()


def classify_user_text(row: Row, text: str) -> tuple[str, str]:
    """Return the entry kind and label for a main-thread `user` row, given its text without context."""
    if row.is_compact_summary:
        return "event", "compact_summary"
    if row.is_meta or not text:
        return "event", "injected"
    for opening, meaning in _OPENINGS.items():
        if text.startswith(opening):
            return meaning
    if row.plan_content:
        return "prompt", "plan"
    origin = row.origin.get("kind") if isinstance(row.origin, dict) else None
    return "prompt", "human" if origin in (None, "human") else "notification"
