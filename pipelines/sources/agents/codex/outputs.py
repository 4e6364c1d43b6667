"""Reads what Codex's tools answer, and how each call ended."""

import re
from typing import NamedTuple

from beast_ledger.models import tools
from beast_ledger.pipelines.sources import standard_calls as standard
from beast_ledger.pipelines.sources.agents.codex.calls import command_line, json_object
from beast_ledger.pipelines.sources.agents.codex.rows import Item, texts_of
from beast_ledger.pipelines.sources.standard_calls import Result, Use, text_in

_HEADER = re.compile(
    r"(?m)^(?:Exit code: (?P<code>-?\d{1,10})|Process exited with code (?P<ended>-?\d{1,10})"
    r"|(?:Process|Script) running with (?:session|cell) ID (?P<task>\w{1,64})|(?P<thrown>Script failed))"
)
_HEADER_OPENINGS = ("Chunk ID: ", "Command: ", "Exit code: ", "Wall time", "Script ")
_OUTPUT_LINE = re.compile(r"\nOutput:(?:\n|\Z)")
_USER_REFUSALS = ("exec command rejected by user", "patch rejected by user", "user rejected MCP tool call")
_DENIALS = ("patch rejected", "rejected by configuration", "automatic approval review denied", "approval pol")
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

    @property
    def ends_copied_history(self) -> bool:
        return self.text.startswith(_SPAWNED)


def output_of(item: Item) -> Output:
    given = item.output
    text = text_in(given, "content") if isinstance(given, dict) else "\n".join(texts_of(given))
    code = running_id = None
    if text.startswith(_HEADER_OPENINGS) and (split := _OUTPUT_LINE.search(text)):
        header, text = text[: split.start()], text[split.end() :].lstrip("\n")
        for line in _HEADER.finditer(header):
            number = line["code"] or line["ended"] or (line["thrown"] and "1")
            code, running_id = int(number) if number else None, line["task"]
        if not header.startswith("Script completed"):
            return Output(text, code, running_id)
    # Older releases answer in JSON, and a script may print the whole of what a command returned.
    fields = json_object(text)
    found = json_object(fields.get("metadata")).get("exit_code", fields.get("exit_code"))
    if isinstance(inner := fields.get("output"), str):
        if isinstance(found, int):
            return Output(inner, found)
        if isinstance(process := fields.get("session_id"), int):
            return Output(inner, None, str(process))
    return Output(text)


def with_exit_code(output: Output, use: Use, ended: Item | None) -> Output:
    """A script need not print how its last command ended, but an event may have said."""
    command = command_line(ended.command) if ended else ""
    if ended and command and f"\n{use.command}".endswith(f"\n{command}") and output == Output(output.text):
        return output._replace(exit_code=ended.exit_code)
    return output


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
    if text.startswith(_DENIALS):
        return standard.denied(text)
    if text == "aborted" or "aborted by user" in text[:60]:
        return Result("cancelled", text)
    if _CLIENT_ERROR.match(text):
        return Result("failed", text)
    agent_id = text_in(json_object(text), "agent_id")[:256] if kind == "delegate" else ""
    return Result("ok", text, agent_id or None)
