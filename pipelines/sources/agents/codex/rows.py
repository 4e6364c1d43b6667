"""The shape of a rollout's rows, and what the text of a `user` message really is."""

import re
from datetime import datetime
from typing import Any

import msgspec

from beast_ledger.models.reading.dialects.standard_calls import text_in
from beast_ledger.pipelines.core.json_lines import Records
from beast_ledger.pipelines.sources.entry import Name, Tokens
from beast_ledger.pipelines.sources.recorder import OUR_FEEDBACK

RECORDS = Records(re.compile(r'\{\s?"timestamp"'), ("type", "payload"))
CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")
KNOWN_TYPES = frozenset(CALLS + OUTPUTS).union(
    """additional_tools agent_message compacted compaction compaction_summary configuration_update
    context_compaction event_msg ghost_snapshot image_generation_call inter_agent_communication
    inter_agent_communication_metadata message realtime_item reasoning retained_context security_risk_score
    session_meta state token_usage_record tool_search_call tool_search_output turn_context
    world_state""".split()  # noqa: SIM905
)

_WRAPPED = re.compile(r"(?s)<([a-z]+_[a-z_]+|skill)\b[^>]*>(.*)</\1>")
_IMAGE_TAG = re.compile(r"</?image\b[^>]*>")
_CLIENT_OPENINGS = (
    "# AGENTS.md instructions",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec",
    "Warning: Your account was flagged",
)
_REQUEST_HEADING = "## My request for Codex:"
_UUID7 = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7[0-9a-f]{3}-")


class Block(msgspec.Struct, gc=False):
    type: Name = None
    text: str | None = None


class Counts(msgspec.Struct, gc=False):
    input_tokens: Tokens = None  # Cached ones included.
    cached_input_tokens: Tokens = None
    cache_write_input_tokens: Tokens = None
    output_tokens: Tokens = None  # Reasoning included.


class TokenInfo(msgspec.Struct, gc=False):
    total_token_usage: dict[str, Any] | None = None
    last_token_usage: Counts | None = None


class Item(msgspec.Struct, gc=False):
    """The fields that we use, of every type of payload."""

    type: Name = None
    id: Name = None
    session_id: Name = None
    forked_from_id: Name = None
    parent_thread_id: Name = None
    subagent_history_start_ordinal: int | None = None
    history_base: Any = None
    source: Any = None
    cli_version: Name = None
    cwd: str | None = None
    git: Any = None
    model: Name = None
    turn_id: Name = None
    role: Name = None
    phase: Name = None
    content: list[Block] | str | None = None
    name: Name = None
    namespace: Name = None
    call_id: Name = None
    arguments: Any = None
    input: str | None = None
    action: dict[str, Any] | None = None
    output: list[Block] | dict[str, Any] | str | None = None
    message: str | None = None
    info: TokenInfo | None = None
    error: Any = None
    reason: str | None = None
    num_turns: int | None = None
    user_facing_hint: str | None = None
    command: Any = None
    exit_code: int | None = None
    process_id: Name = None
    aggregated_output: str | None = None
    changes: Any = None
    status: Any = None
    stdout: str | None = None
    stderr: str | None = None
    started_at_ms: int | None = None
    item: "Item | None" = None
    internal_chat_message_metadata_passthrough: Any = None


class Row(Item, gc=False):
    """The first releases wrote items bare, with no `payload` around them."""

    timestamp: datetime | None = None
    ordinal: int | None = None
    record_type: Name = None
    payload: Item | None = None


def texts_of(content: list[Block] | dict[str, Any] | str | None) -> list[str]:
    if isinstance(content, dict):
        return [text_in(content, "content")]
    if not isinstance(content, list):
        return [content or ""]
    return ["[image]" if block.type == "input_image" else block.text or "" for block in content]


def split_user_text(blocks: list[str]) -> tuple[str, dict[str, str]]:
    """Return what a person typed, and by tag what the client wrote in their name."""
    typed, tagged = [], {}
    for block in map(str.strip, blocks):
        if wrapped := _WRAPPED.fullmatch(block):
            tagged[wrapped[1]] = wrapped[2].strip()
        elif block and not block.startswith(_CLIENT_OPENINGS) and not _IMAGE_TAG.fullmatch(block):
            typed.append(without_editor_context(block))
    return "\n".join(typed), tagged


def hook_prompts(item: Item) -> list[str]:
    """Why hooks held a stop, escaped as XML. Each hook has a block of its own."""
    blocks = (_WRAPPED.fullmatch(block.strip()) for block in texts_of(item.content))
    return [wrapped[2].strip() for wrapped in blocks if wrapped and wrapped[1] == "hook_prompt"]


def added_by_hooks(item: Item) -> list[str]:
    """Of a `developer` message. Releases that do not mark a hook's leave only our own to be told."""
    marks = item.internal_chat_message_metadata_passthrough
    is_marked = isinstance(marks, dict) and marks.get("content_item_kinds") == ["hooks.additional_context"]
    return [text for text in texts_of(item.content) if text and (is_marked or OUR_FEEDBACK.match(text))]


def without_editor_context(text: str) -> str:
    return (text.partition(_REQUEST_HEADING)[2] or text).strip()


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def created_us(uuid: str | None) -> int | None:
    """Ids of threads and turns begin with the time at which they were made."""
    found = _UUID7.match(uuid or "")
    moment = int(found[1] + found[2], 16) * 1000 if found else 0
    return moment if 1.6e15 < moment < 7e15 else None
