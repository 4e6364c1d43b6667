"""The archive's unit: one thing that one transcript file said, redacted and clipped."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec

# Raise this whenever any agent's reader would give a different entry: surviving sources are then read again.
READER_VERSION = 4

DAY_US = 86_400_000_000
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_PLAUSIBLE_YEARS = range(2000, 2200)

Name = Annotated[str, msgspec.Meta(max_length=256)] | None
Tokens = Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None


class Entry(msgspec.Struct, omit_defaults=True, gc=False):
    """Mirrors `internal.entries`, except that `text` also stands for its `input` and `result`."""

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
    client: str | None = None
    acts_as: str | None = None
    git_branch: str | None = None


def microseconds(moment: datetime | None) -> int:
    """Since 1970; 0 for a time that is absent or absurd."""
    if moment is None or moment.year not in _PLAUSIBLE_YEARS:
        return 0
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND
