"""Maps Copilot CLI's tools, and what they answer, onto ours."""

import re
from typing import NamedTuple

from beast_ledger.models.reading.dialects import standard_calls as standard
from beast_ledger.models.reading.dialects.patches import patch_use
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.sources.agents.copilot.rows import Data, Request, fields_of, text_of

_TOOLS = {
    "bash": "Bash",
    "powershell": "PowerShell",
    "read_bash": "BashOutput",
    "read_powershell": "BashOutput",
    "read_agent": "TaskOutput",
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "str_replace": "Edit",
    "grep": "Grep",
    "rg": "Grep",
    "glob": "Glob",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
    "update_todo": "TodoWrite",
    "report_intent": "TodoWrite",
    "ask_user": "AskUserQuestion",
    "exit_plan_mode": "ExitPlanMode",
    "skill": "Skill",
    "task": "Agent",
    "write_agent": "SendMessage",
}
_RENAMED = {
    "old_str": "old_string",
    "new_str": "new_string",
    "file_text": "content",
    "agent_type": "subagent_type",
    "agent_id": "task_id",
    "paths": "path",
}
_ENDED = re.compile(r"<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>")
_RUNNING = re.compile(r"<(?:detached )?command [^<>]*?shellId: ([^\s>]{1,64})(?: is still running[^<>]*)?>")
_MISSED = ("No match found", "Failed to find")


class Output(NamedTuple):
    """What a shell printed, without the client's last line, whose number makes every one differ."""

    text: str
    exit_code: int | None
    running_id: str | None


def use_of(request: Request) -> Use:
    name, given = request.name or "unknown", fields_of(request.arguments)
    if name == "apply_patch":
        return patch_use(text_of(request.arguments) or text_in(given, "input", "patch"))
    if request.mcp_server_name:
        return Use(f"mcp__{request.mcp_server_name}__{request.mcp_tool_name or name}", given)
    if name not in _TOOLS:
        return Use(name, given)
    tool, arguments = _TOOLS[name], {_RENAMED.get(key, key): value for key, value in given.items()}
    if isinstance(paths := arguments.get("path"), list) and len(paths) == 1:
        arguments["path"] = paths[0]
    if tools.kind_of(tool) in ("read", "edit") and "path" in arguments:
        arguments["file_path"] = arguments.pop("path")
    if (shell := arguments.pop("shellId", None)) and tool == "BashOutput":
        arguments["task_id"] = shell
    if arguments.get("mode") in ("async", "background"):
        arguments["run_in_background"] = True
    if tool == "Write":
        arguments["is_new"] = True  # It refuses to overwrite.
    match arguments.pop("view_range", None):
        case [int(first), int(last)]:
            arguments |= {"offset": first} | ({"limit": last - first + 1} if last >= first else {})
    return Use(tool, arguments)


def output_of(data: Data) -> Output:
    text = text_in(fields_of(data.result), "content")
    before, _, last = text.rstrip().rpartition("\n")
    ended, running = _ENDED.fullmatch(last[:400]), _RUNNING.fullmatch(last[:400])
    code = fields_of(data.shell_execution).get("exitCode", ended and int(ended[1]))
    if isinstance(code, int):
        return Output(before if ended else text, code, None)
    return Output(before, None, running[1]) if running else Output(text, None, None)


def result_of(data: Data, use: Use) -> Result:
    """A command that exits with an error is a `success`."""
    if data.success is False:
        error = fields_of(data.error)
        code, text = error.get("code"), text_in(error, "message") or text_of(data.error)
        if code == "rejected":
            return standard.REFUSED_BY_USER
        if code == "denied":
            return standard.denied(text)
        if tools.kind_of(use.tool) == "edit" and any(words in text[:200] for words in _MISSED):
            return standard.missed(text)
        return Result("failed", text)
    output, kind = output_of(data), tools.kind_of(use.tool)
    if kind != "shell":
        return Result("ok", output.text if kind == "poll" else text_in(fields_of(data.result), "content"))
    if output.exit_code is not None:
        return standard.exited(use.command, output.exit_code, output.text)
    return Result("ok" if output.running_id else "unknown", output.text, output.running_id)
