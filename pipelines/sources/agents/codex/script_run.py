"""Records one `exec` script as the calls that it made.

Newer releases write an item for each command and patch that ran. The script's text tells only of the
rest: calls that were turned down or left running, and other tools. In older releases it is all there is.
"""

from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.models.reading.results.runs import reported_runs
from beast_ledger.models.transcript import tools
from beast_ledger.models.transcript.excerpts import file_name
from beast_ledger.pipelines.sources.agents.codex import calls, outputs
from beast_ledger.pipelines.sources.agents.codex.calls import Written
from beast_ledger.pipelines.sources.agents.codex.outputs import Output
from beast_ledger.pipelines.sources.agents.codex.processes import Processes
from beast_ledger.pipelines.sources.agents.codex.responses import Responses
from beast_ledger.pipelines.sources.agents.codex.rows import Item
from beast_ledger.pipelines.sources.agents.codex.scripts import has_branches
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder, derived_id

_MOST_WRITTEN = 500  # Each item is looked for among them.


class ScriptRun:
    """`first` is the script's own entry. It becomes the first call, so every reading has that id."""

    def __init__(
        self, first: Entry, source: str, out: Recorder, responses: Responses, processes: Processes
    ) -> None:
        self._first, self._source = first, source
        self._out, self._responses, self._processes = out, responses, processes
        self._written = calls.written_in(source)[:_MOST_WRITTEN]  # Those not yet accounted for.
        self._count = 0
        self._printed = Output("")
        self._unanswered: list[tuple[Entry, Use]] = []
        self._lines_seen: set[str] = set()  # Refusals that a command merely printed.
        for each in self._written:
            processes.note_typing(each.use)

    def expects(self, use: Use) -> bool:
        return self._index_of(use) is not None

    def add_ended(self, use: Use, ended: Item) -> None:
        if (index := self._index_of(use)) is not None:
            written = self._take(index)
            use = written._replace(folder=use.folder) if written.tool == "Bash" else use
        output = outputs.output_at_end(ended)
        self._lines_seen.update(outputs.refusals_in(output.text))
        self._out.result(self._add(use), outputs.result_of(use, output))

    def add_output(self, output: Output, is_itemised: bool) -> None:
        """A script that outlasts its first wait prints in instalments."""
        self._printed = output._replace(
            text=self._printed.text + output.text, returned=self._printed.returned + output.returned
        )
        if not output.running_id:
            (self._end if is_itemised else self._end_unitemised)(self._printed)

    def _end(self, output: Output) -> None:
        failures = [line for line in outputs.refusals_in(output.text) if line not in self._lines_seen]
        for failure in failures + [output.error] * bool(output.error):
            use = self._take_culprit(failure)
            self._out.result(self._add(use), outputs.thrown(use, failure))
        if not output.error:
            self._add_left_running(output)
            self._take_others(len(self._written))
        if not self._count:
            is_computed = any(each.use.tool == tools.SCRIPT for each in self._written)
            use = Use(tools.SCRIPT if is_computed else calls.SCRIPT_TOOL, {"input": self._source})
            self._unanswered.append((self._add(use), use))
        for call, use in self._unanswered:
            self._processes.answer(call, use, Output(output.text))

    def _end_unitemised(self, output: Output) -> None:
        commands = [each for each in self._written if each.returns_output]
        is_legible = all(each.use.tool != tools.SCRIPT for each in self._written)
        if commands and is_legible and not output.error and len(commands) == len(output.returned):
            returned = iter(output.returned)
            for each in self._written:
                own = next(returned) if each.returns_output else Output("")
                self._processes.answer(self._add(each.use), each.use, own)
            return
        use = calls.script_use(self._source)
        call = self._add(use)
        code = next((each.exit_code for each in output.returned if each.exit_code), None)
        if failure := output.error or next(iter(outputs.refusals_in(output.text)), ""):
            self._out.result(call, outputs.thrown(use, failure, output.text))
        elif code is None and any(_hides_ending(each.use, output.text) for each in commands):
            self._out.result(call, Result("unknown", output.text))
        else:
            self._processes.answer(call, use, Output(output.text, code))

    def _add_left_running(self, output: Output) -> None:
        """A command with no item is still running, unless the script went round it."""
        known = self._processes.by_id
        running = [each for each in output.returned if each.running_id and each.running_id not in known]
        is_straight = not has_branches(self._source)
        for each in [each for each in self._written if each.use.tool == "Bash"]:
            if running or is_straight:
                call = self._add(self._take(self._written.index(each)))
                own = running.pop(0) if running else Output("", None, call.tool_call_id)
                self._processes.answer(call, each.use, own)

    def _take_culprit(self, failure: str) -> Use:
        """The call that a refusal or an error is about. The script's own errors are about none."""
        for index, each in enumerate(self._written):
            if _may_be_about(failure, each):
                return self._take(index)
        return Use(calls.SCRIPT_TOOL, {"input": self._source})

    def _index_of(self, use: Use) -> int | None:
        subject = _subject(use)
        return next((n for n, each in enumerate(self._written) if subject == _subject(each.use)), None)

    def _take(self, index: int) -> Use:
        return self._written.pop(self._take_others(index)).use

    def _take_others(self, end: int) -> int:
        """Record the calls before `end` that leave no item. Returns where `end` then lies."""
        before = self._written[:end]
        self._unanswered += [(self._add(each.use), each.use) for each in before if not each.leaves_item]
        self._written[:end] = kept = [each for each in before if each.leaves_item]
        return len(kept)

    def _add(self, use: Use) -> Entry:
        first, number = self._first, self._count
        self._count += 1
        if not number:
            self._out.describe(first, use)
            return first
        call_id = derived_id(first.entry_id, number)
        call = self._out.call(f"{first.entry_id}#{number}", call_id, calls.SCRIPT_TOOL, use)
        self._responses.add_beside(first, call)
        return call


def _subject(use: Use) -> tuple[str, object]:
    """What a call written in a script shares with its item, whose paths are absolute and sorted."""
    if tools.kind_of(use.tool) != "edit":
        return use.tool, use.command
    listed = use.arguments.get(tools.PARTS)
    parts = listed if isinstance(listed, list) else [use.arguments]
    return "edit", {file_name(text_in(part, "file_path")) for part in parts}


def _may_be_about(failure: str, written: Written) -> bool:
    if failure.startswith(("apply_patch", "patch rejected")):
        return written.name == "apply_patch" or tools.kind_of(written.use.tool) == "edit"
    if failure.startswith(outputs.OTHER_TOOL_REFUSALS):
        return not written.leaves_item
    return written.leaves_item and outputs.result_of(written.use, Output(failure)).outcome != "ok"


def _hides_ending(use: Use, printed: str) -> bool:
    """With no exit code on record, only a runner's own summary says how a check ended."""
    is_check = any(effect.kinds - {"run"} for effect in effects_of(use.command))
    return use.tool == "Bash" and (not reported_runs(printed, "") if is_check else not printed.strip())
