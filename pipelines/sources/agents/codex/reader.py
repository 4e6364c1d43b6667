"""Turns the rows of one Codex rollout into archive entries.

Rows have no ids, and a copy of one has a new timestamp. So ids are derived from the turn and the content.
"""

import os
from collections import Counter
from typing import BinaryIO, NamedTuple

from beast_ledger.pipelines.sources.agents.codex import calls, outputs, rows
from beast_ledger.pipelines.sources.agents.codex.lineage import Lineage
from beast_ledger.pipelines.sources.agents.codex.responses import Responses
from beast_ledger.pipelines.sources.agents.codex.rows import Item, Row
from beast_ledger.pipelines.sources.entry import Entry, MalformedRowError
from beast_ledger.pipelines.sources.lines import Damage, JsonLines
from beast_ledger.pipelines.sources.recorder import Recorder, derived_id, is_unique
from beast_ledger.pipelines.sources.standard_calls import Result, Use, exited, text_in

_UUID_CHARS = 36
_ELSEWHERE = "This session continues history that is kept in another file."


def read(file: BinaryIO, out: Recorder) -> None:
    reader = _Reader(out)
    try:
        for offset, row in JsonLines(file, 0, Row, rows.RECORDS):
            try:
                if isinstance(row, Damage):
                    raise MalformedRowError(row.reason)
                reader.read(row)
            except MalformedRowError as error:
                out.reject(offset, str(error))
                out.gap()
    finally:  # A compressed file may break off.
        reader.responses.close(is_last=True)


class _Process(NamedTuple):
    command: str
    result: Entry
    output: list[str]
    polls: list[Entry]


