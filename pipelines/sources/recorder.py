"""Builds archive entries for the reader of another agent's file. All text is redacted and clipped here."""

import hashlib
import re
from collections import Counter
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import msgspec

from beast_ledger.hooks.repositories import project_of
from beast_ledger.models.reading.dialects.standard_calls import Result, Use
from beast_ledger.models.text.clipping import keep_input, keep_note, keep_prose, keep_result
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.sources.entry import DAY_US, Entry, microseconds

OUR_FEEDBACK = re.compile(r"BEAST [A-Z]{2}")  # How all that our hooks say begins, but for the Constitution.
_ROW_TYPES = {"prompt": "user", "result": "user", "reply": "assistant", "call": "assistant"}
_LONG_EVENTS = ("queued_prompt", "notification", "shell_output", "refusal", "hook")
_RANDOM_RUN = re.compile(r"[A-Za-z0-9]{12}")
_project_of = lru_cache(maxsize=4096)(project_of)


class Usage(NamedTuple):
    uncached: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


def derived_id(*parts: object) -> str:
    """An id for a row that has none, equal in every copy of the row."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def is_unique(given: str) -> bool:
    """Some providers number their calls, so `call_1` occurs in every session."""
    return "#" not in given and _RANDOM_RUN.search(given) is not None


def _fill(entry: Entry, result: Result, kind: str) -> None:
    entry.text, entry.digest, entry.text_chars = keep_result(result.text, kind)
    entry.label, entry.task_id = result.outcome, result.task_id
    entry.is_error = None if result.outcome == "unknown" else result.outcome != "ok"


class Recorder:
    """A reader sets the public fields as it learns them, and calls a method for each thing that happened.

    An id must be the same whenever and wherever its row is read: that is how history is counted once.
    """

    def __init__(self, client: str, path: str, source_id: int, first_entry_no: int) -> None:
        self.path = path
        self.session_id = ""
        self.agent_id: str | None = None  # Set while the rows are a subagent's.
        self.cwd: str | None = None
        self.project: str | None = None  # Only where there is no `cwd`.
        self.git_branch: str | None = None
        self.version: str | None = None
        self.entrypoint: str | None = None
        self.opener_id: str | None = None
        self.written_us = 0
        self.original_us: int | None = None  # When a copied row first happened, if that is known.
        self.entries: list[Entry] = []
        self.rejected: dict[int, str] = {}
        self.row_types: Counter[tuple[str, bool, int]] = Counter()
        self.client, self.source_id, self.first_entry_no = client, source_id, first_entry_no
        self._position = 0
        self._gap_in: str | None = None

    def set_clock(self, moment: datetime | None) -> None:
        self.written_us = microseconds(moment) or self.written_us

    def count(self, row_type: str, is_known: bool) -> None:
        self.row_types[f"{self.client}:{row_type}", is_known, self.written_us // DAY_US] += 1

    def reject(self, offset: int, reason: str) -> None:
        self.rejected.setdefault(offset, reason)

    def gap(self) -> None:
        """The running turn may have lost a row."""
        if self.opener_id and self.opener_id != self._gap_in:
            self._gap_in = self.opener_id
            self.event(f"{self.opener_id}#gap", "gap")  # With `#`, it goes when the file is read whole.

    def prompt(self, entry_id: str, kind: str, text: str, after: str | None = None) -> None:
        """Open a turn, or a subagent's piece of work. Two prompts `after` one thing are a rewind."""
        if self.agent_id:
            entry = self._add(entry_id, "event", "brief", keep_note(text))
        else:
            entry = self._add(entry_id, "prompt", kind, keep_prose(text))
            entry.parent_id = after
        entry.opener_id = self.opener_id = entry_id

    def event(self, entry_id: str, kind: str, text: str = "") -> Entry:
        return self._add(entry_id, "event", kind, (keep_prose if kind in _LONG_EVENTS else keep_note)(text))

    def hook_context(self, entry_id: str, text: str) -> None:
        """A hook added this to the model's context. These agents do not record on which event."""
        self.event(entry_id, "hook", text).detail = ":hook_additional_context"

    def title(self, text: str, is_the_users: bool = False) -> None:
        """Call it in the first turn, so that it is erased with the prompt that it describes."""
        if text:
            entry = self.event(derived_id("title", self.session_id), "title", text)
            entry.detail = "custom-title" if is_the_users else "ai-title"

    def reply(self, entry_id: str, text: str) -> Entry:
        return self._add(entry_id, "reply", None, keep_prose(text.strip()))

    def call(self, entry_id: str, call_id: str, tool: str, use: Use) -> Entry:
        entry = self._add(entry_id, "call", tool, "")
        entry.tool_call_id = call_id
        self.describe(entry, use)
        return entry

    def describe(self, call: Entry, use: Use) -> None:
        """Say what a call did. A later row may tell that better than the call's own."""
        kept, call.digest = keep_input(use.arguments)
        call.text = msgspec.json.encode(kept, order="sorted").decode()
        call.acts_as, call.detail = use.tool, tools.kind_of(use.tool)
        folder = use.folder_from(self.cwd) if use.folder else self.cwd
        call.cwd = keep_note(folder) if folder else None

    def result(self, call: Entry, result: Result) -> Entry:
        entry = self._add(f"{call.entry_id}#result", "result", result.outcome, "")
        entry.tool_call_id = call.tool_call_id
        _fill(entry, result, call.detail or "other")
        if result.outcome == "refused" and tools.is_user_refusal(result.text):
            words = tools.refusal_words(result.text)
            self.event(f"{call.entry_id}#refusal", "refusal", words).tool_call_id = call.tool_call_id
        return entry

    @staticmethod
    def revise(entry: Entry, result: Result, polls: list[Entry]) -> None:
        """Give a command that was left running its final result, which these calls fetched."""
        for poll in polls:
            poll.acts_as = tools.REST_OF_OUTPUT
        _fill(entry, result, "shell")
        entry.stop_reason = "exited"  # So that this outranks a copy made while it ran.

    @staticmethod
    def response(parts: list[Entry], model: str | None, stop_reason: str | None, usage: Usage) -> None:
        """Mark replies and calls as one response of the model's."""
        has_calls = any(part.kind == "call" for part in parts)
        for part in parts:
            part.message_id, part.model = parts[0].entry_id, model
            part.stop_reason = "tool_use" if has_calls else stop_reason
            part.input_tokens, part.output_tokens, part.cache_read_tokens, part.cache_write_tokens = usage

    def _add(self, entry_id: str, kind: str, label: str | None, text: str) -> Entry:
        if not self.written_us:
            raise MalformedRowError("the row has no valid timestamp")
        self._position = max(self.written_us, self._position + 1)
        entry = Entry(
            self.first_entry_no + len(self.entries),
            self.source_id,
            entry_id,
            _ROW_TYPES.get(kind, "system"),
            kind,
            self.session_id,
            self._position,
            self.original_us or self.written_us,
            self.agent_id,
            self.opener_id,
            client=self.client,
            label=label,
            text=text or None,
        )
        is_opening = kind in ("prompt", "event") or self.opener_id is None
        if self.cwd and is_opening:
            entry.cwd = keep_note(self.cwd)
        if self.git_branch and kind in ("prompt", "call"):
            entry.git_branch = keep_note(self.git_branch)
        if is_opening:
            entry.project = _project_of(entry.cwd) if entry.cwd else self.project
            entry.client_version, entry.entrypoint = self.version, self.entrypoint
        self.entries.append(entry)
        return entry
