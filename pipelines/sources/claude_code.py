"""Turns the rows of one Claude Code transcript into archive entries.

The reader knows only its own file. Which session owns a repeated row, and which turn a subagent file
belongs to, is settled later in `sql/tables/facts/owned_entries.sql`, so that arrival order cannot matter.
"""

from functools import lru_cache
from typing import Any

import msgspec

from beast_ledger.hooks.repositories import project_of
from beast_ledger.models.text.clipping import digest, keep_input, keep_note, keep_prose, keep_result
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.sources import claude_code_rows as rows
from beast_ledger.pipelines.sources.claude_code_rows import Row, blocks_of, text_of, without_context
from beast_ledger.pipelines.sources.entry import Entry, microseconds

_MOST_REMEMBERED = 2_000
_NO_USAGE = rows.Usage()
_NO_DETAILS = rows.ToolDetails()
_as_json = msgspec.json.Encoder(order="sorted").encode
_keep_name = lru_cache(maxsize=256)(keep_note)
_project_of = lru_cache(maxsize=4096)(project_of)
_TITLE_TYPES = ("ai-title", "custom-title", "summary")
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
    titles: dict[
        str, str
    ] = {}  # Type of row to the digest of its last title, which the client keeps repeating.


def _remember(memory: dict[str, Any], key: str, value: object) -> None:
    memory[key] = value
    if len(memory) > _MOST_REMEMBERED:
        del memory[next(iter(memory))]


