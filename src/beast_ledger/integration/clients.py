"""The agents that can run our hooks: where each keeps them, on which events, and what it cannot do."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from beast_ledger.hooks.clients import CLAUDE_CODE
from beast_ledger.hooks.entry import EVENTS
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.sources.agents import other_agents

_CANNOT_ASK = (
    "cannot ask you for a guard, so an `ask` stops the call. `beast guard allow ID` lets one through."
)


class Client(NamedTuple):
    name: str
    title: str
    program: str
    file_name: str
    fields: Mapping[str, Mapping[str, object]]  # Of our hook on each event, beside its command.
    notes: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return claude_folder() if self.name == CLAUDE_CODE else other_agents()[self.name].home()

    @property
    def is_here(self) -> bool:
        return self.folder.is_dir() or bool(shutil.which(self.program))


_CLIENTS = (
    Client(
        CLAUDE_CODE, "Claude Code", "claude", "settings.json", {event: {"timeout": 5} for event in EVENTS}
    ),
    Client(
        "codex",
        "Codex",
        "codex",
        "hooks.json",
        {
            event: {"timeout": 5}
            for event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
        }
        | {event: {"timeout": 3} for event in ("Interrupt", "SessionEnd")},  # It warns of any more.
        ("skips a new hook in silence. Start it, type /hooks, and trust ours.", _CANNOT_ASK),
    ),
    Client(
        "gemini",
        "Gemini CLI",
        "gemini",
        "settings.json",
        {
            event: {"name": "beast-ledger", "timeout": 5000}  # In milliseconds.
            for event in (
                "SessionStart",
                "BeforeAgent",
                "BeforeTool",
                "AfterTool",
                "AfterAgent",
                "SessionEnd",
            )
        },
        ("runs hooks only in folders that you trust.", _CANNOT_ASK),
    ),
)
CLIENTS = {client.name: client for client in _CLIENTS}
