"""The commands, as `beast --help` groups them."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

# Each command's name, and where in `commands` it is.
SECTIONS = {
    "Your history": {
        "receipt": "receipt:receipt",
        "report": "report:report",
        "flags": "browse.flags:flags",
        "demo": "report:demo",
        "refresh": "ledger:refresh",
        "sql": "ledger:sql",
        "status": "ledger:status",
        "import": "legacy:import_legacy",
    },
    "Finding and reading sessions": {
        "ui": "browse.ui:ui",
        "search": "browse.finding:search",
        "sessions": "browse.finding:sessions",
        "compare": "browse.finding:compare",
        "share": "browse.share:share",
    },
    "Live feedback": {
        "install": "live.setup:install",
        "uninstall": "live.setup:uninstall",
        "doctor": "live.setup:doctor",
        "guard": "guards.group:guard",
        "lessons": "guards.lessons:lessons",
        "why": "live.controls:why",
        "switch": "live.controls:switch",
        "pause": "live.controls:pause",
        "resume": "live.controls:resume",
        "statusline": "live.controls:statusline",
        "mcp": "live.controls:mcp",
    },
    "Day by day, month by month": {
        "digest": "digest:digest",
        "blocklist": "blocklist.group:blocklist",
        "evolve": "evolution:evolve",
        "proposals": "evolution:proposals",
    },
    "Where a session went wrong": {
        "replay": "forensics:replay",
        "forensics": "forensics:forensics",
        "watch": "forensics:watch",
        "notebook": "forensics:notebook",
    },
    "Whether it follows your rules": {"rules": "rules.rules:rules", "audit": "rules.audit:audit"},
    "Whether it changed, and whether feedback helps": {"changes": "changes:changes", "trial": "trial:trial"},
    "How far to trust it": {
        "judge": "judge.group:judge",
        "review": "judge.review:review",
        "calibration": "judge.review:calibration",
    },
    "Your data": {"export": "privacy:export", "forget": "privacy:forget", "restore": "privacy:restore"},
    "The pipeline": {"check": "pipeline:check", "dev": "pipeline:dev"},
}


class _OnDemand(UserDict[str, Any]):
    """To run one command is to import only its own module."""

    def __getitem__(self, name: str) -> Any:
        module, _, function = self.data[name].partition(":")
        return getattr(import_module(f"{__package__}.commands.{module}"), function)


COMMANDS: UserDict[str, click.Command] = _OnDemand(
    {name: place for section in SECTIONS.values() for name, place in section.items()}
)
