"""Reads a call or an event as the edits and checks that it made."""

from __future__ import annotations

from beast_ledger.models.checks.hidden import ran_no_tests, run_verdict, shell_verdict
from beast_ledger.models.checks.kinds import KINDS, check_kinds, command_kinds
from beast_ledger.models.checks.output import failure_line, kept_output, shows_tests_passing
from beast_ledger.models.checks.programs import names
from beast_ledger.models.claims.coverage import picks_tests
from beast_ledger.models.claims.edits import edited_file, is_code, written_files
from beast_ledger.models.claims.reading import admits_failure, find_claims
from beast_ledger.models.clipping import NOTE_CHARS
from beast_ledger.models.shell import Command, parse
from beast_ledger.models.tools import SCRIPT
from beast_ledger.models.turn import Call, Event

ANY_KIND = frozenset(KINDS)

_RUN = frozenset({"run"})
_COMPILING_LINTERS = ("clippy", "flutter analyze", "dart analyze")
_HOOK_KINDS = frozenset({"lint", "types"})
_HOOK_RUNNERS = ("husky", "lefthook", "lint-staged", "staged files", "running pre-commit")
_READING_AGENTS = ("Explore", "Plan", "claude-code-guide")
_TIMED_OUT = ("Exit code 124", "Exit code 137", "Exit code 143", "Command timed out")
# The check was asked for by the wrong name, which says nothing about the code.
_NO_SUCH_CHECK = (
    "issing script",
    "No test files found",
    "No tests found",
    "no tests ran",
    "No rule to make",
    "could not be found",
)
_WATCHED_FILES = (".log", "nohup.out")
_CI_WAITING = ("pending", "in_progress", "queued", "IN_PROGRESS")
_TEST_FAILURE_WORDS = ("fail", "not ok", "panic", "assert")
_DESK_WORDS = names(
    """get list search find read create update add write edit replace insert save delete doc think memor
    resolve comment issue task message"""
)
_NAME_CHARS = 80
_PROMPT_CHARS = 1_000
_OPENING_CHARS = 300
_REPORT_CHARS = 1_000
_LAST_WORDS_CHARS = 400


class Step:
    """An edit or a check. An `unclear` one may have been a good check, for all that the record shows."""

    __slots__ = ("call_id", "detail", "is_partial", "kinds", "log", "name", "output", "position", "result")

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
        self.output = ""
        self.log = ""  # The file that holds the only sign of how it went.
        self.is_partial = False  # It ran only some chosen tests.


def call_steps(call: Call, check_commands: tuple[str, ...]) -> list[Step]:
    """Latest first."""
    if call.outcome in ("refused", "cancelled"):
        return []
    if call.kind == "shell":
        return _shell_steps(call, check_commands)
    if call.tool == SCRIPT:
        return [Step(call, "unclear")]
    if call.kind == "delegate":
        return (
            [] if call.argument("subagent_type") in _READING_AGENTS else [_reported_step(call, call.result)]
        )
    if path := edited_file(call):
        return [Step(call, "edited", path.replace("\\", "/"))]
    if call.kind in ("poll", "read", "web", "search"):
        # It may show a server reloading after the edit, the deployed page, or the editor's diagnostics.
        return [Step(call, "unclear", kinds=_RUN)]
    if kinds := frozenset(check_kinds(call, check_commands)):
        line = "" if "browser" in kinds else failure_line(kept_output(call))
        return [Step(call, _result(call, line), f"`{call.tool[:_NAME_CHARS]}`", kinds, line)]
    if call.kind == "mcp" and not any(map(call.tool.lower().__contains__, _DESK_WORDS)):
        return [Step(call, "unclear", kinds=_RUN)]  # A tool that we do not know may drive the program.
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
        is_confirmed = find_claims(text[:_OPENING_CHARS], ("passes", "works"))
        return [Step(event, "unclear")] if is_confirmed or shows_tests_passing(text) else []
    return [Step(event, "unclear")]


def background_steps(call: Call, launched: list[Step], told_by: list[Call | Event]) -> list[Step]:
    """The steps of a background or redirected command, as told by the polls and notices after it."""
    reports = [_report(each) for each in told_by]
    line = next(filter(None, map(failure_line, reports)), "")
    has_ended = any("<status>completed" in report or shows_tests_passing(report) for report in reports)
    has_ended = has_ended and not ran_no_tests("\n".join(reports))
    result = "failed" if line else "passed" if has_ended else "unclear"
    steps = []
    for step in launched:
        # A server that is stopped also ends in failure.
        own = "unclear" if line and "run" in step.kinds else result
        detail = "" if line.startswith("<") else line
        steps.append(step if step.result == "edited" else Step(call, own, step.name, step.kinds, detail))
    return steps


def _report(report: Call | Event) -> str:
    if isinstance(report, Event):
        return report.text[:_REPORT_CHARS]
    if report.kind == "read":
        lines = report.result[-_REPORT_CHARS:].replace("→", "\t").splitlines()
        return "\n".join(line.partition("\t")[2] for line in lines)
    return kept_output(report)


