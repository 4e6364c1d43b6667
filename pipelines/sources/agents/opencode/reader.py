"""Turns the messages of one OpenCode session into archive entries.

A fork copies messages under new ids, but keeps their times. So ids are derived from time and content.
"""

import re

from beast_ledger.models.reading.dialects.standard_calls import text_in
from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.sources.agents.opencode import calls
from beast_ledger.pipelines.sources.agents.opencode.rows import (
    PART_TYPES,
    Cache,
    Counts,
    Message,
    Part,
    Session,
    moment,
)
from beast_ledger.pipelines.sources.recorder import Recorder, Usage, derived_id, is_unique

_STOP_REASONS = {"stop": "end_turn", "length": "max_tokens", None: "incomplete"}
_SHELL_MODE = "The following tool was executed by the user"
_UNTITLED = re.compile(r"(?:New|Child) session - \d{4}-")
_QUOTED = re.compile(r'(?s)"((?:[^"\\]|\\.)*+)"')


class Reader:
    def __init__(self, session: Session, root: Session, out: Recorder) -> None:
        out.session_id, out.agent_id = root.id, None if session.id == root.id else session.id
        out.cwd, out.version = session.directory or None, session.version or None
        out.entrypoint = "run" if root.is_headless else None
        self._session, self._out, self._is_headless = session, out, root.is_headless
        self._last_prompt = derived_id(session.id)
        self._ids: set[str] = set()
        self._busy_until = 0.0  # A prompt before this was typed while calls ran.
        self._is_shell_mode = False

    def read(self, message: Message, parts: list[Part]) -> None:
        out, created = self._out, message.time.created
        if not (message.role and created):
            raise MalformedRowError("a message has no role or no time")
        out.set_clock(moment(created))
        out.count(message.role, message.role in ("user", "assistant"))
        for part in parts:
            out.count(part.type or "other", part.type in PART_TYPES)
        first = len(out.entries)
        if message.role == "user":
            self._read_user(created, parts)
        elif message.role == "assistant":
            out.cwd = (message.path and message.path.cwd) or out.cwd
            self._read_assistant(self._id(out.opener_id or out.session_id, created), message, parts)
        for entry in out.entries[first:]:
            entry.is_copy = created < self._session.created and entry.kind == "prompt"

    def _id(self, *content: object) -> str:
        found = derived_id(self._out.agent_id, *content)
        while found in self._ids:
            found = derived_id(found)
        self._ids.add(found)
        return found

    def _read_user(self, created: float, parts: list[Part]) -> None:
        out, kinds = self._out, {part.type for part in parts}
        texts = [part for part in parts if part.type == "text" and part.text and not part.ignored]
        typed = [str(part.text) for part in texts if not part.synthetic]
        added = "\n".join(str(part.text) for part in texts if part.synthetic)
        command = next((part.command or "task" for part in parts if part.type == "subtask"), None)
        entry_id = self._id(created, typed[:1])
        self._is_shell_mode = not typed and added == _SHELL_MODE
        if "compaction" in kinds:
            out.event(entry_id, "compaction")
        elif typed and created < self._busy_until:
            out.event(entry_id, "queued_prompt", "\n".join(typed))
        elif typed:
            self._open_turn(entry_id, "human", _as_typed("\n".join(typed)))
        elif command:
            self._open_turn(entry_id, "command", f"/{command}")
        elif "file" in kinds:
            self._open_turn(entry_id, "human", "[file]")
        elif added and not self._is_shell_mode:
            out.event(entry_id, "injected", added)

    def _open_turn(self, entry_id: str, kind: str, text: str) -> None:
        out, session = self._out, self._session
        is_first = out.opener_id is None
        out.prompt(entry_id, kind, text, self._last_prompt)
        self._last_prompt = entry_id
        if is_first and not out.agent_id and not _UNTITLED.match(session.title):
            out.title(session.title)

    def _read_assistant(self, entry_id: str, message: Message, parts: list[Part]) -> None:
        out = self._out
        text = "\n\n".join(part.text for part in parts if part.type == "text" and part.text)
        tools = [part for part in parts if part.type == "tool" and part.state.status != "pending"]
        if self._is_shell_mode and tools:
            self._is_shell_mode = False
            self._open_turn(entry_id, "shell", text_in(tools[0].state.input or {}, "command"))
            out.event(f"{entry_id}#output", "shell_output", tools[0].state.output or "")
            return
        if message.mode == "compaction":
            out.event(entry_id, "compact_summary", text)
            return
        has_response = bool(text or tools or (message.finish and not message.error))
        if has_response:
            self._read_response(entry_id, message, text, tools)
        if error := message.error:
            out.set_clock(moment(message.time.completed))
            kind = "interruption" if error.name == "MessageAbortedError" else "api_error"
            out.event(entry_id + "#error" * has_response, kind, text_in(error.data or {}, "message"))
        self._busy_until = (message.time.completed or 0) if tools and not error else 0

    def _read_response(self, entry_id: str, message: Message, text: str, tools: list[Part]) -> None:
        out = self._out
        reply, made = out.reply(entry_id, text), []
        for number, part in enumerate(tools):
            call_id = (
                part.call_id if part.call_id and is_unique(part.call_id) else derived_id(entry_id, number)
            )
            use = calls.use_of(part)
            made.append(
                (out.call(f"{entry_id}#{number}", call_id, part.tool or "unknown", use), part.state, use)
            )
        stop_reason = _STOP_REASONS.get(message.finish)
        out.response([reply, *(call for call, *_ in made)], message.model_id, stop_reason, _usage(message))
        # A fork does not say how its original was run.
        may_be_headless = self._is_headless or (message.time.created or 0) < self._session.created
        for call, state, use in sorted(made, key=lambda each: each[1].time.end or 0):
            out.set_clock(moment(state.time.end))
            if result := calls.result_of(state, use, may_be_headless):
                out.result(call, result)


def _as_typed(text: str) -> str:
    """`opencode run` quotes an argument that has a space."""
    quoted = " " in text and _QUOTED.fullmatch(text)
    return quoted[1].replace('\\"', '"') if quoted else text


def _usage(message: Message) -> Usage:
    counts = message.tokens or Counts()
    cache = counts.cache or Cache()
    output = min((counts.output or 0) + (counts.reasoning or 0), 2**31 - 1)
    return Usage(counts.input or 0, output, cache.read or 0, cache.write or 0)
