"""Plans and applies `beast install` and `beast uninstall`. Planning writes nothing."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.background import WAITING
from beast_ledger.hooks.clients import CLAUDE_CODE
from beast_ledger.integration import entries
from beast_ledger.integration.clients import CLIENTS
from beast_ledger.integration.json_text import Place
from beast_ledger.integration.scopes import (
    Installed,
    Scope,
    find_scope,
    local_mcp_place,
    read_installs,
    scopes_to_search,
    write_installs,
)
from beast_ledger.integration.settings_file import SettingsFile
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.live import constitution_file
from beast_ledger.pipelines.features.rules.client_state import state_file

DEFAULT_CONSTITUTION = constitution_file.DEFAULT


@dataclass(frozen=True)
class Wishes:
    observe_only: bool = False
    statusline: bool = False
    mcp: bool = False
    disable_legacy: bool = False


def plan_install(home: Home, scope: Scope, wishes: Wishes) -> list[SettingsFile]:
    """The files to change, as they would be. The settings come first."""
    client = CLIENTS[scope.agent]
    flags = [entries.OBSERVE_ONLY] if wishes.observe_only else []
    if scope.agent != CLAUDE_CODE:
        if sys.platform == "win32":
            raise LedgerError(f"Our hooks for {client.title} need a Unix shell. Run both under WSL.")
        settings = SettingsFile(scope.settings, scope.agent)
        entries.add_hooks(
            settings, entries.launcher_command(home, "--agent", scope.agent, *flags), client.fields
        )
        return [settings]
    if entries.lacks_shell():
        raise LedgerError(
            "The hooks need Git Bash. Put Git for Windows on PATH, or set CLAUDE_CODE_GIT_BASH_PATH."
        )
    settings = SettingsFile(scope.settings)
    if wishes.disable_legacy:
        entries.remove_hooks(settings, entries.legacy_hooks(settings))
    entries.add_hooks(settings, entries.launcher_command(home, *flags), client.fields)
    if wishes.statusline or entries.has_status_line(settings):
        # A project's settings are shared, and the user's own command may hold a secret.
        is_local = scope.settings.name == "settings.local.json"
        inherited = entries.their_status_line(SettingsFile(find_scope("user").settings)) if is_local else None
        entries.add_status_line(settings, home, inherited)
    planned = {scope.settings: settings}
    if (state := entries.servers_in(state_file())) and (misplaced := entries.misplaced_servers(state)):
        planned[state.path] = state
        for place, right in misplaced.items():
            _remove_server(home, state, place)
            _add_server(home, state, right)
    if wishes.mcp:
        _add_server(home, planned.setdefault(scope.mcp_file, SettingsFile(scope.mcp_file)), scope.mcp_place)
    return list(planned.values())


def _add_server(home: Home, servers: SettingsFile, place: tuple[str, ...]) -> None:
    servers.ensure(place, dict)
    servers.set((*place, entries.MCP_NAME), entries.mcp_entry(home))


def _remove_server(home: Home, servers: SettingsFile, place: tuple[str, ...]) -> None:
    servers.remove((*place, entries.MCP_NAME))
    # Installs from several folders of one repository share a place.
    created = (each.created.get(str(servers.path), []) for each in read_installs(home).values())
    servers.remove_if_empty(
        list({each for places in created for each in places if each == place[: len(each)]})
    )


def ensure_constitution(home: Home) -> None:
    if not home.constitution.exists():
        write_private(home.constitution, DEFAULT_CONSTITUTION.read_bytes())


def prepare_home(home: Home) -> None:
    home.create()
    write_private(home.launcher, entries.launcher_text())
    write_private(home.interpreter, entries.interpreter_text())
    ensure_constitution(home)
    (home.root / files.FAULTS).unlink(missing_ok=True)  # They were of the install that this replaces.


def apply_install(home: Home, scope: Scope, planned: list[SettingsFile]) -> list[Path]:
    """Returns the backups made."""
    backups = [file.save(home) for file in planned]
    installs = read_installs(home)
    record = installs.setdefault(
        str(scope.settings), Installed(str(scope.settings), str(scope.mcp_file), scope.mcp_place, time.time())
    )
    record.mcp_place, record.agent = scope.mcp_place, scope.agent
    for file in planned:
        record.created[str(file.path)] = list(
            dict.fromkeys([*record.created.get(str(file.path), []), *file.created])
        )
    write_installs(home, installs)
    return [backup for backup in backups if backup]


def only_observes(home: Home) -> bool:
    """Whether every hook that we installed gives no feedback."""
    ours = []
    for scope in scopes_to_search(home):
        with suppress(LedgerError):  # `beast doctor` reports it.
            ours += entries.our_hooks(SettingsFile(scope.settings, scope.agent))
    return bool(ours) and all(entries.OBSERVE_ONLY in hook.command for hook in ours)


def _created(home: Home, scope: Scope, path: Path) -> list[Place] | None:
    record = read_installs(home).get(str(scope.settings))
    return record.created.get(str(path)) if record else None


def plan_uninstall(home: Home, scope: Scope) -> list[SettingsFile]:
    settings = SettingsFile(scope.settings, scope.agent)
    ours = entries.our_hooks(settings)
    created = _created(home, scope, scope.settings)
    entries.remove_hooks(settings, ours, keeps_places=scope.agent == "codex")
    entries.remove_status_line(settings, ("statusLine",) in (created or []))
    if ours:
        emptied: list[Place] = [("hooks",), *(("hooks", hook.event) for hook in ours)]
        settings.remove_if_empty(emptied if created is None else created)
    planned = [settings]
    if scope.agent == CLAUDE_CODE and (servers := entries.servers_in(scope.mcp_file)):
        own = scope.mcp_place
        right = local_mcp_place(Path(own[1])) if own[0] == "projects" else own
        misplaced = [
            place for place, belongs in entries.misplaced_servers(servers).items() if belongs == right
        ]
        for place in (*misplaced, right):
            if entries.is_our_server(servers.get(*place)):
                _remove_server(home, servers, place)
        planned.append(servers)
    return [file for file in planned if file.is_changed]


def apply_uninstall(home: Home, scope: Scope, planned: list[SettingsFile]) -> None:
    for file in planned:
        file.save(home, may_delete=() in (_created(home, scope, file.path) or []))
    if planned and scope.settings != find_scope("user", scope.agent).settings:
        with suppress(OSError):  # A project's folder goes too, if our file was all that it held.
            scope.settings.parent.rmdir()
    installs = read_installs(home)
    if installs.pop(str(scope.settings), None):
        write_installs(home, installs)
    if not installs:
        # Sessions that are still open have loaded our hooks. With no launcher, those do nothing.
        home.launcher.unlink(missing_ok=True)
        files.drop_marker(str(home.root), WAITING)
