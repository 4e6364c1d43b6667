"""Reads what Codex's tools answer, and how each call ended."""

import re
from typing import NamedTuple

from beast_ledger.models.reading.dialects import standard_calls as standard
from beast_ledger.models.reading.dialects.standard_calls import Result, Use, text_in
from beast_ledger.models.transcript import tools
from beast_ledger.pipelines.sources.agents.codex.calls import json_object
from beast_ledger.pipelines.sources.agents.codex.rows import Item, texts_of

_HEADER = re.compile(
    r"(?m)^(?:Exit code: (?P<code>-?\d{1,10})|Process exited with code (?P<ended>-?\d{1,10})"
    r"|(?:Process|Script) running with (?:session|cell) ID (?P<task>\w{1,64}))"
)
_HEADER_OPENINGS = ("Chunk ID: ", "Command: ", "Exit code: ", "Wall time", "Script ")
_OUTPUT_LINE = re.compile(r"\nOutput:(?:\n|\Z)")
_SCRIPT_ERROR = "Script error:\n"
_INCIDENTAL = re.compile(r'"(?:chunk_id|wall_time_seconds|original_token_count)": ?(?:"\w*"|[\d.e-]+),?')
_USER_REFUSALS = ("exec command rejected by user", "patch rejected by user", "user rejected MCP tool call")
_HOOK_DENIALS = (
    "Command blocked by PreToolUse hook",
    "Tool call blocked by PreToolUse hook",
    "PermissionRequest hook denied",
)
_DENIALS = (
    *_HOOK_DENIALS,
    "patch rejected",
    "rejected by configuration",
    "automatic approval review denied",
    "approval pol",
)
OTHER_TOOL_REFUSALS = ("Tool call blocked", "user rejected MCP")
_CLIENT_ERROR = re.compile(
    r"[a-z]+_[a-z]+ (?:verification )?failed|failed to parse function|unsupported call|execution error"
    r"|tool call error|failed in sandbox|unable to locate image|failed to read file"
)
_SPAWNED = "You are the newly spawned agent"


class Output(NamedTuple):
    """A tool's answer, without the timings and chunk ids that make every one differ."""

    text: str
    exit_code: int | None = None
    running_id: str | None = None
    returned: tuple["Output", ...] = ()  # Each command's result that a script printed whole.
    error: str = ""  # What a script threw.

    @property
    def ends_copied_history(self) -> bool:
        return self.text.startswith(_SPAWNED)


def output_of(item: Item) -> Output:
    text = "\n".join(texts_of(item.output))
    if not (text.startswith(_HEADER_OPENINGS) and (split := _OUTPUT_LINE.search(text))):
        return _from_json(text) or Output(text)  # As older releases answer.
    header, text = text[: split.start()], text[split.end() :].lstrip("\n")
    code = running_id = None
    for line in _HEADER.finditer(header):
        number = line["code"] or line["ended"]
        code, running_id = int(number) if number else None, line["task"]
    if not header.startswith("Script "):
        return Output(text, code, running_id)
    error = ""
    if not running_id and not header.startswith("Script completed"):
        before, mark, after = text.rpartition(_SCRIPT_ERROR)
        text, error = (before.removesuffix("\n"), after) if mark else (text, header.partition("\n")[0])
    lines = [(line, _from_json(line)) for line in text.split("\n")]
    text = "\n".join(whole.text if whole else _INCIDENTAL.sub("", line) for line, whole in lines)
    return Output(text, None, running_id, tuple(whole for _, whole in lines if whole), error)


def _from_json(text: str) -> Output | None:
    fields = json_object(text)
    code = json_object(fields.get("metadata")).get("exit_code", fields.get("exit_code"))
    if isinstance(inner := fields.get("output"), str):
        if isinstance(code, int):
            return Output(inner, code)
        if isinstance(process := fields.get("session_id"), int):
            return Output(inner, None, str(process))
    return None


def output_at_end(ended: Item) -> Output:
    """From the client's record of a command's or a patch's end."""
    text = ended.aggregated_output or (ended.stdout or "") + (ended.stderr or "")
    return Output(text, int(ended.status == "failed") if ended.exit_code is None else ended.exit_code)


def refusals_in(printed: str) -> list[str]:
    """Those that a script caught and printed."""
    lines = (line.removeprefix("Error: ") for line in printed.split("\n"))
    return [line for line in lines if line.startswith((*_HOOK_DENIALS, *_USER_REFUSALS))]


def thrown(use: Use, error: str, printed: str = "") -> Result:
    result = result_of(use, Output(error))
    if error == "Script terminated":
        return Result("cancelled", printed or error)
    return Result("failed", f"{printed}\n{error}".lstrip("\n")) if result.outcome == "ok" else result


def result_of(use: Use, output: Output) -> Result:
    text, kind = output.text, tools.kind_of(use.tool)
    if kind == "edit" and output.exit_code != 0 and "Failed to find" in text[:200]:
        return standard.missed(text)
    if kind == "poll" and (output.running_id or output.exit_code is not None):
        return Result("ok", text)  # How the process ended is the result of the call that started it.
    if output.running_id:
        return Result("ok", text, output.running_id)
    if output.exit_code is not None:
        return standard.exited(use.command, output.exit_code, text)
    if text.startswith(_USER_REFUSALS) or 'Rejected(\\"rejected by user' in text[-200:]:
        return standard.REFUSED_BY_USER
    if text.startswith(_DENIALS) or (_CLIENT_ERROR.match(text) and 'Rejected(\\"' in text):
        return standard.denied(text)
    if text == "aborted" or "aborted by user" in text[:60]:
        return Result("cancelled", text)
    if _CLIENT_ERROR.match(text):
        return Result("failed", text)
    agent_id = text_in(json_object(text), "agent_id")[:256] if kind == "delegate" else ""
    return Result("ok", text, agent_id or None)
