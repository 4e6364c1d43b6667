"""Boils a call down to a step: the few strings that the health score and the spiral patterns compare.

A step depends on nothing but what a hook is given, and survives a trip through JSON unchanged.
"""

from __future__ import annotations

from beast_ledger.models.detectors.spirals.error_text import command_error, is_flagged, tool_error
from beast_ledger.models.detectors.spirals.roles import (
    ACT,
    INPUT,
    PROBE,
    RUN,
    START,
    USER,
    WAIT,
    WATCH,
    command_role,
    is_unfinished,
    tool_role,
)
from beast_ledger.models.text.clipping import digest
from beast_ledger.models.transcript.excerpts import ends, label, one_line, without_cd
from beast_ledger.models.transcript.tools import REST_OF_OUTPUT, error_outcome, is_user_refusal, refusal_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.error_text import Failure
    from beast_ledger.models.transcript.turn import Call

    Step = list[str]

ID = 0
PROMPT = 1  # Equal for the calls that answer one prompt.
BATCH = 2  # Equal for calls sent together.
ROLE = 3
TOOL = 4  # For a command, its program.
CALL = 5  # Equal for equal calls.
RESULT = 6  # Equal for equal results, and for two runs of one failure.
FILE = 7  # Equal for reads and edits of one file.
BASE = 8  # Equal for commands that differ only in how their output is cut; "" for other tools.
BEFORE = 9  # For an edit, the text replaced. For a read, its first line. For a command, see below.
AFTER = 10  # For an edit, the new text. For a read, its last line. For a command, a mark of its output.
LABEL = 11
ERROR = 12  # A line of the error; "" where the call did not fail.
GIST = 13  # Equal for failures that are about one thing, though their details differ; "" where unknown.

DENIED = "denied"  # The gist of a call that the permission settings or a hook turned down.
ONLY_PRINTED = "only printed"  # In `BEFORE`, for a command that printed an error but exited well.
_EDIT_FAILED = "edit failed"
_NO_OUTPUT = "(Bash completed with no output)"
_UNCHANGED_FILE = ("File unchanged since", "Wasted call")
_PLACEHOLDERS = ("[image]", "[document]")
_CUT_WORDS = ("redacted", "truncated", "trimmed", "omitted")
_TEAM_TOOLS = ("SendMessage", "ToolSearch", "Skill")
_SHORT_RESULT_CHARS = 40
_ACKNOWLEDGEMENT_CHARS = 20
_SCANNED_CHARS = 1_000
_TOOL_CHARS = 40
_OPENING_CHARS = 100
_LINES_PER_READ = 2_000


def was_interrupted(call: Call) -> bool:
    """Whether the user stopped the agent at this call. No hook is then told of its batch."""
    if call.outcome == "cancelled":
        return not call.result.startswith("<tool_use_error>")
    if call.outcome == "refused":
        return is_user_refusal(call.result) and not refusal_words(call.result)
    return call.outcome == "unknown"


def step_of(call: Call, prompt_id: str) -> Step | None:
    """Return the step, or None for a call that is none, such as one that never ran because a sibling failed.

    `prompt_id` is any text that changes with each new prompt. A subagent's calls all answer one.
    """
    result, kind = call.result, call.kind
    if result.startswith("<tool_use_error>") and error_outcome(result) == "cancelled":
        return None
    if call.tool == REST_OF_OUTPUT:  # No wait between two tries, but part of one.
        return None
    file = base = before = after = ""
    if kind == "shell":
        line = call.command
        command = without_cd(line[:_SCANNED_CHARS])
        name = one_line(command)
        tool, role, failure = _read_command(call, command)
        base = digest(line.partition(" 2>&1")[0].partition(" | ")[0])
        if role == RUN or (role == WAIT and _waits_then_runs(command)):
            after = digest(result[:_OPENING_CHARS])
        if failure and not _has_failed(call):
            before = ONLY_PRINTED
    else:
        name, tool, role = label(call), call.tool, tool_role(call)
        failure = tool_error(result) if _has_failed(call) else None
        if kind in ("read", "edit"):
            file = digest(call.path)
            before, after = _change(call) if kind == "edit" else _lines(call)
    outcome, error, gist = call.result_digest, "", ""
    if is_user_refusal(result):
        role = USER
    elif failure:
        outcome, error = digest(failure[0]), failure[1] or "an error"
        is_denied = error_outcome(result) == "refused"
        gist = DENIED if is_denied else _EDIT_FAILED if kind == "edit" else failure[2] and digest(failure[2])
        role = RUN if role in (ACT, INPUT) else role
    elif role == START or (kind == "read" and result.startswith(_UNCHANGED_FILE)):
        outcome = ""  # A new process id is no news, and nor is the client's note that a file is as before.
    elif _shows_nothing(call, role):
        outcome = digest(call.id)
        after = outcome if base and after else after
    return [
        call.id,
        prompt_id if call.agent_id is None else "",
        call.message_id,
        role,
        tool,
        call.input_digest + call.tool[-_TOOL_CHARS:],
        outcome,
        file,
        base,
        before,
        after,
        name,
        error,
        gist,
    ]


