"""The changes and checks of a session. Calls are kept raw, and read from the latest back only as needed."""

from __future__ import annotations

from beast_ledger.models.reading.checking.calls import call_steps, event_steps
from beast_ledger.models.reading.checking.step import EDITED, GIT, HINT, TIDIED, TOLD, Step
from beast_ledger.models.transcript.excerpts import ends, file_name
from beast_ledger.models.transcript.tools import SCRIPT, parts_of
from beast_ledger.models.transcript.turn import Call, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.transcript.turn import Turn

_MOST_KEPT = 600
_MOST_NEARBY = 300  # How far back to look for what made a file.
_MOST_REPORTS = 30
_MOST_NAMES = 5_000
_CALL_KINDS = ("edit", "shell", "mcp", "poll", "delegate")
_EVENT_KINDS = ("hook", "notification", "gap", "queued_prompt")
_JOB_OUTPUT = ".output"  # How the file that holds a background job's output ends.
_LABEL_CHARS = 400


class Trail:
    def __init__(self, check_commands: tuple[str, ...] = ()) -> None:
        self._check_commands = tuple(check_commands)
        self._items: list[Call | Event] = []
        self._steps: dict[Call | Event, list[Step]] = {}
        self._retold: dict[tuple[Call | Event, ...], list[Step]] = {}  # By a job and its reports.
        self._folded: list[Step] = []  # What still matters of the items that were dropped, latest first.
        self._agent_ends: dict[str, int] = {}  # The last position of each subagent whose calls are on record.
        self._created: set[str] = set()
        self.has_calls = False
        self.keeps_all = False  # To fold is to read every call, which a hook has no time for.

    def add(self, turn: Turn) -> None:
        """Add the session's next turn, which may be still running."""
        if len(self._items) > 2 * _MOST_KEPT and not self.keeps_all:
            self._fold()
        items = self._items
        # With nothing before it, a summary stands for history that is not on record.
        kinds = _EVENT_KINDS if items else (*_EVENT_KINDS, "compact_summary")
        start = len(items)
        items.append(_opening(turn))
        items += [each for each in turn.events if each.kind in kinds and (each.text or each.kind == "gap")]
        for call in turn.calls:
            self.has_calls = True
            for part in parts_of(call):
                if part.kind in _CALL_KINDS or _may_see_result(part):
                    items.append(part)
                is_new = part.kind == "edit" and (
                    part.result.startswith("File created") or part.input.get("is_new")
                )
                if is_new and len(self._created) < _MOST_NAMES:
                    self._created.add(file_name(part.path))
            if call.agent_id:
                self._agent_ends[call.agent_id] = call.position
        items[start:] = sorted(items[start:], key=_position)
        if start and items[start - 1].position > items[start].position:  # A subagent outlived its turn.
            items.sort(key=_position)

    def before(self, position: int | None = None) -> Iterator[Step]:
        """The steps up to a position that count for the session's own tree, latest first."""
        since_edit: list[Step] = []
        gone: set[str] = set()
        for step in self._backwards(self._items, position):
            if step.result == TIDIED:
                gone.update(map(file_name, step.paths))
            elif step.result != EDITED:
                since_edit.append(step)
            elif not gone.issuperset(map(file_name, step.paths)):
                yield from _settled(since_edit, step)
                yield step
                since_edit = []
        yield from _settled(since_edit, None)

    def steps_of(self, call: Call) -> list[Step]:
        """In order, and by the call alone."""
        if call not in self._steps:
            self._steps[call] = call_steps(
                call, self._check_commands, lambda name: self._made(name, call), None
            )
        return self._steps[call]

    def _backwards(self, items: list[Call | Event], position: int | None) -> Iterator[Step]:
        limit = position if position is not None else 1 << 62
        undone = None
        reports: list[Call | Event] = []
        for index in range(len(items) - 1, -1, -1):
            item = items[index]
            if item.position > limit or (self._agent_ends and self._is_told_elsewhere(item, limit)):
                continue
            if isinstance(item, Event):
                if item not in self._steps:
                    self._steps[item] = event_steps(item)
                steps = self._steps[item]
            else:
                steps = self.steps_of(item)
                # An edit that is later undone is like a stash: what ran meanwhile ran on other code.
                if item is undone:
                    steps, undone = [Step(item, GIT, "stash")], None
                elif steps and item.tool == "Edit" and (undone := _undone_by(item, items, index)):
                    steps = [Step(item, GIT, "unstash")]
                if steps and item.kind == "shell" and (names := _job_names(item, steps)):
                    steps = self._as_told(item, names, reports[-_MOST_REPORTS:])
            if _label(item):
                reports.append(item)
            yield from reversed(steps)
        yield from (step for step in self._folded if step.position <= limit)

    def _as_told(self, job: Call, names: list[str], reports: list[Call | Event]) -> list[Step]:
        """The steps of a background or redirected check, by the polls, notices and looks after it."""
        own = [each for each in reversed(reports) if any(map(_label(each).__contains__, names))]
        if (key := (job, *own)) not in self._retold:
            output = "\n".join(map(_report, own))
            # A server that is stopped also ends in failure.
            is_server = any("run" in step.kinds for step in self._steps[job])
            has_ended = "<status>completed" in output and "<exit_code>1" not in output
            outcome = (
                "failed" if "<status>failed" in output and not is_server else "ok" if has_ended else "unknown"
            )
            self._retold[key] = call_steps(
                job, self._check_commands, self._created.__contains__, (outcome, output)
            )
            for step in (step for each in own for step in self._steps[each] if step.run is None):
                step.result = TOLD if step.result in (HINT, "unclear") else step.result
        return self._retold[key]

    def _made(self, name: str, call: Call) -> bool:
        """Whether the session made a file of this name, so that removing it is only tidying up."""
        if name in self._created:
            return True
        from bisect import bisect

        from beast_ledger.models.reading.commands import effects_of_call

        end = bisect(self._items, call.position, key=_position)
        calls = (each for each in self._items[max(0, end - _MOST_NEARBY) : end] if isinstance(each, Call))
        effects = (effect for each in calls if name in each.command for effect in effects_of_call(each))
        made = (path for each in effects for path in (each.writes if each.sources else each.outputs))
        return name in map(file_name, made)

    def _is_told_elsewhere(self, item: Call | Event, limit: int) -> bool:
        """A subagent's own calls outrank its report, and count only once it has finished."""
        if isinstance(item, Event):
            return item.text[:_LABEL_CHARS].partition("<task-id>")[2].partition("<")[0] in self._agent_ends
        if item.kind == "delegate" and item.task_id in self._agent_ends:
            return True
        return item.agent_id is not None and self._agent_ends.get(item.agent_id, 0) > limit

    def _fold(self) -> None:
        """Drop the oldest items. Of their steps, keep git's, and the latest of each sort."""
        old = self._items[:-_MOST_KEPT]
        kept: list[Step] = []
        seen: set[object] = set()
        has_edit = False
        for step in self._backwards(old, None):
            sort = (step.result, step.kinds, step.is_partial, step.run and step.run.effect.program)
            is_recent_git = step.result == GIT and not has_edit and len(kept) < _MOST_KEPT
            if is_recent_git or (sort not in seen and step.result != GIT):
                kept.append(step)
                seen.add(sort)
            has_edit |= step.result == EDITED
        self._folded = kept[: 2 * _MOST_KEPT]
        del self._items[:-_MOST_KEPT]
        self._steps = {item: self._steps[item] for item in self._items if item in self._steps}
        self._retold.clear()
        oldest = self._items[0].position
        self._agent_ends = {agent: end for agent, end in self._agent_ends.items() if end >= oldest}