class _Reader:
    def __init__(self, out: Recorder) -> None:
        self.responses = Responses()
        self._out = out
        self._lineage: Lineage | None = None
        self._task_id: str | None = None  # Codex's own id for the running turn, in releases that give one.
        self._has_prompt = False  # In the running task.
        self._is_review = False
        self._last_typed: str | None = None  # Until it is answered: it is written twice.
        self._prompts: list[str] = []  # Those not taken back.
        self._repeats: Counter[str] = Counter()
        self._open_calls: dict[str, tuple[Entry, Use]] = {}
        self._processes: dict[str, _Process] = {}
        self._last_ended: Item | None = None  # The latest command to end since a call was sent.

    def read(self, row: Row) -> None:
        item, out = row.payload or row, self._out
        out.set_clock(row.timestamp)
        kind = item.type if row.type == "response_item" else row.type or row.record_type
        kind = kind or ("session_meta" if row.id and not self._lineage else None)
        if not kind:
            raise MalformedRowError("the row has no type")
        out.count(kind, kind in rows.KNOWN_TYPES)
        lineage = self._follow_lineage(kind, item)
        if row.ordinal is not None and row.ordinal < (lineage.meta.subagent_history_start_ordinal or 0):
            return  # An abridged copy of the parent's history.
        if kind == "event_msg":
            self._read_event(item, lineage)
        elif kind == "turn_context":
            self._start_task(item.turn_id, lineage)
            out.cwd, self.responses.model = item.cwd or out.cwd, item.model or self.responses.model
        elif kind == "message" and item.role == "user":
            self._read_user(item, lineage)
        elif kind == "message" and item.role == "assistant":
            self._read_reply(item, lineage)
        elif kind in rows.CALLS:
            self._read_call(item, lineage)
        elif kind in rows.OUTPUTS:
            self._read_output(item, lineage)
        elif kind == "compacted":
            self._event("compaction")
            self._event("compact_summary", item.message or "")

    def _follow_lineage(self, kind: str, item: Item) -> Lineage:
        out, meta = self._out, item if kind == "session_meta" else Item()
        if self._lineage is None:
            name = os.path.basename(out.path).partition(".")[0]
            # With its first line lost, the file's name still ends in the id.
            named = name[-_UUID_CHARS:] if name.startswith("rollout-") else derived_id(out.written_us)
            self._lineage = Lineage(meta.id or named, meta)
            out.cwd, out.version = meta.cwd, meta.cli_version
        elif meta.id:
            self._lineage.add(meta.id, meta)
        if isinstance(meta.source, str):
            out.entrypoint = out.entrypoint or meta.source[:256]
        out.session_id, out.agent_id = self._lineage.session_id, self._lineage.agent_id
        return self._lineage

    def _id(self, *content: object) -> str:
        key = derived_id(self._out.opener_id or self._out.session_id, *content)
        self._repeats[key] += 1
        return derived_id(key, self._repeats[key])

    def _event(self, kind: str, text: str = "") -> None:
        self._out.event(self._id(kind, text), kind, text)

    def _start_task(self, task_id: str | None, lineage: Lineage) -> None:
        if task_id and task_id != self._task_id:
            self.responses.close()
            self._task_id, self._has_prompt, self._last_typed = task_id, False, None
            lineage.start_turn(task_id)
            self._out.agent_id = lineage.agent_id
            self._out.original_us = rows.created_us(task_id) if lineage.is_in_copy else None

    def _open_turn(self, kind: str, text: str, lineage: Lineage) -> None:
        self.responses.close()
        self._processes.clear()
        out, task_id = self._out, self._task_id
        after = self._prompts[-1] if self._prompts else lineage.root_id
        turn_id = derived_id(out.opener_id or after, text)
        if task_id and is_unique(task_id) and not self._repeats[task_id]:
            turn_id, self._repeats[task_id] = task_id, 1
        is_first = out.opener_id is None
        out.prompt(turn_id, kind, text, after)
        out.entries[-1].is_copy = is_first and lineage.is_fork
        if is_first and lineage.meta.history_base:
            self._event("compact_summary", _ELSEWHERE)
        self._prompts.append(turn_id)
        self._has_prompt, self._is_review = True, False

    def _read_event(self, event: Item, lineage: Lineage) -> None:
        match event.type:
            case "token_count" if event.info:
                self.responses.count(event.info)
            case "task_started" | "turn_started":
                self._start_task(event.turn_id, lineage)
            case "task_complete" | "turn_complete":
                if event.error:
                    self._event("api_error", text_in(calls.json_object(event.error), "message"))
                else:
                    self.responses.phase = "final_answer"
                self._end_task()
            case "turn_aborted":
                if event.reason in (None, "interrupted"):
                    self._event("interruption")
                self._end_task()
            case "error":
                self._event("api_error", event.message or "")
            case "item_completed" if event.item:  # Newer releases write the next three in this form.
                event.item.turn_id = event.turn_id
                self._read_event(event.item, lineage)
            case "user_message" | "UserMessage" if self._task_id and not (
                self._has_prompt or self._is_review
            ):
                # As a message, it looked like the client's context.
                typed = event.message or "\n".join(rows.texts_of(event.content))
                self._hear(rows.without_editor_context(typed), lineage)
            case "entered_review_mode" | "EnteredReviewMode":
                self._start_task(event.turn_id, lineage)
                self._open_turn("command", f"/review {event.user_facing_hint or ''}".strip(), lineage)
                self._is_review = True
            case "exec_command_end" | "CommandExecution":
                self._last_ended = event
            case "thread_rolled_back" if event.num_turns and event.num_turns > 0:
                del self._prompts[-event.num_turns :]

    def _end_task(self) -> None:
        self.responses.close()
        self._task_id, self._has_prompt, self._last_typed = None, False, None

    def _read_user(self, item: Item, lineage: Lineage) -> None:
        typed, tagged = rows.split_user_text(rows.texts_of(item.content))
        if typed:
            self._hear(typed, lineage)
        if report := tagged.get("subagent_notification"):
            agent = text_in(calls.json_object(report), "agent_id", "agent_path")
            self._event("notification", f"<task-id>{agent}</task-id>\n<result>{report}</result>")
        if ran := tagged.get("user_shell_command"):
            if not (self._task_id and self._has_prompt):
                self._open_turn("shell", rows.inside("command", ran), lineage)
            self._event("shell_output", rows.inside("result", ran))
        for tag, kind in (("skill", "injected"), ("hook_prompt", "hook")):
            if tag in tagged:
                self._event(kind, tagged[tag])

    def _hear(self, typed: str, lineage: Lineage) -> None:
        if typed == self._last_typed:
            return
        if self._task_id and self._has_prompt and not self._is_review:
            self._event("queued_prompt", typed)
        else:
            self._open_turn("human", typed, lineage)
        self._last_typed = typed

    def _begin_answer(self, lineage: Lineage) -> None:
        self._last_typed = None
        if self._task_id and not self._has_prompt:  # The client woke the agent by itself.
            self._open_turn("notification", "", lineage)

    def _read_reply(self, item: Item, lineage: Lineage) -> None:
        text = "\n".join(rows.texts_of(item.content))
        if self._is_review:  # The reviewer's calls are in a file of their own, so this is not scored.
            self._event("command_output", text)
        else:
            self._begin_answer(lineage)
            self.responses.add(self._out.reply(self._id("reply", text), text), item.phase)

    def _read_call(self, item: Item, lineage: Lineage) -> None:
        self._begin_answer(lineage)
        name, use = calls.tool_name(item), calls.use_of(item)
        given = item.call_id or item.id or ""
        call_id = given if is_unique(given) else self._id("call", given, name)
        call = self._out.call(call_id, call_id, name, use)
        self.responses.add(call)
        if item.type == "web_search_call":  # The server ran it, and its results are not recorded.
            self._out.result(call, Result("ok", ""))
        else:
            self._open_calls[given], self._last_ended = (call, use), None

    def _read_output(self, item: Item, lineage: Lineage) -> None:
        self.responses.has_ended = True
        output = outputs.output_of(item)
        opened = self._open_calls.pop(item.call_id or "", None)
        if output.ends_copied_history and lineage.is_in_copy:
            lineage.end_copy()
            self._out.original_us = None
            self._end_task()
        elif opened:
            call, use = opened
            output = outputs.with_exit_code(output, use, self._last_ended)
            result = self._out.result(call, outputs.result_of(use, output))
            if output.running_id and use.tool == "Bash":
                self._processes[output.running_id] = _Process(use.command, result, [output.text], [])
            else:
                self._follow_process(call, use, output)

    def _follow_process(self, call: Entry, poll: Use, output: outputs.Output) -> None:
        """A command that outlasts its first wait ends in a later poll. That end is the command's result."""
        process_id = text_in(poll.arguments, "task_id")
        process = self._processes.pop(process_id, None)
        if process is None or poll.arguments.get("chars"):  # What is typed into it may be what ends it.
            return
        process.output.append(output.text)
        process.polls.append(call)
        has_script_ended = poll.tool == "TaskOutput" and not output.running_id  # It gives no exit code.
        if output.exit_code is None and not has_script_ended:
            self._processes[process_id] = process
        else:
            ending = exited(process.command, output.exit_code or 0, "".join(process.output))
            self._out.revise(process.result, ending, process.polls)
