"""The archive's unit: one thing that one transcript file said, redacted and clipped."""

import msgspec


class Entry(msgspec.Struct, omit_defaults=True, gc=False):
    """Mirrors `internal.entries`, whose migration describes the columns."""

    entry_no: int
    source_id: int
    entry_id: str
    row_type: str
    kind: str
    session_id: str
    position: int
    occurred_us: int
    agent_id: str | None = None
    opener_id: str | None = None
    is_copy: bool = False
    prompt_id: str | None = None
    parent_id: str | None = None
    cwd: str | None = None
    project: str | None = None
    client_version: str | None = None
    entrypoint: str | None = None
    label: str | None = None
    detail: str | None = None
    text: str | None = None
    text_chars: int | None = None
    digest: str | None = None
    message_id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    tool_call_id: str | None = None
    is_error: bool | None = None
    task_id: str | None = None


class MalformedRowError(Exception):
    """A line is JSON, but lacks what its type needs. The message is the reason shown to the user."""
