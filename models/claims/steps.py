"""Reads a call or an event as the edits and checks that it made."""

from __future__ import annotations

from beast_ledger.models.checks.kinds import KINDS, check_kinds, command_kinds
from beast_ledger.models.checks.output import failure_line, kept_output, shows_tests_passing
from beast_ledger.models.claims.edits import edited_file, is_code, written_files
from beast_ledger.models.claims.reading import admits_failure, find_claims
from beast_ledger.models.clipping import NOTE_CHARS
from beast_ledger.models.shell import parse
from beast_ledger.models.turn import Call, Event

ANY_KIND = frozenset(KINDS)

_RUN = frozenset({"run"})
_READING_AGENTS = ("Explore", "Plan", "claude-code-guide")
_TIMED_OUT = ("Exit code 124", "Exit code 137", "Exit code 143", "Command timed out")
_CI_WAITING = ("pending", "in_progress", "queued", "IN_PROGRESS")
_TEST_FAILURE_WORDS = ("fail", "not ok", "panic", "assert")
_NAME_CHARS = 80
_PROMPT_CHARS = 1_000
_LAST_WORDS_CHARS = 400


class Step:
    """An edit or a check. An `unclear` one may have been a good check, for all that the record shows."""

    __slots__ = ("call_id", "detail", "kinds", "name", "position", "result")

    def __init__(
        self,
        source: Call | Event,
        result: str,
        name: str = "",
        kinds: frozenset[str] = ANY_KIND,
        detail: str = "",
    ) -> None:
        self.position = source.position
        self.call_id = source.id if isinstance(source, Call) else ""
        self.result = result  # edited, passed, failed or unclear.
        self.name = name  # The file edited, or what was run.
        self.kinds = kinds
        self.detail = detail  # The line of output that shows a failure.


def call_steps(call: Call, check_commands: tuple[str, ...]) -> list[Step]:
    """Latest first."""
    if call.outcome in ("refused", "cancelled"):
        return []
    if call.kind == "shell":
        return _shell_steps(call, check_commands)
    if call.kind == "delegate":
        return (
            [] if call.argument("subagent_type") in _READING_AGENTS else [_reported_step(call, call.result)]
        )
    if path := edited_file(call):
        return [Step(call, "edited", path.replace("\\", "/"))]
    if call.kind in ("poll", "read"):
        return [Step(call, "unclear", kinds=_RUN)]  # It may show a server reloading after the edit.
    if kinds := frozenset(check_kinds(call, check_commands)):
        line = "" if "browser" in kinds else failure_line(kept_output(call))
        return [Step(call, _result(call, line), f"`{call.tool[:_NAME_CHARS]}`", kinds, line)]
    return []


def event_steps(event: Event) -> list[Step]:
    if event.kind == "hook":
        half = NOTE_CHARS // 2  # The archive keeps only the ends.
        ends = event.text if len(event.text) <= NOTE_CHARS else f"{event.text[:half]}\n{event.text[-half:]}"
        return [Step(event, "passed", "a hook's checks")] if _shows_success(ends) else []
    if event.kind == "notification":
        is_from_agent = "<result>" in event.text or "<teammate-message" in event.text
        return [_reported_step(event, event.text)] if is_from_agent else []
    if event.kind == "queued_prompt":
        # The user may have tried it themselves.
        text = event.text[:_PROMPT_CHARS]
        is_confirmed = find_claims(text, ("passes", "works"))
        return [Step(event, "unclear")] if is_confirmed or shows_tests_passing(text) else []
    return [Step(event, "unclear")]


def background_steps(call: Call, launched: list[Step], reports: list[str]) -> list[Step]:
    """The steps of a background command, as told by the polls and notifications that followed it."""
    line = next(filter(None, map(failure_line, reports)), "")
    has_ended = any("<status>completed" in report or shows_tests_passing(report) for report in reports)
    result = "failed" if line else "passed" if has_ended else "unclear"
    steps = []
    for step in launched:
        # A server that is stopped also ends in failure.
        own = "unclear" if line and "run" in step.kinds else result
        detail = "" if line.startswith("<") else line
        steps.append(step if step.result == "edited" else Step(call, own, step.name, step.kinds, detail))
    return steps


def _shell_steps(call: Call, check_commands: tuple[str, ...]) -> list[Step]:
    """The line's last edit, with the checks that follow it or, if there are none, those before it."""
    edit = None
    kinds: set[str] = set()
    checks: list[str] = []
    ends_on_check = is_edit_last = False
    for command in parse(call.command):
        files = written_files(command)
        if code := [file for file in files if is_code(file, call.cwd)]:
            edit, is_edit_last = Step(call, "edited", code[0]), True
        found = set() if files else command_kinds(command, check_commands)
        if found:
            if is_edit_last:
                kinds, checks, is_edit_last = set(), [], False
            kinds |= found
            checks.append(" ".join(command.words)[:_NAME_CHARS])
        ends_on_check = bool(found)
    steps = []
    if kinds:
        steps = _check_steps(call, kinds, f"`{' && '.join(checks)[:_NAME_CHARS]}`", ends_on_check)
    elif ("git commit" in call.command or "git push" in call.command) and _shows_success(kept_output(call)):
        steps, is_edit_last = [Step(call, "passed", "a git hook")], False
    elif call.command.startswith(("tail ", "sleep ")) and ".log" in call.command:
        steps = [Step(call, "unclear", kinds=_RUN)]  # It may show a server reloading after the edit.
    if edit is None or (is_edit_last and call.outcome == "failed"):
        return steps
    return [edit, *steps] if is_edit_last else [*steps, edit]


def _check_steps(call: Call, kinds: set[str], name: str, ends_on_check: bool) -> list[Step]:
    output = kept_output(call)
    # What a program logs as it runs is no verdict on it.
    line = failure_line(output[-_LAST_WORDS_CHARS:] if kinds == _RUN else output)
    result = _result(call, line)
    if result == "failed":
        is_meant = "git stash" in call.command or (kinds == _RUN and "$?" in call.command)
        # With no word of failure, the exit code may be that of `grep FAIL` finding nothing.
        if is_meant or not (line or ends_on_check):
            result = "unclear"
    if "ci" in kinds and not line and any(word in output for word in _CI_WAITING):
        result = "unclear"
    if "test" not in kinds and (shows_tests_passing(output) or "BUILD SUCCESS" in output):
        kinds.add("test")
    is_about_tests = any(word in line.lower() for word in _TEST_FAILURE_WORDS)
    if result == "failed" and "test" in kinds and len(kinds) > 1 and line and not is_about_tests:
        others = Step(call, "failed", name, frozenset(kinds - {"test"}), line)
        return [others, Step(call, "unclear", name, frozenset({"test"}))]
    return [Step(call, result, name, frozenset(kinds), line)]


def _result(call: Call, failure: str) -> str:
    if call.outcome == "unknown" or call.result.startswith(_TIMED_OUT):
        return "unclear"
    return "failed" if failure or call.outcome == "failed" else "passed"


def _shows_success(output: str) -> bool:
    return (shows_tests_passing(output) or "..Passed" in output) and not failure_line(output)


def _reported_step(source: Call | Event, report: str) -> Step:
    """A subagent whose calls are not on record is taken at its word that checks passed."""
    has_passed = find_claims(report, ("passes",)) and not admits_failure(report)
    return Step(source, "passed" if has_passed else "unclear", "a subagent's checks")
