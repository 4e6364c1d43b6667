"""The files of `plugin/` that follow from the package. `make plugin` writes them."""

import json
import os
import sys
from pathlib import Path

from beast_ledger import __version__
from beast_ledger.integration import entries
from beast_ledger.integration.clients import CLIENTS
from beast_ledger.integration.plugin import NAME
from beast_ledger.integration.settings_file import SettingsFile
from beast_ledger.integration.skill import audit_steps

HOOKS = "hooks/hooks.json"
_SCRIPT = 'sh "${CLAUDE_PLUGIN_ROOT}/run.sh"'
_SET_UP_SECONDS = 30


def hooks_text() -> str:
    """What `beast install` would add to empty settings, with the plugin's command."""
    settings = SettingsFile(Path(os.devnull))
    entries.add_hooks(settings, f"{_SCRIPT} hook || true", CLIENTS["claude-code"].fields)
    hooks = settings.get("hooks")
    hooks["SessionStart"][0]["hooks"][0].update(command=f"{_SCRIPT} start || true", timeout=_SET_UP_SECONDS)
    events = ",\n".join(f'    "{event}": {json.dumps(groups)}' for event, groups in hooks.items())
    return f'{{\n  "hooks": {{\n{events}\n  }}\n}}\n'


def generated() -> dict[str, str]:
    manifest = {
        "name": NAME,
        "version": __version__,
        "description": "Live feedback, guards and receipts. It needs the beast-ledger Python package.",
        "author": {"name": "Beast Ledger"},
        "license": "MIT",
    }
    return {
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
        HOOKS: hooks_text(),
        "skills/behavior-audit/SKILL.md": audit_steps(f"{_SCRIPT} beast"),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8", newline="\n")