def _shows_nothing(call: Call, role: str) -> bool:
    """Whether a result would read the same whatever had happened, so that it is equal to no other."""
    result = call.result.strip()
    if call.kind == "plan" or call.tool in _TEAM_TOOLS:
        return True
    if len(result) <= _SHORT_RESULT_CHARS and any(map(result.lower().__contains__, _CUT_WORDS)):
        return True
    if call.kind in ("shell", "edit") or role == INPUT:  # Here the call says what happened.
        return False
    is_acknowledgement = call.kind == "mcp" and role == ACT and len(result) <= _ACKNOWLEDGEMENT_CHARS
    return not result or is_acknowledgement or any(map(result.__contains__, _PLACEHOLDERS))


def _has_failed(call: Call) -> bool:
    return call.outcome in ("failed", "refused") or is_flagged(call.result)


def _read_command(call: Call, command: str) -> tuple[str, str, Failure | None]:
    program, role = command_role(call.command)
    result = call.result
    has_failed = _has_failed(call)
    # An error in a file or a log that a command prints is not that command's.
    is_own_output = role in (RUN, PROBE, START) or (role == WAIT and _waits_then_runs(command))
    failure = command_error(ends(result), has_failed) if has_failed or is_own_output else None
    if failure and not has_failed and _has_passing_summary(call):
        failure = None
    if call.input.get("run_in_background"):
        role = WAIT if role == WAIT else START
    elif role == WAIT and not is_own_output:
        failure = None
    elif role in (PROBE, WATCH):
        has_answer = role == PROBE or (failure is not None and not failure[1].startswith("Exit code"))
        # The gist is that of a real error, whatever else the output says.
        is_going_on = is_unfinished(result) and not (failure and failure[2])
        role = RUN if has_answer and not is_going_on else WAIT
    if role == RUN and not failure and result.strip() in ("", _NO_OUTPUT):
        role = ACT
    return program, role, failure


def _has_passing_summary(call: Call) -> bool:
    """A test runner's own verdict outranks the errors that the code under test logs."""
    from beast_ledger.models.reading.results import runs_in

    runs = runs_in(call)
    is_tested = any(run.summaries and "test" in run.kinds for run in runs)
    return is_tested and all(run.result == "passed" for run in runs)


def _waits_then_runs(command: str) -> bool:
    """Whether a command sleeps and then tries something, as against looking at a log or at CI."""
    opening, _, rest = command.replace(";", "&&").partition("&&")
    return "sleep " in opening and command_role(rest)[1] in (RUN, PROBE) and bool(rest.strip())


def _change(call: Call) -> tuple[str, str]:
    if call.tool == "Edit":
        return digest(call.argument("old_string")), digest(call.argument("new_string"))
    return "", digest(call.argument("content")) if call.tool == "Write" else call.input_digest


def _lines(call: Call) -> tuple[str, str]:
    offset, limit = call.input.get("offset"), call.input.get("limit")
    first = offset if isinstance(offset, int) and 0 < offset < 10**9 else 1
    count = limit if isinstance(limit, int) and 0 < limit < 10**9 else _LINES_PER_READ
    return str(int(first)), str(first + count - 1)
