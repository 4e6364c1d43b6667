"""Turns one Gemini CLI session file into archive entries."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from beast_ledger.models.reading.dialects.gemini import without_hook_context
from beast_ledger.pipelines.core.json_lines import Damage, MalformedRowError
from beast_ledger.pipelines.sources.agents.gemini import calls
from beast_ledger.pipelines.sources.agents.gemini.project import project_root
from beast_ledger.pipelines.sources.agents.gemini.records import (
    Counts,
    Record,
    as_record,
    parts_in,
    records_in,
    text_of,
)
from beast_ledger.pipelines.sources.agents.gemini.retries import retries_in
from beast_ledger.pipelines.sources.entry import microseconds
from beast_ledger.pipelines.sources.recorder import Recorder, Usage, derived_id, is_unique

_NOTICES = ("info", "warning", "error")
_SUMMARY = "<state_snapshot>"
_ATTACHED_FILES = "--- Content from referenced files ---"
_SHELL_MODE = re.compile(r"(?s)I ran the following shell command:\n```sh\n(.*?)\n```\n(.*)")
_OWN_NUDGE_US = 10_000_000  # The client's "Please continue." follows a reply faster than a person's.
_ROUND_TRIP_US = 1_000_000  # Calls sent together are recorded together.
_SEARCHED_CHARS = 2_000


def read(file: BinaryIO, out: Recorder) -> None:
    log = _Log(out)
    for offset, record in records_in(file):
        log.add(offset, record)
    reader = _Reader(log, out)
    for offset, message in log.messages.values():
        try:
            reader.read(message)
        except MalformedRowError as error:
            out.reject(offset, str(error))
            out.gap()


class _Log:
    """The last state of each message, in the order in which they first came.

    What the client later drops or shortens, to save context, did happen. So that is not followed.
    """

    def __init__(self, out: Recorder) -> None:
        self.header = Record()
        self.messages: dict[object, tuple[int, Record | Damage]] = {}
        self.resumed_at: set[object] = set()  # The first message of each later run of the client.
        self._out = out
        self._is_resuming = False
        self._has_response = False

    def add(self, offset: int, record: Record | Damage) -> None:
        if isinstance(record, Damage) or isinstance(record.rewind_to, str):
            self.messages[len(self.messages)] = offset, record
        elif record.id:
            if self._is_resuming and record.id not in self.messages:
                self.resumed_at.add(record.id)
                self._is_resuming = record.type != "user"
            self.messages[record.id] = offset, record
            self._has_response |= record.type == "gemini"
        elif record.session_id or record.project_hash or record.messages is not None:
            self.header = self.header if self.header.session_id else record
            for message in record.messages or []:
                self.add(offset, message if message.id else Damage("a message has no id"))
        elif isinstance(record.update, dict):
            self._is_resuming |= "sessionId" in record.update
            self._add_checkpoint(offset, record.update.get("messages"))
        elif record.patch is None:
            self._out.count("other", False)

    def _add_checkpoint(self, offset: int, messages: object) -> None:
        """A checkpoint restates history, at times under new ids. Only its summary is news."""
        is_news = not self._has_response
        for message in map(as_record, messages if isinstance(messages, list) else []):
            if isinstance(message, Damage) or not message.id or message.id in self.messages:
                continue
            if is_news or _SUMMARY in text_of(message.content)[:_SEARCHED_CHARS]:
                self.add(offset, message)

    def texts(self) -> Iterator[str]:
        """Where the project's folder may be named."""
        for _, message in self.messages.values():
            if isinstance(message, Record):
                yield text_of(message.content)[:_SEARCHED_CHARS]
                for call in message.tool_calls or []:
                    answers = (part.function_response for part in parts_in(call.result))
                    for fields in (call.args, *(answer.response for answer in answers if answer)):
                        values = (fields or {}).values()
                        yield from (value[:_SEARCHED_CHARS] for value in values if isinstance(value, str))