def _shell_steps(call: Call, check_commands: tuple[str, ...]) -> list[Step]:
    """The line's last edit, with the checks that follow it or, if there are none, those before it."""
    edit = None
    kinds: set[str] = set()
    checks: list[list[str]] = []
    is_edit_last = False
    commands, last_check = parse(call.command), 0
    for index, command in enumerate(commands):
        files = written_files(command)
        if code := [file for file in files if is_code(file, call.cwd)]:
            edit, is_edit_last = Step(call, "edited", code[0]), True
        found = set() if files else command_kinds(command, check_commands)
        if found:
            if is_edit_last:
                kinds, checks, is_edit_last = set(), [], False
            kinds |= found
            checks.append(command.words)
            last_check = index
    steps = []
    if kinds:
        name = " && ".join(map(" ".join, checks))[:_NAME_CHARS]
        steps = _check_steps(call, kinds, f"`{name}`", commands[last_check:])
        for step in steps:
            step.is_partial = "test" in step.kinds and all(map(picks_tests, checks))
    elif "git commit" in call.command or "git push" in call.command:
        steps = _git_hook_steps(call)
        is_edit_last = is_edit_last and not steps
    elif "gh pr " in call.command and "checks" in kept_output(call).lower():
        steps = [Step(call, "unclear", kinds=frozenset({"ci"}))]
    elif _inspects_result(call.command):
        steps = [Step(call, "unclear", kinds=_RUN)]
    if edit is None or (is_edit_last and call.outcome == "failed"):
        return steps
    return [edit, *steps] if is_edit_last else [*steps, edit]


def _git_hook_steps(call: Call) -> list[Step]:
    output = kept_output(call)
    if _shows_success(output):
        return [Step(call, "passed", "a git hook")]
    has_hook = any(map(output.lower().__contains__, _HOOK_RUNNERS))
    return [Step(call, "unclear", kinds=_HOOK_KINDS)] if has_hook else []


def _inspects_result(line: str) -> bool:
    """Whether a line reads a server's log or parses a data file, which may show that an edit worked."""
    if line.startswith(("jq ", "yq ")):
        return True
    return any(map(line.replace("console.log", "").__contains__, _WATCHED_FILES)) and "git " not in line


def _check_steps(call: Call, kinds: set[str], name: str, commands: tuple[Command, ...]) -> list[Step]:
    """`commands` runs from the line's last check to its end."""
    check, following = commands[0], commands[1:]
    output = kept_output(call)
    # What a program logs as it runs is no verdict on it.
    line = failure_line(output[-_LAST_WORDS_CHARS:] if kinds == _RUN else output)
    result = _result(call, line)
    if result == "passed":
        hidden, line = shell_verdict(call.command, check, following, output) if following else ("", "")
        if not hidden and not shows_tests_passing(output):
            hidden, line = run_verdict(call.command, output)
        result = hidden or result
    is_empty = result == "passed" and "test" in kinds and ran_no_tests(output)
    if (result == "failed" or is_empty) and any(map(output.__contains__, _NO_SUCH_CHECK)):
        # Another check on the same line may have run.
        return [Step(call, "unclear", name, frozenset(kinds))] if "&&" in name else []
    if is_empty:
        # Other packages may have run tests, in output that was cut.
        rest = [Step(call, "passed", name, frozenset(kinds - {"test"}))] if len(kinds) > 1 else []
        return [*rest, Step(call, "unclear", name, frozenset({"test"}))]
    if result == "failed":
        is_meant = "git stash" in call.command or (kinds == _RUN and _expects_failure(call.command))
        # With no word of failure, the exit code may be that of `grep FAIL` finding nothing.
        is_explained = line or (not following and not _is_only_advice(kinds, output))
        if is_meant or not is_explained:
            result = "unclear"
    if "ci" in kinds and not line and any(word in output for word in _CI_WAITING):
        result = "unclear"
    if "test" not in kinds and (shows_tests_passing(output) or "BUILD SUCCESS" in output):
        kinds.add("test")
    if "lint" in kinds and any(map(name.__contains__, _COMPILING_LINTERS)):
        kinds.add("types")
    is_about_tests = any(word in line.lower() for word in _TEST_FAILURE_WORDS)
    if result == "failed" and "test" in kinds and len(kinds) > 1 and line and not is_about_tests:
        others = Step(call, "failed", name, frozenset(kinds - {"test"}), line)
        return [others, Step(call, "unclear", name, frozenset({"test"}))]
    step = Step(call, result, name, frozenset(kinds), line)
    step.output = output
    if result == "unclear" and check.writes and "git stash" not in call.command:
        step.log = check.writes[0].rpartition("/")[2]
    return [step]


def _expects_failure(line: str) -> bool:
    return "$?" in line or "|| echo" in line


def _is_only_advice(kinds: set[str], output: str) -> bool:
    """Some linters exit with an error over mere hints."""
    lowered = output.lower()
    return kinds == {"lint"} and "error" not in lowered and ("info" in lowered or "warning" in lowered)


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
