"""Where the client keeps each scope's settings, and our record of where we are installed."""

import json
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from beast_ledger import LedgerError
from beast_ledger.hooks.background import LAUNCHER
from beast_ledger.hooks.clients import CLAUDE_CODE
from beast_ledger.integration.clients import CLIENTS
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.rules.client_state import claude_folder, project_key, state_file

SCOPES = ("user", "project", "local")


class Scope(NamedTuple):
    settings: Path
    mcp_file: Path
    mcp_place: tuple[str, ...]
    agent: str = CLAUDE_CODE


class Installed(msgspec.Struct):
    """One scope that we are in. `created` lists, by file, the containers that uninstalling may remove."""

    settings: str
    mcp_file: str
    mcp_place: tuple[str, ...]
    installed_at: float
    created: dict[str, list[tuple[str | int, ...]]] = {}
    agent: str = CLAUDE_CODE

    @property
    def scope(self) -> Scope:
        return Scope(Path(self.settings), Path(self.mcp_file), self.mcp_place, self.agent)


def local_mcp_place(folder: Path) -> tuple[str, ...]:
    return "projects", project_key(folder).as_posix(), "mcpServers"


def find_scope(name: str, agent: str = CLAUDE_CODE) -> Scope:
    if agent != CLAUDE_CODE:
        client = CLIENTS[agent]
        if name == "local":
            raise LedgerError(f"{client.title} has no local scope. Use --scope user or --scope project.")
        path = (client.folder if name == "user" else Path.cwd() / f".{agent}") / client.file_name
        return Scope(path, path, ("mcpServers",), agent)
    folder, project, state = claude_folder(), Path.cwd(), state_file()
    return {
        "user": Scope(folder / "settings.json", state, ("mcpServers",)),
        "project": Scope(project / ".claude" / "settings.json", project / ".mcp.json", ("mcpServers",)),
        "local": Scope(project / ".claude" / "settings.local.json", state, local_mcp_place(project)),
    }[name]


def read_installs(home: Home) -> dict[str, Installed]:
    """By settings file. The settings are the truth, so a lost record costs only tidiness."""
    try:
        return msgspec.json.decode(home.installs.read_bytes(), type=dict[str, Installed])
    except (OSError, msgspec.DecodeError):
        return {}


def write_installs(home: Home, installs: dict[str, Installed]) -> None:
    if installs:
        write_private(home.installs, json.dumps(msgspec.to_builtins(installs), indent=2))
    else:
        home.installs.unlink(missing_ok=True)


def scopes_to_search(home: Home) -> list[Scope]:
    """Wherever we have been installed, and the scopes that apply here."""
    known = [*(each.scope for each in read_installs(home).values()), *map(find_scope, SCOPES)]
    others = (
        find_scope(name, agent) for agent in CLIENTS if agent != CLAUDE_CODE for name in ("user", "project")
    )
    known += [
        each for each in others if each.settings.is_file() and LAUNCHER.encode() in each.settings.read_bytes()
    ]
    by_file: dict[str, Scope] = {}
    for scope in known:
        by_file.setdefault(os.path.realpath(scope.settings), scope)
    return list(by_file.values())
