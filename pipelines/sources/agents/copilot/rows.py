"""The events of a Copilot CLI session. Each type uses a few fields of `Data`."""

import re
from datetime import datetime
from typing import Any

import msgspec

from beast_ledger.pipelines.core.json_lines import Records
from beast_ledger.pipelines.sources.entry import Name, Tokens

RECORDS = Records(re.compile(r'\{\s?"type"\s?:\s?"[\w.]+"\s?,\s?"data"'), ("id", "timestamp", "type"))
# It has some eighty types, most of them about its own workings.
KNOWN_FAMILIES = (
    "session",
    "assistant",
    "user",
    "tool",
    "system",
    "subagent",
    "permission",
    "model",
    "hook",
    "skill",
    "abort",
)


class Request(msgspec.Struct, rename="camel", gc=False):
    tool_call_id: Name = None
    name: Name = None
    arguments: Any = None  # Text, for a patch.
    mcp_server_name: Name = None
    mcp_tool_name: Name = None


class Counts(msgspec.Struct, rename="camel", gc=False):
    api_call_id: str | None = None
    input_tokens: Tokens = None  # Cached ones included.
    output_tokens: Tokens = None
    cache_read_tokens: Tokens = None
    cache_write_tokens: Tokens = None


class Data(msgspec.Struct, rename="camel", gc=False):
    session_id: Name = None
    copilot_version: Name = None
    selected_model: Name = None
    new_model: Name = None
    model: Name = None
    source: str | None = None
    delivery: Name = None
    is_autopilot_continuation: bool | None = None
    api_call_id: str | None = None
    output_tokens: Tokens = None
    phase: Name = None
    tool_requests: list[Request] | None = None
    tool_call_id: Name = None
    parent_tool_call_id: Name = None
    is_user_requested: bool | None = None
    success: bool | None = None
    usage: Counts | None = None
    cwd: str | None = None
    branch: str | None = None
    summary_content: str | None = None
    # Their shapes differ from one type to another.
    content: Any = None
    message: Any = None
    summary: Any = None
    context: Any = None
    arguments: Any = None
    result: Any = None
    output: Any = None
    error: Any = None
    shell_execution: Any = None


class Event(msgspec.Struct, rename="camel", gc=False):
    type: Name = None
    id: Name = None
    timestamp: datetime | None = None
    agent_id: Name = None
    data: Data = msgspec.field(default_factory=Data)


def fields_of(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def text_of(value: object) -> str:
    return value if isinstance(value, str) else ""
