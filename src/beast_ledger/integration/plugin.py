"""The package's side of the plugin: what its script asks of us, and whether the client has it on."""

import os
from contextlib import suppress
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.hooks.entry import STAND_DOWN
from beast_ledger.hooks.plugin import local_settings
from beast_ledger.hooks.run import is_set
from beast_ledger.integration import entries, installer
from beast_ledger.integration.scopes import SCOPES, find_scope
from beast_ledger.pipelines.core.failures import recording_failure
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.features.rules.hook_settings import read_settings

NAME = "beast-ledger"


def enabled_plugin() -> str | None:
    """Its name with its marketplace's, if it is on in the working directory. The narrowest scope decides."""
    switches: dict[str, object] = {}
    shared = (find_scope(name).settings for name in ("user", "project"))
    for path in (*shared, *map(Path, sorted(local_settings(os.getcwd()), key=len))):
        found = read_settings(path).get("enabledPlugins")
        switches |= found if isinstance(found, dict) else {}
    return next((key for key, is_on in switches.items() if is_on and key.startswith(f"{NAME}@")), None)


def cached_copies(key: str) -> list[Path]:
    plugins = read_settings(claude_folder() / "plugins" / "installed_plugins.json").get("plugins")
    records = plugins.get(key) if isinstance(plugins, dict) else None
    listed = records if isinstance(records, list) else []
    return [
        Path(str(each["installPath"])) for each in listed if isinstance(each, dict) and "installPath" in each
    ]


def set_up(home: Home) -> None:
    """A session is waiting, so history is left to the refresh that its first hook starts."""
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot

    if not (home.side or any(map(is_set, STAND_DOWN))):
        installer.prepare_home(home)
        with recording_failure(home, "snapshot"):
            publish_snapshot(home)


def _has_installed_server() -> bool:
    for scope in map(find_scope, SCOPES):
        with suppress(LedgerError):
            if (file := entries.servers_in(scope.mcp_file)) and entries.is_our_server(
                file.get(*scope.mcp_place)
            ):
                return True
    return False


def main(task: str) -> int:
    os.umask(0o077)
    home = Home.from_environment()
    if task == "set-up":
        set_up(home)
    elif task == "mcp" and not _has_installed_server():
        from beast_ledger.integration.mcp_server import make_server

        make_server(home).run()
    else:
        return 1  # For `mcp`, the script then offers no tools.
    return 0
