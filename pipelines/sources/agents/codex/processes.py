"""Follows commands that outlast their first wait. How one ends is the result of the call that started it."""

from dataclasses import dataclass, field

from beast_ledger.models.reading.dialects.codex import command_line
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, exited, text_in
from beast_ledger.pipelines.sources.agents.codex import outputs
from beast_ledger.pipelines.sources.agents.codex.rows import Item
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder

_STOPPED_BY_SIGNAL = (130, 137, 143)


@dataclass
class _Process:
    command: str
    result: Entry
    output: list[str]
    polls: list[Entry] = field(default_factory=list)
    ending: Result | None = None
    is_typed_into: bool = False  # That may be what ends it, so its exit code says nothing.


class Processes:
    """Those of one turn."""

    def __init__(self, out: Recorder) -> None:
        self._out = out
        self.by_id: dict[str, _Process] = {}

    def note_typing(self, use: Use) -> None:
        if use.arguments.get("chars") and (process := self._polled_by(use)):
            process.is_typed_into = True

    def answer(self, call: Entry, use: Use, output: outputs.Output) -> None:
        """Record a call's result, which may start a process, or end one."""
        result = self._out.result(call, outputs.result_of(use, output))
        if output.running_id and use.tool == "Bash":
            self.by_id[output.running_id] = _Process(use.command, result, [output.text])
        elif (process := self._polled_by(use)) and not process.is_typed_into:
            process.output.append(output.text)
            process.polls.append(call)
            if not process.ending and output.exit_code is not None:
                process.ending = exited(process.command, output.exit_code, "".join(process.output))
            if process.ending:
                self._out.revise(process.result, process.ending, process.polls)

    def end(self, ended: Item) -> bool:
        """Take the client's record of a command's end, and tell whether it was one of these."""
        command = command_line(ended.command)
        # A script need not print the id of a process that it starts.
        alike = (each for key, each in self.by_id.items() if each.command == command and not key.isdecimal())
        process = self.by_id.get(ended.process_id or "") or next((p for p in alike if not p.ending), None)
        if process is None:
            return False
        code = ended.exit_code
        if code is not None and code >= 0 and code not in _STOPPED_BY_SIGNAL and not process.is_typed_into:
            process.ending = exited(command, code, ended.aggregated_output or "")
            self._out.revise(process.result, process.ending, process.polls)
        return True

    def _polled_by(self, use: Use) -> _Process | None:
        if use.tool != "BashOutput":
            return None
        # A script may compute the id, most often of the process that it has just started.
        return self.by_id.get(text_in(use.arguments, "task_id") or next(reversed(self.by_id), ""))
