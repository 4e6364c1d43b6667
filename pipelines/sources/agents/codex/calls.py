"""Maps Codex's tools onto ours."""

import re
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

from beast_ledger.models.reading.dialects import patches
from beast_ledger.models.reading.dialects.codex import shell_uses
from beast_ledger.models.reading.dialects.standard_calls import Use, text_in, together
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.sources.agents.codex.rows import Item
from beast_ledger.pipelines.sources.agents.codex.scripts import calls_in

SCRIPT_TOOL = "exec"
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
_TOOLS = {
    "read_file": "Read",
    "view_image": "Read",
    "grep_files": "Grep",
    "list_dir": "LS",
    "web_search": "WebSearch",
    "update_plan": "TodoWrite",
    "request_user_input": "AskUserQuestion",
    "spawn_agent": "Agent",
    "send_input": "SendMessage",
    "send_message": "SendMessage",
    "followup_task": "SendMessage",
    "wait_agent": "TaskOutput",
    "wait": "TaskOutput",
    "write_stdin": "BashOutput",
    "close_agent": "TaskStop",
    "js_repl": tools.SCRIPT,
}
_RENAMED = {"dir_path": "path", "message": "prompt", "agent_type": "subagent_type"}
_INCIDENTAL = ("yield_time_ms", "max_output_tokens", "timeout_ms")
_FILE_URL = re.compile(r"\Afile://(?:/(?=[A-Za-z]:))?")


class Written(NamedTuple):
    """A call as a script's text has it."""

    name: str
    use: Use

    @property
    def leaves_item(self) -> bool:
        return self.name in (*_SHELL_TOOLS, "apply_patch")

    @property
    def returns_output(self) -> bool:
        return self.use.tool in ("Bash", "BashOutput")


def json_object(text: object) -> dict[str, object]:
    if isinstance(text, str) and text.startswith("{"):
        try:
            text = msgspec.json.decode(text)
        except (ValueError, RecursionError):
            return {}
    return text if isinstance(text, dict) else {}


def tool_name(item: Item) -> str:
    name = item.name or (item.type or "").removesuffix("_call")
    is_mcp = item.namespace and item.namespace.startswith("mcp__")
    return f"{(item.namespace or '').rstrip('_')}__{name}" if is_mcp else name


def use_of(item: Item) -> Use:
    name, raw = tool_name(item), item.input or item.arguments
    if name == SCRIPT_TOOL and item.input:
        return script_use(item.input)
    arguments = item.action or json_object(item.arguments)
    return together(_uses(name, arguments or ({"input": raw} if raw and raw != "{}" else {})))


def use_at_end(ended: Item, cwd: str | None) -> Use:
    """What a command or patch was, by the client's record of its end."""
    if edits := patches.edits_made(ended.changes):
        return together(edits)
    folder = ended.cwd or ""
    folder = unquote(_FILE_URL.sub("", folder)) if folder.startswith("file:") else folder
    is_elsewhere = folder and folder.replace("\\", "/") != (cwd or "").replace("\\", "/")
    return together(shell_uses({"cmd": ended.command} | ({"workdir": folder} if is_elsewhere else {})))


def written_in(script: str) -> list[Written]:
    return [Written(name, together(_uses(name, arguments))) for name, arguments in calls_in(script)]


def script_use(script: str) -> Use:
    """The whole script as one call."""
    uses = [use for name, arguments in calls_in(script) for use in _uses(name, arguments)]
    if all(use.tool == tools.SCRIPT for use in uses):
        return Use(tools.SCRIPT, {"input": script})
    if len(uses) > 1 and all(use.tool == "Bash" and use.folder == uses[0].folder for use in uses):
        return Use("Bash", {"command": "\n".join(use.command for use in uses)}, uses[0].folder)
    return together(uses)


def _uses(name: str, arguments: dict[str, object]) -> list[Use]:
    if name in _SHELL_TOOLS:
        return shell_uses(arguments)
    if name == "apply_patch":
        return patches.edits_in(text_in(arguments, "input", "patch")) or [Use(tools.SCRIPT, arguments)]
    if name not in _TOOLS:
        is_bare_mcp = "__" in name and not name.startswith("mcp__")
        return [Use(f"mcp__{name}" if is_bare_mcp else name, arguments)]
    mapped = {_RENAMED.get(key, key): value for key, value in arguments.items() if key not in _INCIDENTAL}
    if process := mapped.pop("session_id", None) or mapped.pop("cell_id", None):
        mapped["task_id"] = str(process)
    return [Use(_TOOLS[name], mapped)]
