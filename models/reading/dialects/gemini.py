"""Maps Gemini CLI's tools, and what they answer, onto ours."""

import re

from beast_ledger.models.reading.dialects import standard_calls as standard
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in

_TOOLS = {
    "run_shell_command": "Bash",
    "read_background_output": "BashOutput",
    "read_file": "Read",
    "read_many_files": "Read",
    "write_file": "Write",
    "replace": "Edit",
    "glob": "Glob",
    "grep_search": "Grep",
    "search_file_content": "Grep",
    "list_directory": "LS",
    "web_fetch": "WebFetch",
    "google_web_search": "WebSearch",
    "write_todos": "TodoWrite",
    "enter_plan_mode": "EnterPlanMode",
    "exit_plan_mode": "ExitPlanMode",
    "ask_user": "AskUserQuestion",
    "activate_skill": "Skill",
    "invoke_agent": "Agent",
    "delegate_to_agent": "Agent",
    "codebase_investigator": "Agent",
    "generalist": "Agent",
}
_RENAMED = {
    "absolute_path": "file_path",
    "dir_path": "path",
    "is_background": "run_in_background",
    "instruction": "description",
    "agent_name": "subagent_type",
    "start_line": "offset",
}
_FILE_HEADING = re.compile(r"(?m)^--- (?!End of content)(.{1,1000}) ---$")
_UNTRUSTED = re.compile(r"(?s)<untrusted_context[^>]*>\n?(.*?)\n?</untrusted_context>")
_OUTPUT_START = re.compile(r"(?:\A|\nDirectory: .*\n)(?:Output|Stdout): ")
_TRAILER = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error")  # From the end.
_NOTHING = ("(none)", "(empty)")
_REFUSALS = ("User did not allow", "User denied")
_HOOK_DENIALS = ("Tool execution blocked: ", "Agent execution stopped by hook: ")


def unwrapped(answer: str) -> str:
    wrapped = _UNTRUSTED.fullmatch(answer)
    return wrapped[1] if wrapped else answer


def use_of(name: str, given: dict[str, object], answer: str | None) -> Use:
    """`answer` is that of a call that succeeded."""
    if name not in _TOOLS:
        is_mcp = name.startswith("mcp_") or "__" in name
        return Use(f"mcp__{name.removeprefix('mcp_')}" if is_mcp else name, given)
    tool = _TOOLS[name]
    arguments: dict[str, object] = {_RENAMED.get(key, key): value for key, value in given.items()}
    if tool == "Bash":
        folder = text_in(arguments, "path", "directory")
        arguments = {key: value for key, value in arguments.items() if key not in ("path", "directory")}
        return Use(tool, arguments | ({"workdir": folder} if folder else {}), folder)
    if name == "read_many_files" and (paths := _FILE_HEADING.findall(answer or "")):
        return standard.together([Use(tool, {"file_path": path}) for path in paths])
    if tool == "Write" and answer is not None:
        arguments["is_new"] = not answer.startswith("Successfully overwrote")
    first, last = given.get("start_line", 1), arguments.pop("end_line", None)
    if isinstance(first, int) and isinstance(last, int):
        arguments["limit"] = last - first + 1
    return Use(tool, arguments)


def result_of(use: Use, status: str, text: str) -> Result:
    opening = text[:200]
    if status == "cancelled" or text.startswith("Command was cancelled by user"):
        is_refusal = any(phrase in opening for phrase in _REFUSALS)
        return standard.REFUSED_BY_USER if is_refusal else Result("cancelled", text)
    if text.startswith("Command was automatically cancelled"):
        return Result("failed", f"Command timed out: {text}")
    if status == "error" and ("denied by policy" in opening or text.startswith(_HOOK_DENIALS)):
        return standard.denied(text)
    if status == "error" and use.tool == "Edit" and "0 occurrences found" in opening:
        return standard.missed(text)
    if use.tool == "Bash" and (start := _OUTPUT_START.search(text)):
        return _command_result(use.command, text[start.end() :], status == "error")
    return Result("ok" if status == "success" else "failed", text)


def _command_result(command: str, report: str, has_error: bool) -> Result:
    """A command that exits with an error has the status `success`. Only the report's last lines tell."""
    fields = {}
    for name in _TRAILER:
        before, _, line = report.rpartition("\n")
        # A line that opens with "Error" is the command's own, unless it says that there was none.
        if before and line.startswith(f"{name}: ") and (name != "Error" or line.endswith(_NOTHING)):
            report, fields[name] = before, line.partition(": ")[2]
    # Its terminal pads every line with spaces.
    output = "" if report in _NOTHING else "\n".join(map(str.rstrip, report.split("\n")))
    code, signal = (fields.get(name, "")[:10] for name in ("Exit Code", "Signal"))
    if signal.isdecimal() and int(signal):
        return standard.exited(command, 128 + int(signal), output)
    exit_code = int(code) if code.removeprefix("-").isdecimal() else int(has_error)
    return standard.exited(command, exit_code, output)


_HOOK_CONTEXT = re.compile(r"<hook_context>([^<]*)</hook_context>")


def without_hook_context(text: str) -> tuple[str, list[str]]:
    """Split off what hooks added at either end. The client escapes `<` in that, so it holds no tag."""
    added = []
    if opening := _HOOK_CONTEXT.match(text):
        text, added = text[opening.end() :].removeprefix("\n\n"), [opening[1]]
    if ending := _HOOK_CONTEXT.fullmatch(text, max(0, text.rfind("<hook_context>"))):
        text, added = text[: ending.start()].removesuffix("\n\n"), [*added, ending[1]]
    return text, [each.replace("&lt;", "<").replace("&gt;", ">") for each in added]
