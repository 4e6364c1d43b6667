"""Reads the note that Copilot CLI keeps beside a session's events, which alone has its name."""

from pathlib import Path

from beast_ledger.models.reading.dialects.standard_calls import text_in
from beast_ledger.pipelines.sources.agents.copilot.rows import fields_of

_MOST_BYTES = 16 * 1024


def name_of(events: Path) -> tuple[str, bool]:
    """The session's name or "", and whether the user gave it."""
    path = events.with_name("workspace.yaml")
    if not path.is_file():
        return "", False
    import yaml

    try:
        with path.open("rb") as file:
            note = fields_of(yaml.load(file.read(_MOST_BYTES), yaml.BaseLoader))
    except (OSError, ValueError, RecursionError, yaml.YAMLError):
        return "", False
    return text_in(note, "name", "summary").encode(errors="replace").decode(), note.get(
        "user_named"
    ) == "true"
