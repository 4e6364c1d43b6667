"""A recorded call of Gemini CLI's, and its result."""

from beast_ledger.models.reading.dialects import gemini
from beast_ledger.models.reading.dialects.gemini import without_hook_context
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.pipelines.sources.agents.gemini.records import ToolCall, parts_in, text_of

_ENDED = ("success", "error", "cancelled")


def use_of(call: ToolCall) -> Use:
    name = call.name or "unknown"
    use = gemini.use_of(name, call.args or {}, _answer(call) if call.status == "success" else None)
    if use.tool == name and "MCP Server" in (call.display_name or ""):
        return use._replace(tool=f"mcp__{name}")
    return use._replace(tool="Agent") if use.tool == name and call.agent_id else use


def _whole_answer(call: ToolCall) -> str:
    answers = (part.function_response.response for part in parts_in(call.result) if part.function_response)
    texts = [text_in(answer, "error", "output") for answer in answers if answer]
    return "\n".join(filter(None, [*texts, text_of(call.result)]))


def hook_context_of(call: ToolCall) -> list[str]:
    return without_hook_context(_whole_answer(call))[1]


def _answer(call: ToolCall) -> str:
    return gemini.unwrapped(without_hook_context(_whole_answer(call))[0])


def result_of(call: ToolCall, use: Use) -> Result | None:
    if call.status is None or call.status not in _ENDED:
        return None
    result = gemini.result_of(use, call.status, _answer(call))
    if result.outcome == "failed" and str(call.result_display).startswith("Tool result blocked: "):
        return Result("unknown", _answer(call))  # It ran, and a hook withheld how it went.
    return result._replace(task_id=call.agent_id) if result.outcome in ("ok", "failed") else result
