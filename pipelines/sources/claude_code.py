"""Turns the rows of one Claude Code transcript into archive entries.

The reader knows only its own file. Which session owns a repeated row, and which turn a subagent file
belongs to, is settled later in `sql/tables/owned_entries.sql`, so that arrival order cannot matter.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec

from beast_ledger.models import tools
from beast_ledger.models.clipping import keep_input, keep_note, keep_prose, keep_result
from beast_ledger.pipelines.sources.claude_code_rows import (
    Row,
    ToolDetails,
    classify_user_text,
    text_of,
    without_context,
)
from beast_ledger.pipelines.sources.entry import Entry, MalformedRowError
from beast_ledger.pipelines.sources.repositories import project_of

# Raise this whenever the same line would give a different entry: surviving sources are then read again.
READER_VERSION = 1

_LONGEST_NAME = 256
_MOST_TOKENS = 2**31
_MOST_REMEMBERED = 2_000
_PLAUSIBLE_YEARS = range(2000, 2200)
_SYSTEM_EVENTS = {
    "compact_boundary": "compaction",
    "stop_hook_summary": "stop",
    "turn_duration": "stop",
    "local_command": "command_output",
    None: "hook",  # Clients 1.x report hooks in rows with no subtype.
}


class ReaderState(msgspec.Struct, omit_defaults=True):
    """What the reader must remember to resume in the middle of a file."""

    position: int = 0
    occurred_us: int = 0
    turn_id: str | None = None
    last_row_id: str | None = None
    is_after_damage: bool = False
    open_calls: dict[str, str] = {}  # Call id to kind of tool, until the result comes.
    inline_agents: dict[str, str] = {}  # Row id to subagent, for clients that name none.
    briefs: dict[str, str | None] = {}  # Subagent to the row that last gave it work.


def _name(value: object) -> str | None:
    return value[:_LONGEST_NAME] if isinstance(value, str) and value else None


def _tokens(value: object) -> int:
    return int(value) if isinstance(value, (int, float)) and 0 <= value < _MOST_TOKENS else 0


def _microseconds(timestamp: object) -> int | None:
    try:
        moment = datetime.fromisoformat(timestamp)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    if moment.year not in _PLAUSIBLE_YEARS:
        return None
    return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1e6)


def _remember(memory: dict[str, Any], key: str, value: object) -> None:
    memory[key] = value
    if len(memory) > _MOST_REMEMBERED:
        del memory[next(iter(memory))]


class TranscriptReader:
    def __init__(self, source_id: int, state: ReaderState) -> None:
        self.state = state
        self._source_id = source_id
        self._entries: list[Entry] = []
        self._cwd: tuple[object, str | None] = (None, None)

    def note_damage(self) -> None:
        self.state.is_after_damage = True

    def skip(self, row: Row) -> None:
        """Follow the chain of parents through a row that we don't keep."""
        if isinstance(row.uuid, str):
            self.state.last_row_id = _name(row.uuid)

    def read(self, row: Row) -> list[Entry]:
        """Return the entries of a row whose type is in `CONVERSATION_TYPES`."""
        self._entries = []
        if row.type in ("user", "assistant"):
            self._read_message(row)
        elif _name(row.uuid) and _name(row.session_id) and self._advance_clock(row):
            if row.type == "system":
                self._read_system(row)
            elif isinstance(row.attachment, dict):
                self._read_attachment(row, row.attachment)
        self.skip(row)
        return self._entries

    def _advance_clock(self, row: Row) -> bool:
        self.state.occurred_us = _microseconds(row.timestamp) or self.state.occurred_us
        return self.state.occurred_us > 0

    def _read_message(self, row: Row) -> None:
        if not _name(row.uuid) or not _name(row.session_id):
            raise MalformedRowError(f"the {row.type} row has no uuid or no sessionId")
        if not isinstance(row.message, dict) or not isinstance(row.message.get("content"), (str, list)):
            raise MalformedRowError(f"the {row.type} row has no message content")
        if not self._advance_clock(row):
            raise MalformedRowError(f"the {row.type} row has no valid timestamp")
        state = self.state
        # Stray bytes between two rows lose nothing. A broken chain of parents means that a row is gone.
        is_row_lost = state.is_after_damage and row.parent_uuid not in (None, state.last_row_id)
        state.is_after_damage = False
        turn_before = state.turn_id
        if row.type == "assistant":
            self._read_assistant(row, row.message)
        else:
            self._read_user(row, row.message["content"])
        if is_row_lost and turn_before == state.turn_id:
            self._add(row, "event", "gap")

    def _add(self, row: Row, kind: str, label: str | None, text: str | None = None) -> Entry:
        state = self.state
        # Timestamps can run backwards within a file. This keeps file order, and merges files by time.
        state.position = max(state.occurred_us, state.position + 1)
        row_id = row.uuid[:_LONGEST_NAME]
        entry = Entry(
            self._source_id,
            f"{row_id}#{len(self._entries)}" if self._entries else row_id,
            row.type,
            kind,
            row.session_id[:_LONGEST_NAME],
            state.position,
            state.occurred_us,
            opener_id=state.turn_id,
            label=label,
            text=text or None,
        )
        if row.is_sidechain:
            self._assign_subagent(row, entry)
        if row.type in ("user", "assistant"):
            if row.cwd != self._cwd[0]:
                self._cwd = row.cwd, keep_note(row.cwd) if isinstance(row.cwd, str) and row.cwd else None
            entry.cwd = self._cwd[1]
            if kind in ("prompt", "event") or state.turn_id is None:
                entry.project = project_of(entry.cwd) if entry.cwd else None
                entry.client_version, entry.entrypoint = _name(row.version), _name(row.entrypoint)
        self._entries.append(entry)
        return entry

    def _assign_subagent(self, row: Row, entry: Entry) -> None:
        state = self.state
        entry.agent_id = _name(row.agent_id)
        if entry.agent_id is None:
            entry.agent_id = state.inline_agents.get(_name(row.parent_uuid) or "") or _name(row.uuid)
            _remember(state.inline_agents, row.uuid[:_LONGEST_NAME], entry.agent_id)
        if state.turn_id is None:  # A file of its own. Inline rows belong to the running turn.
            agent = entry.agent_id or ""
            if entry.label == "brief" or agent not in state.briefs:
                _remember(state.briefs, agent, None if entry.text == "Warmup" else entry.entry_id)
            entry.opener_id = state.briefs[agent]
            entry.prompt_id = _name(row.prompt_id)

    def _read_user(self, row: Row, content: str | list[Any]) -> None:
        blocks = content if isinstance(content, list) else []
        results = [b for b in blocks if isinstance(b, dict) and b.get("type") == "tool_result"]
        text = without_context(text_of(content))
        for block in results:
            self._read_result(row, block)
        if results and not text:
            return
        kind, label = classify_user_text(row, text)
        if row.is_sidechain:
            is_brief = kind == "prompt" and not results
            self._add(row, "event", "brief" if is_brief else "injected", keep_note(text))
        elif kind == "event":
            keep = keep_prose if label == "shell_output" else keep_note
            self._add(row, kind, label, keep(text))
        elif results:  # Words typed while approving a call.
            self._add(row, "event", "queued_prompt" if label == "human" else "notification", keep_prose(text))
        else:
            self.state.turn_id = _name(row.uuid)
            entry = self._add(row, kind, label, keep_prose(text))
            entry.parent_id = _name(row.parent_uuid)
            entry.prompt_id = _name(row.turn_prompt_id) or _name(row.prompt_id)
            entry.is_copy = _name(row.prompt_id) not in (None, entry.prompt_id)

    def _read_result(self, row: Row, block: dict[str, Any]) -> None:
        call_id = _name(block.get("tool_use_id"))
        text = text_of(block.get("content"))
        is_error = block.get("is_error") is True
        details = row.tool_use_result if isinstance(row.tool_use_result, ToolDetails) else ToolDetails()
        outcome = tools.error_outcome(text) if is_error else "ok"
        if outcome == "failed" and row.tool_denial_kind:
            outcome = "refused"
        elif outcome == "ok" and details.interrupted is True:
            outcome = "cancelled"
        entry = self._add(row, "result", outcome)
        tool_kind = self.state.open_calls.pop(call_id or "", "other")
        entry.text, entry.digest, entry.text_chars = keep_result(text, tool_kind)
        entry.tool_call_id, entry.is_error = call_id, is_error
        entry.task_id = _name(details.agent_id) or _name(details.background_task_id)
        if is_error and tools.is_user_refusal(text):
            self._add(row, "event", "refusal", keep_prose(tools.refusal_words(text))).tool_call_id = call_id

    def _read_assistant(self, row: Row, message: dict[str, Any]) -> None:
        content = message["content"]
        text = text_of(content)
        if row.is_api_error_message or message.get("model") == "<synthetic>":
            self._add(row, "event", "api_error" if row.is_api_error_message else "injected", keep_note(text))
            return
        blocks = content if isinstance(content, list) else []
        calls = [b for b in blocks if isinstance(b, dict) and b.get("type") == "tool_use"]
        if not all(_name(call.get("id")) for call in calls):
            raise MalformedRowError("a tool call has no id")
        if text or not calls:
            self._add(row, "reply", None, keep_prose(text.strip()))
        for call in calls:
            self._read_call(row, call)
        usage = message.get("usage")
        usage = usage if isinstance(usage, dict) else {}
        for entry in self._entries:
            entry.message_id = _name(message.get("id")) or _name(row.request_id) or _name(row.uuid)
            entry.model, entry.stop_reason = _name(message.get("model")), _name(message.get("stop_reason"))
            entry.input_tokens = _tokens(usage.get("input_tokens"))
            entry.output_tokens = _tokens(usage.get("output_tokens"))
            entry.cache_read_tokens = _tokens(usage.get("cache_read_input_tokens"))
            entry.cache_write_tokens = _tokens(usage.get("cache_creation_input_tokens"))
            entry.is_copy = row.request_session_id not in (None, row.session_id)

    def _read_call(self, row: Row, call: dict[str, Any]) -> None:
        tool = _name(call.get("name")) or "unknown"
        arguments = call.get("input")
        kept, digest = keep_input(arguments if isinstance(arguments, dict) else {})
        entry = self._add(row, "call", tool, msgspec.json.encode(kept, order="sorted").decode())
        entry.tool_call_id, entry.digest = call["id"][:_LONGEST_NAME], digest
        entry.detail = tools.kind_of(tool)
        _remember(self.state.open_calls, call["id"][:_LONGEST_NAME], entry.detail)

    def _read_system(self, row: Row) -> None:
        label = _SYSTEM_EVENTS.get(_name(row.subtype))
        if label:
            trigger = row.compact_metadata.get("trigger") if isinstance(row.compact_metadata, dict) else None
            self._add(row, "event", label, keep_note(text_of(row.content))).detail = _name(trigger)

    def _read_attachment(self, row: Row, attachment: dict[str, Any]) -> None:
        kind = _name(attachment.get("type")) or ""
        if kind == "queued_command":
            text = without_context(text_of(attachment.get("prompt")))
            is_typed = attachment.get("commandMode") in (None, "prompt")
            is_typed = (
                is_typed and classify_user_text(Row(origin=attachment.get("origin")), text)[1] == "human"
            )
            self._add(row, "event", "queued_prompt" if is_typed else "notification", keep_prose(text))
        elif kind.startswith("hook_") or kind == "async_hook_response":
            blocking = attachment.get("blockingError")
            text = text_of(blocking.get("blockingError") if isinstance(blocking, dict) else blocking)
            text = text or text_of(attachment.get("content")) or text_of(attachment.get("stderr"))
            keep = keep_prose if kind == "hook_additional_context" else keep_note
            entry = self._add(row, "event", "hook", keep(text))
            entry.detail = f"{_name(attachment.get('hookEvent')) or ''}:{kind}"
            entry.tool_call_id = _name(attachment.get("toolUseID"))