def _position(item: Call | Event) -> int:
    return item.position


def _undone_by(edit: Call, items: list[Call | Event], index: int) -> Call | None:
    """The edit before this one, if this one is its exact reverse."""
    for other in reversed(items[max(0, index - _MOST_REPORTS) : index]):
        if isinstance(other, Call) and other.kind == "edit" and other.outcome == "ok":
            old, new = other.argument("old_string"), other.argument("new_string")
            is_reverse = (new, old) == (edit.argument("old_string"), edit.argument("new_string"))
            return other if is_reverse and old != new and other.path == edit.path else None
    return None


def _settled(latest_first: list[Step], edit: Step | None) -> list[Step]:
    """The steps since an edit, as they count for it."""
    steps = [step for step in latest_first if step.result != TOLD]
    if not any(step.result == GIT or "ci" in step.kinds or step.is_in_scratch for step in steps):
        return steps
    from beast_ledger.models.reading.checking.trees import on_our_tree

    return on_our_tree(steps[::-1], edit.name if edit else "")[::-1]


def _job_names(call: Call, steps: list[Step]) -> list[str]:
    """What names the output of a check whose result is not in its call: its job's id, or its log."""
    runs = [step.run for step in steps if step.run]
    logs = [file_name(path) for run in runs if run.result == "unclear" for path in run.effect.outputs]
    is_background = runs and (call.task_id or call.input.get("run_in_background") is True)
    return [*logs, call.task_id or call.id] if is_background else logs


def _may_see_result(call: Call) -> bool:
    if call.kind == "read":
        return call.path.endswith((_JOB_OUTPUT, ".log", ".out"))
    return call.tool in ("WebFetch", SCRIPT) or (
        call.tool == "LSP" and "iagnostic" in call.argument("operation")
    )


def _label(report: Call | Event) -> str:
    """The part of a report that names its job or its file."""
    if isinstance(report, Event):
        return report.text[:_LABEL_CHARS] if report.kind == "notification" else ""
    if report.kind == "shell":
        return (
            report.command
            if report.command.startswith(("cat ", "tail ", "head ", "grep ", "rg ", "sleep "))
            else ""
        )
    return (
        report.argument("task_id")
        or report.argument("bash_id")
        or (report.path if report.kind == "read" else "")
    )


def _report(report: Call | Event) -> str:
    if isinstance(report, Event):
        return ends(report.text)
    if report.kind == "read":
        lines = ends(report.result).replace("→", "\t").splitlines()
        return "\n".join(line.partition("\t")[2] for line in lines)
    return ends(report.result)


def _opening(turn: Turn) -> Call | Event:
    """The prompt as an event, or the user's own `!` command as a call with no id."""
    if turn.kind != "shell":
        kind = "notification" if turn.kind == "notification" else "queued_prompt"
        return Event(kind, turn.position, "", turn.prompt, None)
    typed: dict[str, object] = {
        "command": turn.prompt.replace("<bash-input>", "").replace("</bash-input>", "")
    }
    output = "\n".join(event.text for event in turn.events if event.kind == "shell_output")
    for tag in ("<bash-stdout>", "</bash-stdout>", "<bash-stderr>", "</bash-stderr>"):
        output = output.replace(tag, "\n")
    return Call(
        "", turn.position, "", None, "Bash", "shell", typed, "", "ok", output, "", len(output), None, ""
    )
