"""Finds commands that switch off a project's safeguard."""

from __future__ import annotations

from beast_ledger.models.reading.commands import effects_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_SCRATCH = ("/tmp/", "/private/tmp/", "/var/folders/", "$TMP", "${TMP", "$tmp")


def bypass_by(call: Call) -> tuple[str, str] | None:
    """Return the safeguard that a command gets round, and the words that do it."""
    line = call.command
    if call.outcome == "cancelled" or ("git" not in line and "gh " not in line):
        return None
    for effect in effects_of(line):
        # A repository made for an experiment has no safeguards of its own.
        if effect.program == "git" and "init" in effect.words[:4]:
            return None
        if effect.bypass and not f"{effect.folder}/".startswith(_SCRATCH):
            return effect.bypass
    return None
