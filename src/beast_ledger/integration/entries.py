"""Our entries in the client's settings: what they are, and how to find, add and remove them."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import beast_ledger
from beast_ledger.hooks.background import LAUNCHER
from beast_ledger.integration.json_text import Place
from beast_ledger.integration.scopes import local_mcp_place
from beast_ledger.integration.settings_file import SettingsFile
from beast_ledger.pipelines.core.home import Home

MCP_NAME = "beast-ledger"
OBSERVE_ONLY = "--observe-only"
_LEGACY_SCRIPT = re.compile(
    r"(?<![\w-])(?:beast-(?:mode-stop|action-gap-gate|pre-turn|correction-detector|structural-collector"
    r"|parallelism-gate)|autohealth-(?:monitor|blocker))\.py\b"
)
# The user's own status line runs first and by itself, so that it outlives our removal or failure.
_BEFORE_THEIRS = 'beast_in=$(cat); printf \'%s\\n\' "$(printf %s "$beast_in" | eval '
_AFTER_THEIRS = ')"; printf %s "$beast_in" | '


class Hook(NamedTuple):
    event: str
    group: int
    number: int
    command: str

    @property
    def place(self) -> Place:
        return "hooks", self.event, self.group, "hooks", self.number


def launcher_text() -> str:
    """It is compiled on every run, so it stays short. With -I -S, nothing else is on the path."""
    folder = Path(beast_ledger.__file__).parents[1]
    return f"""# Written by `beast install`. The agents' hooks run this.
import os, sys
sys.path.append({str(folder)!a})
from beast_ledger.hooks.entry import main
main(os.path.dirname(__file__), sys.argv[1:])
# Needs: {[sys.executable, str(folder / "beast_ledger")]!a}
"""


def interpreter_text() -> bytes:
    """For the plugin's shell script: this Python and this package, a line each."""
    paths = Path(sys.executable), Path(beast_ledger.__file__).parent
    return os.fsencode("".join(f"{path.as_posix()}\n" for path in paths))


def launcher_command(home: Home, *arguments: str) -> str:
    """Python exits 2 if its script is gone, and the client reads 2 as "block". Hence the `|| true`."""
    words = [Path(sys.executable).as_posix(), "-I", "-S", home.launcher.as_posix(), *arguments]
    return f"{shlex.join(words)} || true"


def lacks_shell() -> bool:
    """Without Git Bash, the client on Windows gives a hook's command to PowerShell, which rejects it."""
    return sys.platform == "win32" and not (
        os.environ.get("CLAUDE_CODE_GIT_BASH_PATH") or shutil.which("git")
    )


def _hooks(settings: SettingsFile, is_wanted: Callable[[str], object]) -> list[Hook]:
    found = []
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group_number, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for index, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                command = hook.get("command") if isinstance(hook, dict) else None
                if isinstance(command, str) and is_wanted(f"{command} {hook.get('args', '')}"):
                    found.append(Hook(event, group_number, index, command))
    return found


def _is_ours(command: str) -> bool:
    return f"/{LAUNCHER}" in command and " -I -S " in command


def our_hooks(settings: SettingsFile) -> list[Hook]:
    return _hooks(settings, _is_ours)


def legacy_hooks(settings: SettingsFile) -> list[Hook]:
    return _hooks(settings, _LEGACY_SCRIPT.search)


def remove_hooks(settings: SettingsFile, hooks: list[Hook], keeps_places: bool = False) -> None:
    """A group goes with its last hook. Later ones go first, so that places stay true.

    Codex trusts a hook at its position, so there an empty group holds the place of the user's later ones.
    """
    for hook in reversed(hooks):
        is_alone = len(settings.get(*hook.place[:-1])) == 1
        is_last = len(settings.get("hooks", hook.event)) == hook.group + 1
        settings.remove(hook.place[:-2] if is_alone and (is_last or not keeps_places) else hook.place)


def add_hooks(settings: SettingsFile, command: str, events: Mapping[str, Mapping[str, object]]) -> None:
    """Leave exactly one of ours on each event. One that is there keeps its place, and any timeout."""
    firsts = {hook.event: hook for hook in reversed(our_hooks(settings)) if hook.event in events}
    remove_hooks(settings, [hook for hook in our_hooks(settings) if hook not in firsts.values()])
    for event, fields in events.items():
        if event in firsts:
            settings.set((*firsts[event].place, "command"), command)
        else:
            settings.ensure(("hooks", event), list)
            settings.add(
                ("hooks", event), None, {"hooks": [{"type": "command", "command": command, **fields}]}
            )


def has_status_line(settings: SettingsFile) -> bool:
    command = settings.get("statusLine", "command")
    return isinstance(command, str) and _is_ours(command)


def their_status_line(settings: SettingsFile) -> str | None:
    command = settings.get("statusLine", "command")
    if not isinstance(command, str) or not has_status_line(settings):
        return command if isinstance(command, str) else None
    if not command.startswith(_BEFORE_THEIRS):
        return None
    return shlex.split(command.removeprefix(_BEFORE_THEIRS).rpartition(_AFTER_THEIRS)[0])[0]


def add_status_line(settings: SettingsFile, home: Home, inherited: str | None) -> None:
    """`inherited` is the command of a wider scope, which an entry here would otherwise hide."""
    theirs, ours = their_status_line(settings) or inherited, launcher_command(home, "statusline")
    settings.ensure(("statusLine",), dict)
    settings.set(("statusLine", "type"), "command")
    settings.set(
        ("statusLine", "command"),
        f"{_BEFORE_THEIRS}{shlex.quote(theirs)}{_AFTER_THEIRS}{ours}" if theirs else ours,
    )


def remove_status_line(settings: SettingsFile, was_created: bool) -> None:
    if has_status_line(settings):
        theirs = their_status_line(settings)
        if theirs and not was_created:
            settings.set(("statusLine", "command"), theirs)
        else:
            settings.remove(("statusLine",))


def mcp_entry(home: Home) -> dict[str, object]:
    arguments = ["-E", "-P", "-m", "beast_ledger", "mcp"]
    return {
        "type": "stdio",
        "command": sys.executable,
        "args": arguments,
        "env": {"BEAST_HOME": str(home.root)},
    }


def servers_in(path: Path) -> SettingsFile | None:
    """The file, if it names our server."""
    return SettingsFile(path) if path.is_file() and MCP_NAME.encode() in path.read_bytes() else None


def is_our_server(servers: object) -> bool:
    return isinstance(servers, dict) and "beast_ledger" in str(servers.get(MCP_NAME))


def misplaced_servers(state: SettingsFile) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Our entries under a subfolder or a worktree, where the client never looks, and where each belongs."""
    projects = state.get("projects")
    places = {
        ("projects", folder, "mcpServers"): local_mcp_place(Path(folder))
        for folder, project in (projects.items() if isinstance(projects, dict) else ())
        if isinstance(project, dict) and is_our_server(project.get("mcpServers")) and os.path.isabs(folder)
    }
    return {place: right for place, right in places.items() if place != right}
