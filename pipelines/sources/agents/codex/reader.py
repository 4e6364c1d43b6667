"""Turns the rows of one Codex rollout into archive entries.

Rows have no ids, and a copy of one has a new timestamp. So ids are derived from the turn and the content.
"""

import html
import os
from collections import Counter
from typing import BinaryIO

from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines, MalformedRowError
from beast_ledger.pipelines.sources.agents.codex import calls, outputs, rows
from beast_ledger.pipelines.sources.agents.codex.lineage import Lineage
from beast_ledger.pipelines.sources.agents.codex.processes import Processes
from beast_ledger.pipelines.sources.agents.codex.responses import Responses
from beast_ledger.pipelines.sources.agents.codex.rows import Item, Row
from beast_ledger.pipelines.sources.agents.codex.script_run import ScriptRun
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder, derived_id, is_unique

_UUID_CHARS = 36
_NOT_A_CALL = ("user_shell", "unified_exec_interaction")  # Sources of a command's end.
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
        self._exit_codes: dict[str, int | None] = {}  # Of each call made directly, once an event tells.
        self._processes = Processes(out)
        self._scripts: dict[str, ScriptRun] = {}  # Those running, by the id of their call or else their cell.
        self._last_script: ScriptRun | None = None
        self._is_itemised = False  # Whether this release records each command that a script runs.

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
        elif kind == "message" and item.role == "developer":
            for text in rows.added_by_hooks(item):
                out.hook_context(self._id("hook", text), text)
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
            if isinstance(meta.git, dict) and isinstance(meta.git.get("branch"), str):
                out.git_branch = meta.git["branch"]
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
        self._processes, self._scripts, self._last_script = Processes(self._out), {}, None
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
                event.item.turn_id, event.item.started_at_ms = event.turn_id, event.started_at_ms
                self._is_itemised |= event.item.type == "UserMessage"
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
                self._read_end(event)
            case "patch_apply_end" | "FileChange" if self._is_itemised or event.type == "FileChange":
                self._read_end(event)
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
        if "skill" in tagged:
            self._event("injected", tagged["skill"])
        for text in rows.hook_prompts(item):
            self._out.hook_context(self._id("hook", text), html.unescape(text))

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
        elif name == calls.SCRIPT_TOOL and item.input:
            script = ScriptRun(call, item.input, self._out, self.responses, self._processes)
            self._scripts[given] = self._last_script = script
        else:
            self._open_calls[given], self._exit_codes[given] = (call, use), None
            self._processes.note_typing(use)

    def _read_end(self, ended: Item) -> None:
        given = ended.call_id or ended.id or ""
        if given in self._exit_codes:
            self._exit_codes[given] = ended.exit_code
            return
        if not self._last_script or ended.source in _NOT_A_CALL or ended.status == "declined":
            return
        self._is_itemised = True
        began_us = rows.created_us(self._task_id) or 0
        is_from_earlier_turn = ended.started_at_ms and ended.started_at_ms * 1000 < began_us
        if is_from_earlier_turn or not self._task_id or self._processes.end(ended):
            return
        use, running = calls.use_at_end(ended, self._out.cwd), list(self._scripts.values())
        owners = [each for each in running if each.expects(use)] or running[-1:] or [self._last_script]
        owners[0].add_ended(use, ended)

    def _read_output(self, item: Item, lineage: Lineage) -> None:
        self.responses.has_ended = True
        output, given = outputs.output_of(item), item.call_id or ""
        opened, code = self._open_calls.pop(given, None), self._exit_codes.get(given)
        if output.ends_copied_history and lineage.is_in_copy:
            lineage.end_copy()
            self._out.original_us = None
            self._end_task()
        elif opened:
            call, use = opened
            if output == outputs.Output(output.text):  # A hook may have replaced the answer.
                output = output._replace(exit_code=code)
            self._processes.answer(call, use, output)
            if use.tool == "TaskOutput" and (cell := text_in(use.arguments, "task_id")) in self._scripts:
                call.acts_as = tools.REST_OF_OUTPUT
                self._hear_script(cell, output)
        elif given in self._scripts:
            # With no script's header, the answer is the client's, such as "aborted by user".
            is_clients = not "".join(rows.texts_of(item.output)).startswith("Script ")
            self._hear_script(given, outputs.Output("", error=output.text) if is_clients else output)

    def _hear_script(self, key: str, output: outputs.Output) -> None:
        script = self._scripts.pop(key)
        script.add_output(output, self._is_itemised)
        if output.running_id:
            self._scripts[output.running_id] = script
