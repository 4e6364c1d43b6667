"""Turns the events of one Copilot CLI session into archive entries. Its subagents' are among them."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from beast_ledger.models.reading.dialects.standard_calls import Result, Use, exited, refused, text_in
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines, MalformedRowError
from beast_ledger.pipelines.sources.agents.copilot import calls, rows, workspace
from beast_ledger.pipelines.sources.agents.copilot.rows import Counts, Data, Event, fields_of, text_of
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder, Usage, derived_id, is_unique

_UUID_CHARS = 36


def read(file: BinaryIO, out: Recorder) -> None:
    reader = _Reader(out)
    for offset, event in JsonLines(file, 0, Event, rows.RECORDS):
        try:
            if isinstance(event, Damage):
                raise MalformedRowError(event.reason)
            reader.read(event)
        except MalformedRowError as error:
            out.reject(offset, str(error))
            reader.follow(None)
            out.gap()


@dataclass
class _Thread:
    opener_id: str | None = None
    model: str | None = None
    response: list[Entry] = field(default_factory=list)  # One may come as several messages.
    response_id: str | None = None
    held_for: str = ""  # Why a hook held its stop. That comes back as if the user had typed it.
    open_calls: dict[str | None, tuple[Entry, Use]] = field(default_factory=dict)


@dataclass
class _Shell:
    """A command that was left running."""

    command: str
    result: Entry
    output: list[str]
    polls: list[Entry] = field(default_factory=list)


class _Reader:
    def __init__(self, out: Recorder) -> None:
        self._out = out
        self._threads: defaultdict[str | None, _Thread] = defaultdict(_Thread)
        self._counts: dict[str | None, Counts] = {}  # By request.
        self._subagents: dict[str | None, str | None] = {}  # By the call that started each.
        self._shells: dict[str, _Shell] = {}  # Of this turn.

    def follow(self, agent_id: str | None) -> _Thread:
        out, thread = self._out, self._threads[agent_id]
        out.agent_id, out.opener_id = agent_id, thread.opener_id or self._threads[None].opener_id
        return thread

    def read(self, event: Event) -> None:
        out, data = self._out, event.data
        if not (event.type and event.id):
            raise MalformedRowError("the row has no type or no id")
        out.set_clock(event.timestamp)
        out.count(event.type, event.type.partition(".")[0] in rows.KNOWN_FAMILIES)
        out.session_id = out.session_id or data.session_id or self._named_id() or derived_id(event.id)
        thread = self.follow(event.agent_id or data.parent_tool_call_id)
        entry_id = event.id if is_unique(event.id) else derived_id(out.session_id, event.id)
        match event.type:
            case "session.start" | "session.resume":
                context = fields_of(data.context)
                out.cwd, out.git_branch = text_in(context, "cwd") or out.cwd, text_in(context, "branch")
                out.version, thread.model = data.copilot_version or out.version, data.selected_model
            case "session.context_changed" if not out.agent_id:
                out.cwd, out.git_branch = data.cwd or out.cwd, data.branch
            case "session.model_change":
                thread.model = data.new_model
            case "session.usage_record" if data.usage:
                self._counts[data.usage.api_call_id] = data.usage
            case "user.message":
                self._read_user(entry_id, data, thread)
            case "hook.end":
                if (said := fields_of(data.output)).get("decision") == "block":
                    thread.held_for = text_in(said, "reason")
            case "assistant.turn_start":
                thread.response_id = None
            case "assistant.message":
                self._read_response(entry_id, data, thread)
            case "session.task_complete" if text_of(data.summary):  # How it hands back in autopilot.
                out.response([out.reply(entry_id, data.summary)], thread.model, "end_turn", Usage())
            case "subagent.started":
                self._subagents[data.tool_call_id] = event.agent_id
            case "tool.user_requested":
                self._open_turn(entry_id, "shell", text_in(fields_of(data.arguments), "command"), thread)
            case "tool.execution_complete" if data.is_user_requested:
                out.event(entry_id, "shell_output", calls.output_of(data).text)
            case "tool.execution_complete" if data.tool_call_id in thread.open_calls:
                self._read_result(*thread.open_calls.pop(data.tool_call_id), data)
            case "permission.completed" if data.tool_call_id in thread.open_calls:
                if (answer := fields_of(data.result)).get("kind") == "denied-interactively-by-user":
                    out.result(
                        thread.open_calls.pop(data.tool_call_id)[0], refused(text_in(answer, "feedback"))
                    )
            case "system.notification":
                out.event(entry_id, "notification", text_of(data.content))
            case "session.compaction_complete" if data.success:
                out.event(entry_id, "compaction")
                out.event(f"{entry_id}#summary", "compact_summary", data.summary_content or "")
            case "session.error":
                out.event(entry_id, "api_error", text_of(data.message))
            case "abort":
                while thread.open_calls:
                    out.result(thread.open_calls.popitem()[1][0], Result("cancelled", "Interrupted by user"))
                out.event(entry_id, "interruption")

    def _named_id(self) -> str | None:
        """With its first line lost, the file or its folder is still named for the session."""
        path = Path(self._out.path)
        return next((name for name in (path.stem, path.parent.name) if len(name) == _UUID_CHARS), None)

    def _read_user(self, entry_id: str, data: Data, thread: _Thread) -> None:
        out, text = self._out, text_of(data.content)
        is_brief = out.agent_id and (data.source or "agent-").startswith("agent-")
        held_for, thread.held_for = thread.held_for, ""
        if held_for and held_for in text:
            out.hook_context(entry_id, text)
        elif not is_brief and (data.is_autopilot_continuation or data.source not in (None, "user")):
            out.event(entry_id, "injected", text)
        elif not is_brief and data.delivery == "steering":
            out.event(entry_id, "queued_prompt", text)
        else:
            self._open_turn(entry_id, "human", text, thread)

    def _open_turn(self, entry_id: str, kind: str, text: str, thread: _Thread) -> None:
        out = self._out
        out.prompt(entry_id, kind, text, thread.opener_id or out.session_id)
        if not out.agent_id:
            self._shells = {}
            if not thread.opener_id:
                out.title(*workspace.name_of(Path(out.path)))
        thread.opener_id, thread.response_id = entry_id, None

    def _read_response(self, entry_id: str, data: Data, thread: _Thread) -> None:
        out = self._out
        if not data.api_call_id or data.api_call_id != thread.response_id:
            thread.response, thread.response_id = [], data.api_call_id
        thread.response.append(out.reply(entry_id, text_of(data.content)))
        for number, request in enumerate(data.tool_requests or []):
            given, use = request.tool_call_id, calls.use_of(request)
            call_id = given if given and is_unique(given) else derived_id(entry_id, number)
            thread.response.append(out.call(f"{entry_id}#{number}", call_id, request.name or "unknown", use))
            thread.open_calls[given] = thread.response[-1], use
        counts = self._counts.get(data.api_call_id) or Counts(output_tokens=data.output_tokens)
        cached, written = counts.cache_read_tokens or 0, counts.cache_write_tokens or 0
        uncached = max(0, (counts.input_tokens or 0) - cached - written)
        thread.model = data.model or thread.model
        stop_reason = "incomplete" if data.phase == "commentary" else "end_turn"
        usage = Usage(uncached, counts.output_tokens or 0, cached, written)
        out.response(thread.response, thread.model, stop_reason, usage)

    def _read_result(self, call: Entry, use: Use, data: Data) -> None:
        result = calls.result_of(data, use)
        entry = self._out.result(
            call, result._replace(task_id=self._subagents.get(data.tool_call_id) or result.task_id)
        )
        if result.task_id and tools.kind_of(use.tool) == "shell":
            self._shells[result.task_id] = _Shell(use.command, entry, [result.text])
        elif use.tool == "BashOutput" and (
            shell := self._shells.get(key := text_in(use.arguments, "task_id"))
        ):
            output = calls.output_of(data)
            shell.output.append(output.text)
            shell.polls.append(call)
            if output.exit_code is not None:
                ending = exited(shell.command, output.exit_code, "\n".join(filter(None, shell.output)))
                self._out.revise(self._shells.pop(key).result, ending, shell.polls)
