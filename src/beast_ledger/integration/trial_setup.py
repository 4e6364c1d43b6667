"""What in the client's settings, or in what the hooks have to say, would keep a trial from an answer."""

from contextlib import suppress
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.integration import entries
from beast_ledger.integration.installer import only_observes
from beast_ledger.integration.scopes import scopes_to_search
from beast_ledger.integration.settings_file import SettingsFile
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.live.constitution_file import current_text
from beast_ledger.pipelines.features.rules.loading import loaded_files
from beast_ledger.pipelines.sources.agents import CLAUDE_CODE

# For each text on trial: where the snapshot holds it, and what it means if it is not there.
_TEXTS = {
    "drift": ("drift", "text", "The drift block has nothing to say"),
    "phrases": ("drift", "has_phrases", "The drift block holds no phrase"),
    "constitution": ("constitution", "text", "Your Constitution is missing or empty"),
}


def live_obstacles(home: Home, feedback: str) -> list[str]:
    if not home.is_installed:
        return []
    found = []
    for scope in scopes_to_search(home):
        with suppress(LedgerError):  # `beast doctor` reports a damaged file.
            settings = SettingsFile(scope.settings, scope.agent)
            if entries.legacy_hooks(settings):
                found.append(
                    f"{scope.settings} also runs beast-mode or autohealth, whose feedback reaches held-out "
                    "sessions and can hide an effect. Run `beast install --disable-legacy`."
                )
    if only_observes(home):
        found.append("The hooks only observe, so no session is enrolled. Run `beast install`.")
    if feedback in _TEXTS and (snapshot := read_snapshot(str(home.root))):
        part, key, problem = _TEXTS[feedback]
        if not snapshot[part].get(key):
            found.append(f"{problem} at present, so no session is enrolled.")
    return found + _copies_of_constitution(home) if feedback in ("constitution", "all") else found


def _copies_of_constitution(home: Home) -> list[str]:
    """In the rule files that a session started here would load."""
    found = []
    with suppress(LedgerError):  # `beast doctor` reports a file that cannot be read.
        lines = [line.strip() for line in current_text(home).splitlines() if line.strip()]
        for file in loaded_files(CLAUDE_CODE, Path.cwd()):
            text = decode(read_bytes(file.path))
            if 2 * sum(line in text for line in lines) > len(lines):
                found.append(
                    f"{file.path} holds a copy of the Constitution, so both arms get it. Take it out."
                )
    return found
