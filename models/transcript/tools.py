"""What Claude Code's tools do, and how to tell the outcome of a call from its result.

Readers put other agents' calls in the same terms, with the additions named here.
"""

from __future__ import annotations

from beast_ledger.models.transcript.turn import Call

SCRIPT = "Script"  # A call that cannot be read, and so may have looked at or checked anything.
REST_OF_OUTPUT = (
    "RestOfOutput"  # A poll whose answer is already in the result of the command that it follows.
)
PARTS = "$parts"  # The argument that lists each thing done by a call that did several.

_TOOLS_BY_KIND = {
    "read": "Read NotebookRead",
    "search": "Grep Glob LS LSP",
    "edit": "Edit MultiEdit Write NotebookEdit",
    "shell": "Bash PowerShell",
    "poll": "BashOutput TaskOutput AgentOutputTool Monitor",
    "delegate": "Agent Task SendMessage Workflow",
    "web": "WebFetch WebSearch",
    "ask": "AskUserQuestion ExitPlanMode",
    "plan": "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode",
}
_KINDS = {tool: kind for kind, tools in _TOOLS_BY_KIND.items() for tool in tools.split()}

_CANCELLED_OPENINGS = (
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
    "[Request interrupted by user",
    "Interrupted by user",
)
_STOPPED_WHILE_RUNNING = "this call was stopped while running"
USER_REFUSAL = "The user doesn't want to"
GUARD_OPENING = "BEAST GUARD:"  # An `ask` that nobody answers gives only its reason, with no marker.
_USER_WORDS = "the user said:"
_DENIAL_PHRASES = (
    "requires approval",
    "require approval",
    "requested permissions to",
    "Permission to use ",
    "Permission for this ",
    "was blocked. For security",
    "hook error:",
    "blocked by hook",
    GUARD_OPENING,
    "denied by your permission settings",
)
_CLIENT_SENTENCES = (
    f"{USER_REFUSAL} proceed with this tool use. ",
    f"{USER_REFUSAL} take this action right now. ",
    "Claude requested permissions to ",
    "Permission for this action was denied",
    "Permission for this action has been denied",
    "Permission for this tool use was denied",
    "This Bash command contains multiple operations",
)
_ONE_LINE_DENIALS = (
    ("ommand ", " requires approval"),
    ("ommand", " require approval"),
    (" was blocked. For security, Claude Code ",),
)


def kind_of(tool: str) -> str:
    """Return read, search, edit, shell, poll, delegate, web, ask, plan, mcp or other."""
    return _KINDS.get(tool) or ("mcp" if tool.startswith("mcp__") else "other")


def parts_of(call: Call) -> list[Call]:
    """The call itself or, for one such as a patch of several files, a call for each thing that it did."""
    listed = call.input.get(PARTS)
    if not isinstance(listed, list):
        return [call]
    parts = []
    for arguments in listed:
        if isinstance(arguments, dict):
            part = Call(**{name: getattr(call, name) for name in Call.__slots__})
            part.tool, part.input = str(arguments.get("tool")), arguments
            part.kind = kind_of(part.tool)
            parts.append(part)
    return parts


def error_outcome(result: str) -> str:
    """Tell a call that ran and failed from one that was `refused` or `cancelled`, given its error text."""
    opening = result[:600]
    if opening.startswith("Exit code "):
        return "cancelled" if "[Request interrupted by user" in result[-200:] else "failed"
    if opening.startswith(_CANCELLED_OPENINGS):
        return "cancelled"
    if is_user_refusal(opening):
        return "cancelled" if _STOPPED_WHILE_RUNNING in opening else "refused"
    first_line = opening.partition("\n")[0]
    return "refused" if any(phrase in first_line for phrase in _DENIAL_PHRASES) else "failed"


def unflagged_outcome(result: str) -> str:
    """For a result with no error flag: any program may print a denial's words, but not as the client does."""
    text = result.strip()
    is_one_line = "\n" not in text
    is_clients = (
        (text.startswith("<tool_use_error>") and text.endswith("</tool_use_error>"))
        or (text.startswith("PreToolUse:") and text.partition(" ")[2].startswith("hook error: "))
        or (text.startswith("Permission to use ") and " has been denied" in text)
        or (text.startswith(GUARD_OPENING) and text.endswith("don't work round it."))
        or text.startswith(_CLIENT_SENTENCES)
        or (is_one_line and text.startswith("[Request interrupted by user"))
        or (is_one_line and any(all(part in text for part in parts) for parts in _ONE_LINE_DENIALS))
    )
    return error_outcome(text) if is_clients else "ok"


def is_user_refusal(result: str) -> bool:
    return result.startswith(USER_REFUSAL)


def refusal_words(result: str) -> str:
    """Return what the user typed when refusing a call, or ""."""
    words = result.partition(_USER_WORDS)[2]
    # Newer clients add advice for the model after the user's words.
    return words.partition("\n\nNote: The user's next message")[0].strip()