class _Reader:
    def __init__(self, log: _Log, out: Recorder) -> None:
        header, path = log.header, Path(out.path)
        first_id = next((key for key in log.messages if isinstance(key, str)), None)
        out.session_id = header.session_id or derived_id(first_id)
        out.set_clock(header.start_time)
        out.cwd = project_root(path, header.project_hash, log.texts())
        out.project = f"gemini-{(header.project_hash or 'unknown')[:12]}"
        if header.kind == "subagent":
            out.agent_id = out.session_id
            if path.parent.parent.name == "chats":
                out.session_id = path.parent.name
        self._out = out
        messages = [message for _, message in log.messages.values() if isinstance(message, Record)]
        self._retries = retries_in(messages, log.resumed_at, path, header)
        self._last_prompt = derived_id(out.session_id, header.start_time and header.start_time.isoformat())
        self._prompt_before: dict[str, str] = {}  # For each message, to which a rewind may return.

    def read(self, message: Record | Damage) -> None:
        if isinstance(message, Damage):
            raise MalformedRowError(message.reason)
        if not message.id:
            self._last_prompt = self._prompt_before.get(message.rewind_to, self._last_prompt)
            return
        if not message.type:
            raise MalformedRowError("a message has no type")
        out, before_us = self._out, self._out.written_us
        out.set_clock(message.timestamp)
        out.count(message.type, message.type in ("user", "gemini", *_NOTICES))
        self._prompt_before[message.id] = self._last_prompt
        entry_id = message.id if is_unique(message.id) else derived_id(out.session_id, message.id)
        text = text_of(message.display_content or message.content).strip()
        if message.type == "user":
            sent, added = without_hook_context(text_of(message.content).strip())
            if message.id in self._retries or (added and not sent):
                out.hook_context(entry_id, sent or added.pop())
            else:
                self._read_user(entry_id, without_hook_context(text)[0], out.written_us - before_us)
            self._add_hook_context(entry_id, added)
        elif message.type == "gemini":
            self._read_response(entry_id, text, message)
        elif message.type in _NOTICES:
            kind = "api_error" if text.startswith("[API Error") else "command_output"
            is_told = bool(out.entries) and out.entries[-1].label == "interruption"  # It may be said twice.
            is_interruption = text.startswith("Request cancelled") and not is_told
            out.event(entry_id, "interruption" if is_interruption else kind, text)

    def _add_hook_context(self, entry_id: str, added: list[str]) -> None:
        for number, text in enumerate(added):
            self._out.hook_context(f"{entry_id}#hook{number}", text)

    def _read_user(self, entry_id: str, text: str, waited_us: int) -> None:
        out = self._out
        text = text.partition(_ATTACHED_FILES)[0].strip()
        is_nudge = text == "Please continue." and waited_us < _OWN_NUDGE_US
        if not text or text.startswith("<session_context>"):
            return
        if _SUMMARY in text[:_SEARCHED_CHARS]:
            out.event(entry_id, "compaction")
            out.event(f"{entry_id}#summary", "compact_summary", text)
        elif is_nudge or text.startswith("System: "):
            out.event(entry_id, "injected", text)
        else:
            ran = _SHELL_MODE.match(text)
            is_command = text.startswith("/") and "/" not in text.split()[0][1:]
            kind = "shell" if ran else "command" if is_command else "human"
            out.prompt(entry_id, kind, ran[1] if ran else text, self._last_prompt)
            self._last_prompt = entry_id
            if ran:
                out.event(f"{entry_id}#output", "shell_output", ran[2])

    def _read_response(self, entry_id: str, text: str, message: Record) -> None:
        out = self._out
        if not (message.model or message.tokens or message.tool_calls) and text.startswith("Got it. Thanks"):
            out.event(entry_id, "injected", text)  # The client's answer to its own summary.
            return
        parts, usage = [out.reply(entry_id, text)], _usage(message.tokens or Counts())
        for number, call in enumerate(message.tool_calls or []):
            if number and microseconds(call.timestamp) - out.written_us > _ROUND_TRIP_US:
                # A response with no words or thoughts is filed under the one before.
                out.response(parts, message.model, None, usage)
                parts, usage = [], Usage()
            call_id = call.id if call.id and is_unique(call.id) else derived_id(entry_id, number)
            use = calls.use_of(call)
            parts.append(out.call(f"{entry_id}#{number}", call_id, call.name or "unknown", use))
            out.set_clock(call.timestamp)
            if result := calls.result_of(call, use):
                out.result(parts[-1], result)
                self._add_hook_context(parts[-1].entry_id, calls.hook_context_of(call))
        out.response(parts, message.model, None, usage)


def _usage(counts: Counts) -> Usage:
    cached = counts.cached or 0
    uncached = max(0, (counts.input or 0) - cached) + (counts.tool or 0)
    return Usage(uncached, (counts.output or 0) + (counts.thoughts or 0), cached)
