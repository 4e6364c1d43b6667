"""Codex's commands, which may be patches."""

import shlex

from beast_ledger.models.reading.commands.wrappers import SHELLS
from beast_ledger.models.reading.dialects import patches
from beast_ledger.models.reading.dialects.standard_calls import Use, text_in
from beast_ledger.models.transcript import tools
from beast_ledger.models.transcript.excerpts import file_name, without_cd

_SCRIPT_FLAGS = ("-c", "-lc", "-command", "/c")


def shell_uses(arguments: dict[str, object]) -> list[Use]:
    command = command_line(arguments.get("cmd") or arguments.get("command"))
    if not command:
        return [Use(tools.SCRIPT, arguments)]
    folder = text_in(arguments, "workdir", "working_directory")
    # A command that is tried again elsewhere, or outside the sandbox, is another call.
    setting = {name: value for name, value in arguments.items() if name in ("workdir", "sandbox_permissions")}
    if not without_cd(command).startswith(("apply_patch", "applypatch")):
        return [Use("Bash", {"command": command, **setting}, folder)]
    patch, _, rest = command.rpartition(patches.END) if patches.END in command else (command, "", "")
    uses = [edit._replace(folder=folder) for edit in patches.edits_in(patch)]
    if following := rest.strip().partition("\n")[2].strip():  # Past the mark that ends the here-document.
        uses.append(Use("Bash", {"command": following}, folder))
    return uses or [Use(tools.SCRIPT, arguments)]


def command_line(command: object) -> str:
    """The line as a person would type it, without `bash -lc` around it."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [str(word) for word in command]
    program = file_name(words[0]).lower().removesuffix(".exe") if words else ""
    if program in SHELLS and len(words) > 2 and words[-2].lower() in _SCRIPT_FLAGS:
        return words[-1]
    return "\n".join(words) if program in ("apply_patch", "applypatch") else shlex.join(words)
