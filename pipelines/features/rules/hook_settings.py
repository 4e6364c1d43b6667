"""Reads the client's settings for the scripts that they run as hooks."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from beast_ledger.models.reading.commands.syntax import parse


class RegisteredHook(NamedTuple):
    event: str
    matcher: str
    before: list[str]  # The words before the script, such as its interpreter.
    script: Path
    after: list[str]


def read_settings(path: Path) -> dict[str, Any]:
    """The client ignores a file that it cannot read, and so do we."""
    try:
        settings = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def settings_files(claude_folder: Path, project: Path) -> list[Path]:
    own = project / ".claude"
    return [own / "settings.local.json", own / "settings.json", claude_folder / "settings.json"]


def registered_hooks(claude_folder: Path, project: Path) -> Iterator[RegisteredHook]:
    for path in settings_files(claude_folder, project):
        events = read_settings(path).get("hooks")
        for event, groups in events.items() if isinstance(events, dict) else ():
            for group in _objects(groups):
                for hook in _objects(group.get("hooks")):
                    if parts := _split_at_script(hook, project):
                        yield RegisteredHook(event, str(group.get("matcher") or ""), *parts)


def _split_at_script(hook: dict[str, Any], project: Path) -> tuple[list[str], Path, list[str]] | None:
    command, arguments = str(hook.get("command", "")), hook.get("args")
    lines = (
        [[command, *map(str, arguments)]]
        if isinstance(arguments, list)
        else [c.words for c in parse(command)]
    )
    for words in lines:
        for index, word in enumerate(words):
            named = word.replace("${CLAUDE_PROJECT_DIR}", ".").replace("$CLAUDE_PROJECT_DIR", ".")
            script = project / os.path.expanduser(os.path.expandvars(named))
            if script.suffix[1:].isalnum() and not script.suffix[1:].isdigit() and os.path.isfile(script):
                return words[:index], script, words[index + 1 :]
    return None