class TranscriptReader:
    def __init__(self, source_id: int, state: ReaderState, first_entry_no: int) -> None:
        self.state = state
        self._source_id = source_id
        self._next_entry_no = first_entry_no
        self._entries: list[Entry] = []
        self._early_titles: dict[str, Row] = {}  # By the session or row that each names, until that comes.
        self._session_id: str | None = None

    def note_damage(self) -> None:
        self.state.is_after_damage = True

    def read(self, row: Row) -> list[Entry]:
        self._entries = []
        if row.type in ("user", "assistant"):
            self._read_message(row)
            self._session_id = row.session_id
            for name in (row.uuid, row.session_id) if self._early_titles else ():
                if early := self._early_titles.pop(name or "", None):
                    self._add_title(early, row.session_id)
        elif row.type in _TITLE_TYPES:
            self._read_title(row)
        elif (
            row.type in ("system", "attachment") and row.uuid and row.session_id and self._advance_clock(row)
        ):
            if row.type == "system":
                self._read_system(row)
            elif row.attachment:
                self._read_attachment(row, row.attachment)
        # Rows that we don't keep are links in the chain of parents too.
        self.state.last_row_id = row.uuid or self.state.last_row_id
        return self._entries

    def _advance_clock(self, row: Row) -> bool:
        self.state.occurred_us = microseconds(row.timestamp) or self.state.occurred_us
        return self.state.occurred_us > 0

    def _read_message(self, row: Row) -> None:
        if not row.uuid or not row.session_id:
            raise MalformedRowError(f"the {row.type} row has no uuid or no sessionId")
        if row.message is None or row.message.content is None:
            raise MalformedRowError(f"the {row.type} row has no message content")
        if not self._advance_clock(row):
            raise MalformedRowError(f"the {row.type} row has no valid timestamp")
        state = self.state
        turn_before = state.turn_id
        if row.type == "assistant":
            self._read_assistant(row, row.message)
        else:
            self._read_user(row, row.message.content)
        if state.is_after_damage:
            state.is_after_damage = False
            # Stray bytes between two rows lose nothing. A broken chain of parents means that a row is gone.
            if row.parent_uuid not in (None, state.last_row_id) and turn_before == state.turn_id:
                self._add(row, "event", "gap")

    def _add(self, row: Row, kind: str, label: str | None, text: str | None = None) -> Entry:
        assert row.uuid and row.type and row.session_id
        state = self.state
        # Timestamps can run backwards within a file. This keeps file order, and merges files by time.
        state.position = max(state.occurred_us, state.position + 1)
        entry = Entry(
            self._next_entry_no,
            self._source_id,
            f"{row.uuid}#{len(self._entries)}" if self._entries else row.uuid,
            row.type,
            kind,
            row.session_id,
            state.position,
            state.occurred_us,
            opener_id=state.turn_id,
            label=label,
            text=text or None,
        )
        self._next_entry_no += 1
        if row.is_sidechain:
            self._assign_subagent(row, row.uuid, entry)
        if row.message:
            is_opening = kind in ("prompt", "event") or state.turn_id is None
            if row.cwd and (is_opening or kind == "call"):
                entry.cwd = _keep_name(row.cwd)
            if kind in ("prompt", "call") and row.git_branch and isinstance(row.git_branch, str):
                entry.git_branch = _keep_name(row.git_branch)
            if is_opening:
                entry.project = _project_of(entry.cwd) if entry.cwd else None
                entry.client_version, entry.entrypoint = row.version, row.entrypoint
        self._entries.append(entry)
        return entry

    def _assign_subagent(self, row: Row, row_id: str, entry: Entry) -> None:
        state = self.state
        agent = entry.agent_id = row.agent_id or state.inline_agents.get(row.parent_uuid or "", row_id)
        if not row.agent_id:
            _remember(state.inline_agents, row_id, agent)
        if state.turn_id is None:  # A file of its own. Inline rows belong to the running turn.
            if entry.label == "brief" or agent not in state.briefs:
                _remember(state.briefs, agent, None if entry.text == "Warmup" else entry.entry_id)
            entry.opener_id = state.briefs[agent]
            entry.prompt_id = row.prompt_id

    def _read_user(self, row: Row, content: rows.Content) -> None:
        results = blocks_of(content, "tool_result")
        for block in results:
            self._read_result(row, block)
        text = text_of(content)
        text = text and without_context(text)
        if results and not text:
            return
        kind, label = rows.classify_user_text(row, text)
        if row.is_sidechain:
            is_brief = kind == "prompt" and not results
            self._add(row, "event", "brief" if is_brief else "injected", keep_note(text))
        elif kind == "event":
            keep = keep_prose if label == "shell_output" else keep_note
            self._add(row, kind, label, keep(text))
        elif results:  # Words typed while approving a call.
            self._add(row, "event", "queued_prompt" if label == "human" else "notification", keep_prose(text))
        else:
            self.state.turn_id = row.uuid
            entry = self._add(row, kind, label, keep_prose(text))
            entry.parent_id = row.parent_uuid
            entry.prompt_id = row.turn_prompt_id or row.prompt_id
            entry.is_copy = row.prompt_id not in (None, entry.prompt_id)

    def _read_result(self, row: Row, block: rows.Block) -> None:
        text = text_of(block.content)
        details = row.tool_use_result if isinstance(row.tool_use_result, rows.ToolDetails) else _NO_DETAILS
        outcome = tools.error_outcome(text) if block.is_error else "ok"
        if outcome == "failed" and row.tool_denial_kind:
            outcome = "refused"
        elif outcome == "ok" and details.interrupted:
            outcome = "cancelled"
        entry = self._add(row, "result", outcome)
        tool_kind = self.state.open_calls.pop(block.tool_use_id or "", "other")
        entry.text, entry.digest, entry.text_chars = keep_result(text, tool_kind)
        entry.tool_call_id, entry.is_error = block.tool_use_id, bool(block.is_error)
        entry.task_id = details.agent_id or details.background_task_id
        if block.is_error and tools.is_user_refusal(text):
            refusal = self._add(row, "event", "refusal", keep_prose(tools.refusal_words(text)))
            refusal.tool_call_id = block.tool_use_id

    def _read_assistant(self, row: Row, message: rows.Message) -> None:
        text = text_of(message.content)
        if row.is_api_error_message or message.model == "<synthetic>":
            self._add(row, "event", "api_error" if row.is_api_error_message else "injected", keep_note(text))
            return
        calls = blocks_of(message.content, "tool_use")
        if text or not calls:
            self._add(row, "reply", None, text and keep_prose(text.strip()))
        for call in calls:
            if not call.id:
                raise MalformedRowError("a tool call has no id")
            tool = call.name or "unknown"
            kept, input_digest = keep_input(call.input or {})
            entry = self._add(row, "call", tool, _as_json(kept).decode())
            entry.tool_call_id, entry.digest, entry.detail = call.id, input_digest, tools.kind_of(tool)
            _remember(self.state.open_calls, call.id, entry.detail)
        usage = message.usage or _NO_USAGE
        for entry in self._entries:
            entry.message_id = message.id or row.request_id or row.uuid
            entry.model, entry.stop_reason = message.model, message.stop_reason
            entry.input_tokens = usage.input_tokens or 0
            entry.output_tokens = usage.output_tokens or 0
            entry.cache_read_tokens = usage.cache_read_input_tokens or 0
            entry.cache_write_tokens = usage.cache_creation_input_tokens or 0
            entry.is_copy = row.request_session_id not in (None, row.session_id)

    def _read_title(self, row: Row) -> None:
        """A summary names only a row, which is often another session's. It counts where that row is here."""
        if row.session_id and self.state.occurred_us:
            self._add_title(row, row.session_id)
        elif row.leaf_uuid and row.leaf_uuid == self.state.last_row_id:
            self._add_title(row, self._session_id)
        elif name := row.session_id or row.leaf_uuid:
            _remember(self._early_titles, name, row)

    def _add_title(self, row: Row, session_id: str | None) -> None:
        """It has no id or time of its own, and must not move the rows after it."""
        state, kind = self.state, row.type or ""
        text = _keep_name(row.custom_title or row.ai_title or row.summary or "")
        mark = digest(f"{session_id}:{text}")
        if text and session_id and state.titles.get(kind) != mark:
            state.titles[kind] = mark
            entry_id = f"{kind}:{session_id}:{state.position}:{mark}"
            where = (session_id, state.position, state.occurred_us)
            entry = Entry(self._next_entry_no, self._source_id, entry_id, kind, "event", *where)
            entry.label, entry.detail, entry.text = "title", kind, text
            entry.opener_id = state.turn_id  # So that it is erased with the turn that it may describe.
            self._next_entry_no += 1
            self._entries.append(entry)

    def _read_system(self, row: Row) -> None:
        if label := _SYSTEM_EVENTS.get(row.subtype):
            entry = self._add(row, "event", label, keep_note(text_of(row.content)))
            entry.detail = row.compact_metadata.trigger if row.compact_metadata else None

    def _read_attachment(self, row: Row, attachment: rows.Attachment) -> None:
        kind = attachment.type or ""
        if kind == "queued_command":
            text = without_context(text_of(attachment.prompt))
            _, label = rows.classify_user_text(Row(origin=attachment.origin), text)
            is_typed = label == "human" and attachment.command_mode in (None, "prompt")
            self._add(row, "event", "queued_prompt" if is_typed else "notification", keep_prose(text))
        elif kind.startswith("hook_") or kind == "async_hook_response":
            keep = keep_prose if kind == "hook_additional_context" else keep_note
            entry = self._add(row, "event", "hook", keep(rows.hook_output(attachment)))
            entry.detail = f"{attachment.hook_event or ''}:{kind}"
            entry.tool_call_id = attachment.tool_use_id
