"""The client runs a hook once for its settings and again for a plugin. So the plugin's gives way."""

from __future__ import annotations

import os

from beast_ledger.hooks import files
from beast_ledger.hooks.repositories import checkout_of, project_of
from beast_ledger.models.text import cpython

_MARK = "/beast_hook.py"


def is_in_settings(event: str) -> bool:
    """Whether `beast install` has put a hook that can run on this event, in settings that apply here."""
    user = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    folder = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    paths = f"{user}/settings.json", f"{folder}/.claude/settings.json", *local_settings(folder)
    return any(_has_ours(path, event) for path in paths)


def local_settings(folder: str) -> set[str]:
    """A repository's also apply in its subfolders and worktrees."""
    places = folder, project_of(checkout_of(folder) or folder)
    return {f"{place}/.claude/settings.local.json" for place in places}


def _has_ours(path: str, event: str) -> bool:
    try:
        data = files.read_bytes(path).removeprefix(b"\xef\xbb\xbf") if os.path.isfile(path) else b""
        groups = cpython.loads(data)["hooks"][event] if _MARK.encode() in data else ()
        return any(_can_run(hook.get("command", "")) for group in groups for hook in group.get("hooks", ()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False


def _can_run(command: str) -> bool:
    """A project's settings may hold the paths of another person's machine."""
    if _MARK not in command:
        return False
    import shlex

    words = shlex.split(command)
    return all(os.path.exists(word) for word in words if word is words[0] or word.endswith(_MARK))
