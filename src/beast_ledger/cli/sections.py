"""The everyday commands, which `beast --help` shows, and all of them, as `beast help` groups them."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

from beast_ledger.cli.json_keys import JSON_KEYS

EVERYDAY = {
    "Can I merge this?": {
        "receipt": "What the agent really did and checked on this branch.",
        "flags": "What is held against it. Dismiss what is wrong.",
    },
    "How do I stop it doing that again?": {
        "install": "Tell the agent while it works.",
        "guard": "Enforce a rule of your own.",
        "lessons": "What you keep having to say.",
    },
    "Where was that session?": {
        "ui": "Browse it all in a local app.",
        "search": "Find words in prompts, replies, commands and paths.",
    },
    "Did it get worse?": {
        "report": "Sum up your history.",
        "changes": "Whether the agent changed, and when.",
    },
    "Is this working?": {"status": "What has been read, and any problem."},
}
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
        "help": "help:help_command",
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
        "digest": "loops.digest:digest",
        "blocklist": "loops.blocklist.group:blocklist",
        "evolve": "loops.evolution:evolve",
        "proposals": "loops.evolution:proposals",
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
        command = getattr(import_module(f"{__package__}.commands.{module}"), function)
        if name in JSON_KEYS:
            command.epilog = f"JSON: {' '.join(JSON_KEYS[name].split())}"
        return command


COMMANDS: UserDict[str, click.Command] = _OnDemand(
    {name: place for section in SECTIONS.values() for name, place in section.items()}
)
