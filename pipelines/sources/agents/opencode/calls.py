"""Maps OpenCode's tools, and what they answer, onto ours."""

from beast_ledger.models.reading.dialects import standard_calls as standard
from beast_ledger.models.reading.dialects.patches import patch_use
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.pipelines.sources.agents.opencode.rows import Part, State

_TOOLS = {
    "bash": "Bash",
    "read": "Read",
    "write": "Write",
    "edit": "Edit",
    "glob": "Glob",
    "grep": "Grep",
    "list": "LS",
    "lsp": "LSP",
    "webfetch": "WebFetch",
    "websearch": "WebSearch",
    "codesearch": "WebSearch",
    "todowrite": "TodoWrite",
    "todoread": "TodoRead",
    "plan_enter": "EnterPlanMode",
    "plan_exit": "ExitPlanMode",
    "question": "AskUserQuestion",
    "skill": "Skill",
    "task": "Agent",
}
_RENAMED = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "replaceAll": "replace_all",
    "include": "glob",
}
_NOTE = "\n\n<shell_metadata>\n"
_REJECTED = ("The user rejected permission", "The user dismissed this question")
_MISSED = ("Could not find oldString", "oldString not found", "Failed to find expected lines")


def use_of(part: Part) -> Use:
    name, given = part.tool or "unknown", part.state.input or {}
    if name in ("apply_patch", "patch"):
        return patch_use(text_in(given, "patchText"))
    if name not in _TOOLS:  # A server's tool is named `server_tool`.
        return Use(f"mcp__{name.replace('_', '__', 1)}" if "_" in name else name, given)
    arguments = {_RENAMED.get(key, key): value for key, value in given.items()}
    if name == "write" and isinstance(existed := (part.state.metadata or {}).get("exists"), bool):
        arguments["is_new"] = not existed
    return Use(_TOOLS[name], arguments, text_in(given, "workdir"))


def result_of(state: State, use: Use, is_headless: bool) -> Result | None:
    details, text = state.metadata or {}, state.output or ""
    child = text_in(details, "sessionId")[:256] or None
    if state.status == "error":
        return _error((state.error or "").removeprefix("Error: "), use, is_headless)._replace(task_id=child)
    if state.status != "completed":
        return None
    if use.tool == "Bash":
        return _command_result(use.command, text, details.get("exit"))
    return Result("failed" if use.tool == "invalid" else "ok", text, child)


def _error(text: str, use: Use, is_headless: bool) -> Result:
    if text.startswith(_REJECTED):  # With nobody to ask, it rejects in the user's name.
        return standard.denied(text) if is_headless else standard.refused(text.partition("feedback: ")[2])
    if text.startswith("The user has specified a rule"):
        return standard.denied(text)
    if text.startswith("Tool execution aborted"):
        return Result("cancelled", text)
    if "Edit" in use.tool and any(words in text[:200] for words in _MISSED):
        return standard.missed(text)
    return Result("failed", text)


def _command_result(command: str, text: str, code: object) -> Result:
    """A command that exits with an error is `completed`. One that was stopped has no code."""
    output = "" if text == "(no output)" else text
    if isinstance(code, int):
        return standard.exited(command, code, output)
    before, mark, note = output.rpartition(_NOTE)
    if mark and "User aborted the command" in note:
        return Result("cancelled", before)
    if mark and "exceeding timeout" in note:
        return Result("failed", f"Command timed out: {before}")
    return Result("unknown", output)
