"""The recent edits and checks of a session. They are kept raw, and read only when there is a claim."""

from __future__ import annotations

from operator import attrgetter

from beast_ledger.models.tools import SCRIPT, parts_of
from beast_ledger.models.turn import Call, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.models.claims.steps import Step
    from beast_ledger.models.turn import Turn

_MOST_KEPT = 600
_MOST_REPORTS = 30
_CALL_KINDS = ("edit", "shell", "mcp", "poll", "delegate")
_EVENT_KINDS = ("hook", "notification", "gap", "queued_prompt")
_JOB_OUTPUT = ".output"  # How the file that holds a background job's output ends.
_FILE_PRINTERS = ("cat ", "tail ", "head ", "grep ", "rg ")
_LABEL_CHARS = 400


class Trail:
    def __init__(self, check_commands: tuple[str, ...]) -> None:
        self._check_commands = check_commands
        self._items: list[Call | Event] = []
        self._steps: dict[Call | Event, list[Step]] = {}
        self._agent_ends: dict[str, int] = {}  # The last position of each subagent whose calls are on record.

    def add(self, turn: Turn) -> None:
        items = self._items
        # With nothing before it, a summary stands for history that is not on record.
        kinds = _EVENT_KINDS if items else (*_EVENT_KINDS, "compact_summary")
        items.append(_opening(turn))
        items += [
            event for event in turn.events if event.kind in kinds and (event.text or event.kind == "gap")
        ]
        for call in turn.calls:
            items += [part for part in parts_of(call) if part.kind in _CALL_KINDS or _may_see_result(part)]
            if call.agent_id:
                self._agent_ends[call.agent_id] = call.position
        items.sort(key=attrgetter("position"))
        if len(items) > 2 * _MOST_KEPT:
            oldest = items[-_MOST_KEPT].position
            items[:-_MOST_KEPT] = [Event("gap", oldest, "", "", None)]
            self._steps.clear()
            self._agent_ends = {agent: end for agent, end in self._agent_ends.items() if end >= oldest}

    def before(self, position: int) -> Iterator[Step]:
        """The steps before a position, latest first."""
        from beast_ledger.models.claims import steps  # A hook imports it only once there is a claim.

        reports: list[Call | Event] = []
        later: list[Call] = []
        is_stashed = False
        for item in reversed(self._items):
            if item.position > position or self._is_told_elsewhere(item, position):
                continue
            if item not in self._steps:
                self._steps[item] = (
                    steps.call_steps(item, self._check_commands)
                    if isinstance(item, Call)
                    else steps.event_steps(item)
                )
            if isinstance(item, Call) and _is_background(item):
                said = [each for each in reports if item.task_id and item.task_id in _label(each)]
                yield from steps.background_steps(item, self._steps[item], said)
                continue
            if item.kind in ("notification", "poll", "read") or _JOB_OUTPUT in getattr(item, "command", ""):
                reports = [*reports[-_MOST_REPORTS:], item]
            found = self._steps[item]
            if isinstance(item, Call):
                # Checks between a stash and its pop ran without the change, often to see them fail.
                stashes, pops = item.command.count("git stash"), item.command.count("git stash pop")
                if is_stashed and not stashes:
                    found = [step for step in found if step.result != "failed"]
                is_stashed = stashes == pops if stashes else is_stashed
                if log := next((step.log for step in found if step.log), ""):
                    looks = [each for each in later[-_MOST_REPORTS:] if _shows_file(each, log)]
                    found = steps.background_steps(item, found, [*looks])
                later.append(item)
            yield from found

    def _is_told_elsewhere(self, item: Call | Event, position: int) -> bool:
        """A subagent's own calls outrank its report, and count only once it has finished."""
        if isinstance(item, Event):
            return item.text[:_LABEL_CHARS].partition("<task-id>")[2].partition("<")[0] in self._agent_ends
        if item.kind == "delegate" and item.task_id in self._agent_ends:
            return True
        return item.agent_id is not None and self._agent_ends.get(item.agent_id, 0) > position


def _may_see_result(call: Call) -> bool:
    if call.kind == "read":
        return call.path.endswith((_JOB_OUTPUT, ".log"))
    return call.tool in ("WebFetch", SCRIPT) or (
        call.tool == "LSP" and "iagnostic" in call.argument("operation")
    )


def _shows_file(call: Call, name: str) -> bool:
    if call.kind == "read":
        return call.path.endswith(name)
    return call.command.startswith(_FILE_PRINTERS) and name in call.command


def _is_background(call: Call) -> bool:
    return call.kind == "shell" and (bool(call.task_id) or call.input.get("run_in_background") is True)


def _label(report: Call | Event) -> str:
    """The part of a report that names its background job."""
    if isinstance(report, Event):
        return report.text[:_LABEL_CHARS]
    return report.argument("task_id") or report.argument("bash_id") or report.path or report.command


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
