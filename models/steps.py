"""Boils a call down to a step: the few strings that the health score and the spiral patterns compare.

A step depends on nothing but what a hook is given, and survives a trip through JSON unchanged.
"""

from __future__ import annotations

from beast_ledger.models.clipping import digest
from beast_ledger.models.error_text import command_error, is_flagged, tool_error
from beast_ledger.models.excerpts import ends, file_name, label, without_cd, word_set
from beast_ledger.models.tools import error_outcome, is_user_refusal, refusal_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.turn import Call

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
BEFORE = 9  # For an edit, the text replaced. For a read, its first line.
AFTER = 10  # For an edit, the new text. For a read, its last line. For a command, how its output opens.
LABEL = 11
ERROR = 12  # A line of the error; "" where the call did not fail.

LOOK = "look"  # Changes nothing.
EDIT = "edit"
RUN = "run"
ACT = "act"  # Its effect does not show in its result, as with a click, so a repeat proves nothing.
WAIT = "wait"  # Waits, or polls something that changes by itself.
USER = "user"  # The user had a say.

_KIND_ROLES = {"read": LOOK, "search": LOOK, "web": LOOK, "edit": EDIT, "poll": WAIT, "ask": USER}
_LOOKERS = word_set(
    "cat head tail sed awk nl grep egrep rg ag ls tree find fd wc jq stat file which pwd diff"
)
_GIT_LOOKS = word_set("status log diff show blame grep branch ls-files ls-tree rev-parse")
_WATCHERS = word_set(
    """ps pgrep lsof top ss netstat date nvidia-smi squeue journalctl systemctl curl wget ping nc dig gh glab
    docker docker-compose podman kubectl helm aws gcloud az fly flyctl vercel adb xcrun tmux"""
)
_WAITS = ("sleep ", "Start-Sleep", "timeout /t", "gh pr checks", "gh run ", " --watch", "wait-on ", " wait ")
_PROBES = ("/health", "/ready", "status", "poll", "/ping", "isready")
_POLLS = _WAITS + _PROBES
_LIVE_FILES = (".log", ".output", ".out")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_TOOL_WAITS = ("wait", "status", "poll", "logs", "output", "sleep")
_TOOL_LOOKS = ("search", "query", "fetch", "find", "get_", "list_", "read_")
_SCREEN_TOOLS = ("browser", "chrome", "playwright", "puppeteer", "page", "screen", "simulator", "mobile")
_NO_OUTPUT = "(Bash completed with no output)"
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
    """Return the step, or None for a call that never ran because a sibling failed.

    `prompt_id` is any text that changes with each new prompt. A subagent's calls all answer one.
    """
    result, kind = call.result, call.kind
    if result.startswith("<tool_use_error>") and error_outcome(result) == "cancelled":
        return None
    tool, file, base, before, after = call.tool, "", "", "", ""
    error = None
    if kind == "shell":
        line = call.command
        command = without_cd(line[:_SCANNED_CHARS])
        tool, role = _program_and_role(command)
        if role == RUN or is_flagged(result):
            error = command_error(ends(result))
        if role == WAIT and error and tool in _WATCHERS and not _is_poll(command):
            role = WAIT if error[1].startswith("Exit code") else RUN
        elif call.input.get("run_in_background") or (role == RUN and result.strip() in ("", _NO_OUTPUT)):
            role = ACT
        base = digest(line.partition(" 2>&1")[0].partition(" | ")[0])
        if role == RUN and len(result) >= _OPENING_CHARS:
            after = digest(result[:_OPENING_CHARS])
    else:
        role = _KIND_ROLES.get(kind) or _role_of_other_tool(call)
        error = tool_error(result) if is_flagged(result) else None
        if kind in ("read", "edit"):
            path = call.path
            file = digest(path)
            before, after = _change(call) if kind == "edit" else _lines(call)
            if kind == "read" and path.endswith(_LIVE_FILES):
                role = WAIT
            elif kind == "read" and not error and path.lower().endswith(_PICTURES):
                role = ACT
        if error and role == ACT:
            role = RUN
    if is_user_refusal(result):
        role, error = USER, None
    return [
        call.id,
        prompt_id if call.agent_id is None else "",
        call.message_id,
        role,
        tool,
        call.input_digest + call.tool[-_TOOL_CHARS:],
        digest(error[0]) if error else call.result_digest,
        file,
        base,
        before,
        after,
        label(call),
        (error[1] or "an error") if error else "",
    ]


def _is_poll(command: str) -> bool:
    return any(map(command.__contains__, _POLLS))


def _program_and_role(command: str) -> tuple[str, str]:
    words = command[:200].split(None, 4)
    while words and "=" in words[0]:
        del words[0]
    program = file_name(words[0])[:40] if words else ""
    if program in _LOOKERS or (program == "git" and not _GIT_LOOKS.isdisjoint(words[1:4])):
        if program == "tail" or command.partition(" | ")[0].partition(" 2>")[0].endswith(_LIVE_FILES):
            return program, WAIT
        if (
            " > " in command
            or " >> " in command
            or "<<" in command
            or (program == "sed" and " -i" in command)
        ):
            return program, ACT
        if "&&" not in command or program == "git":
            return program, LOOK
    return program, WAIT if program in _WATCHERS or _is_poll(command) else RUN


def _role_of_other_tool(call: Call) -> str:
    if call.kind == "plan":
        return WAIT if call.tool in ("TaskList", "TaskGet") else LOOK
    name = call.tool.lower()
    verb = name.rpartition("__")[2]
    if any(word in verb for word in _TOOL_WAITS):
        return WAIT
    is_lookup = any(word in verb for word in _TOOL_LOOKS) and not any(word in name for word in _SCREEN_TOOLS)
    return LOOK if is_lookup else ACT


def _change(call: Call) -> tuple[str, str]:
    if call.tool == "Edit":
        return digest(call.argument("old_string")), digest(call.argument("new_string"))
    return "", digest(call.argument("content")) if call.tool == "Write" else call.input_digest


def _lines(call: Call) -> tuple[str, str]:
    offset, limit = call.input.get("offset"), call.input.get("limit")
    first = offset if isinstance(offset, int) and 0 < offset < 10**9 else 1
    count = limit if isinstance(limit, int) and 0 < limit < 10**9 else _LINES_PER_READ
    return str(int(first)), str(first + count - 1)
