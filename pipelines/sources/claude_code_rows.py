"""The shape of Claude Code's transcript rows, and what the text of a `user` row really is.

Only the fields that we use are decoded. One that has another type than is given here reads as absent.
"""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

import msgspec

from beast_ledger.pipelines.sources.entry import Name, Tokens

CONVERSATION_TYPES = frozenset({"user", "assistant", "system", "attachment"})
BOOKKEEPING_TYPES = frozenset(
    """agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch bridge-session call-started cost-state custom-title file-history-delta
    file-history-snapshot last-prompt mode permission-mode pr-link progress queue-operation summary tag
    tools-used""".split()  # noqa: SIM905
)


class Block(msgspec.Struct, gc=False):
    type: Name = None
    text: str | None = None
    id: Name = None
    name: Name = None
    input: dict[str, Any] | None = None
    tool_use_id: Name = None
    content: str | list[Block | str] | None = None
    is_error: bool | None = None


Content = str | list[Block | str] | None


class Usage(msgspec.Struct, gc=False):
    input_tokens: Tokens = None
    output_tokens: Tokens = None
    cache_read_input_tokens: Tokens = None
    cache_creation_input_tokens: Tokens = None


class Message(msgspec.Struct, gc=False):
    id: Name = None
    model: Name = None
    stop_reason: Name = None
    content: Content = None
    usage: Usage | None = None


class Origin(msgspec.Struct, gc=False):
    kind: Name = None


class BlockingError(msgspec.Struct, rename="camel", gc=False):
    blocking_error: str | None = None


class Attachment(msgspec.Struct, rename="camel", gc=False):
    type: Name = None
    prompt: Content = None
    command_mode: Name = None
    origin: Origin | None = None
    content: Any = None  # Its shape differs with every type of attachment.
    stderr: str | None = None
    blocking_error: BlockingError | str | None = None
    hook_event: Name = None
    tool_use_id: Name = msgspec.field(default=None, name="toolUseID")


class ToolDetails(msgspec.Struct, rename="camel", gc=False):
    agent_id: Name = None
    background_task_id: Name = None
    interrupted: bool | None = None


class Compaction(msgspec.Struct, gc=False):
    trigger: Name = None


class Row(msgspec.Struct, rename="camel", gc=False):
    type: Name = None
    subtype: Name = None
    uuid: Name = None
    parent_uuid: Name = None
    session_id: Name = None
    timestamp: datetime | None = None
    cwd: str | None = None
    git_branch: Any = None
    version: Name = None
    entrypoint: Name = None
    is_sidechain: bool | None = None
    agent_id: Name = None
    message: Message | None = None
    content: Content = None
    attachment: Attachment | None = None
    origin: Origin | None = None
    prompt_id: Name = None
    turn_prompt_id: Name = None
    request_id: Name = None
    request_session_id: Name = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    plan_content: str | None = None
    compact_metadata: Compaction | None = None
    tool_denial_kind: Name = None
    tool_use_result: ToolDetails | str | list[Any] | None = None
    ai_title: str | None = None
    custom_title: str | None = None
    summary: str | None = None
    leaf_uuid: Name = None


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


def text_of(content: Content) -> str:
    """Join the text of a string or a list of content blocks. An image shows as `[image]`."""
    if content is None or isinstance(content, str):
        return content or ""
    parts = []
    for block in content:
        if isinstance(block, str):
            parts.append(block)
        elif block.type == "text":
            parts.append(block.text or "")
        elif block.type in ("image", "document"):
            parts.append(f"[{block.type}]")
    return "\n".join(parts)


def blocks_of(content: Content, block_type: str) -> list[Block]:
    if not isinstance(content, list):
        return []
    return [block for block in content if not isinstance(block, str) and block.type == block_type]


def hook_output(attachment: Attachment) -> str:
    blocking, content = attachment.blocking_error, attachment.content
    parts = content if isinstance(content, list) else [content]
    return (
        (blocking.blocking_error if isinstance(blocking, BlockingError) else blocking)
        or "\n".join(part for part in parts if isinstance(part, str))
        or attachment.stderr
        or ""
    )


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
    origin = row.origin.kind if row.origin else None
    return "prompt", "human" if origin in (None, "human") else "notification"
