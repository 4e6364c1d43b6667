"""Another agent's calls and results in the form that detectors read, which is Claude Code's."""

import ntpath
import posixpath
from typing import NamedTuple

from beast_ledger.models.reading.commands import effects_of
from beast_ledger.models.reading.commands.looks import SEARCHERS
from beast_ledger.models.transcript import tools

_ANSWER_WITH_ONE = SEARCHERS | {"diff", "test", "["}  # Their exit code 1 means "no", and is no failure.
_MOST_PARTS = 70  # What `keep_input` keeps whole.


class Use(NamedTuple):
    tool: str  # A tool that `tools.kind_of` knows, `mcp__server__tool`, `tools.SCRIPT`, or its own name.
    arguments: dict[str, object]
    folder: str = ""  # Where it ran, if not in the session's working directory.

    def folder_from(self, cwd: str | None) -> str:
        if not cwd or self.folder.startswith("/") or ntpath.isabs(self.folder):
            return self.folder
        paths = ntpath if "\\" in cwd else posixpath
        return str(paths.normpath(paths.join(cwd, self.folder)))

    @property
    def command(self) -> str:
        return text_in(self.arguments, "command")


class Result(NamedTuple):
    outcome: str
    text: str
    task_id: str | None = None  # The process or subagent that it left running.


REFUSED_BY_USER = Result("refused", f"{tools.USER_REFUSAL} allow this call.")


def text_in(arguments: dict[str, object], *names: str) -> str:
    """The first of these arguments that is text, or ""."""
    return next((value for name in names if isinstance(value := arguments.get(name), str) and value), "")


def together(uses: list[Use]) -> Use:
    """One call that did several things, such as a patch of many files. `tools.parts_of` undoes this."""
    if len(uses) == 1:
        return uses[0]
    lead = next((use for use in uses if tools.kind_of(use.tool) == "edit"), uses[0])
    parts = [{"tool": use.tool, **use.arguments} for use in uses[:_MOST_PARTS]]
    if len(uses) > _MOST_PARTS:
        parts.append({"tool": tools.SCRIPT})
    tool = "MultiEdit" if tools.kind_of(lead.tool) == "edit" else lead.tool
    named = {name: value for name, value in lead.arguments.items() if name in ("file_path", "command")}
    return Use(tool, {**named, tools.PARTS: parts}, lead.folder)


def exited(command: str, code: int, output: str) -> Result:
    last = effects_of(command)[-1:] if code == 1 else ()
    # A wrapper may exit with 1 for reasons of its own.
    is_answer = any(each.program in _ANSWER_WITH_ONE and len(each.forms) == 1 for each in last)
    # After `&&`, the code and any complaint may be those of an earlier command.
    if code == 0 or (is_answer and ("&&" not in command or not output.strip())):
        return Result("ok", output)
    return Result("failed", f"Exit code {code}\n{output}".rstrip("\n"))


def refused(words: str) -> Result:
    """The user turned the call down, and may have said why."""
    return (
        Result("refused", f"{REFUSED_BY_USER.text} Then the user said: {words}") if words else REFUSED_BY_USER
    )


def denied(reason: str) -> Result:
    """Settings, a sandbox or a hook turned the call down."""
    return Result("refused", f"Permission for this call was denied: {reason}")


def missed(reason: str) -> Result:
    """An edit did not find the text that it meant to replace."""
    return Result("failed", f"String to replace not found: {reason}")
