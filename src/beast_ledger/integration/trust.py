"""Whether Codex or Gemini CLI will run the hooks that it has. Only the user grants that."""

import hashlib
import json
import os
import re
import tomllib
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.integration.clients import CLIENTS
from beast_ledger.integration.entries import Hook
from beast_ledger.integration.settings_file import SettingsFile


def obstacle(agent: str, settings: SettingsFile, ours: list[Hook]) -> tuple[str, str] | None:
    """What is found, and its fix."""
    return {"codex": _in_codex, "gemini": _in_gemini}[agent](settings, ours)


def _in_codex(settings: SettingsFile, ours: list[Hook]) -> tuple[str, str] | None:
    path = CLIENTS["codex"].folder / "config.toml"
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise LedgerError(f"{path} cannot be read: {error}. Correct it.") from None
    if config.get("features", {}).get("hooks") is False:
        return f"{path} switches hooks off.", "Remove `hooks = false` under [features]."
    states = config.get("hooks", {}).get("state", {})
    waiting = [hook.event for hook in ours if not _is_trusted(states, settings, hook)]
    if waiting:
        found = f"Codex does not yet trust our hooks on {', '.join(waiting)}, and skips them in silence."
        return found, "Start Codex, type /hooks, and trust them."
    return None


def _is_trusted(states: dict[str, dict[str, object]], settings: SettingsFile, hook: Hook) -> bool:
    """Codex keeps a digest of each hook that was trusted, under its file and position."""
    event = re.sub("(?<=.)([A-Z])", r"_\1", hook.event).lower()
    identity = {"event_name": event, "hooks": [{"async": False} | settings.get(*hook.place)]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    keys = (f"{path}:{event}:{hook.group}:{hook.number}" for path in (settings.path, settings.path.resolve()))
    return any(
        state.get("enabled", True)
        and state.get("trusted_hash") == f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
        for state in (states.get(key, {}) for key in keys)
    )


def _in_gemini(settings: SettingsFile, ours: list[Hook]) -> tuple[str, str] | None:
    folder = CLIENTS["gemini"].folder
    user = SettingsFile(folder / "settings.json", "gemini")
    for each in (settings, user):
        if each.get("hooksConfig", "enabled") is False or "beast-ledger" in (
            each.get("hooksConfig", "disabled") or ()
        ):
            return f"{each.path} switches our hooks off.", "See its `hooksConfig`."
    if (
        user.get("security", "folderTrust", "enabled") is False
        or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
    ):
        return None
    levels = SettingsFile(folder / "trustedFolders.json", "gemini").get()
    places = {
        Path(place).parent if level == "TRUST_PARENT" else Path(place): level
        for place, level in levels.items()
    }
    level = next((places[each] for each in (Path.cwd(), *Path.cwd().parents) if each in places), None)
    if level in ("TRUST_FOLDER", "TRUST_PARENT"):
        return None
    return (
        "Gemini CLI does not trust this folder, so it runs no hook here.",
        "It asks when you start it here.",
    )
