"""What a whole call does, for callers that need no more than that."""

from __future__ import annotations

from beast_ledger.models.reading.commands.line import effects_of_call
from beast_ledger.models.reading.commands.looks import AT_PROJECT, LOOKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call


def check_kinds(call: Call, check_commands: tuple[str, ...] = ()) -> frozenset[str]:
    """The kinds of check that a call makes, by its command or, for an MCP tool, by its name."""
    if call.kind == "shell" or (call.command and call.kind in ("mcp", "poll")):
        return frozenset().union(*(effect.kinds for effect in effects_of_call(call, check_commands)))
    if call.kind != "mcp":
        return frozenset()
    from beast_ledger.models.reading.commands.checks import tool_kind

    return frozenset(tool_kind(call.tool).split())


def opens_with_look(call: Call) -> bool:
    """True of every read-only call, and far cheaper to ask."""
    if call.kind != "shell":
        return call.kind in ("read", "search")
    opening = call.command[:200].split(None, 1)
    program = opening[0].rpartition("/")[2].lower() if opening else ""
    return program in ("git", "cd", "echo") or LOOKS.get(program) in AT_PROJECT


def is_read_only(call: Call) -> bool:
    """Whether a call looks at the project, and does nothing else."""
    if call.kind != "shell":
        return opens_with_look(call)
    if not opens_with_look(call) or call.input.get("run_in_background"):
        return False
    looks = [each.look for each in effects_of_call(call) if each.look != "helper" or each.program == "sleep"]
    return bool(looks) and all(look in AT_PROJECT for look in looks)
