"""OpenCode, which keeps every session in one SQLite file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from beast_ledger.pipelines.sources.agents import Agent, Database, Section

_FILE = "opencode*.db"  # A build of another channel adds its name.


def _sections(path: str) -> Iterator[Section]:
    from beast_ledger.pipelines.sources.agents.opencode.store import (
        sections,
    )  # Most commands only list files.

    return sections(path)


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser() / "opencode"


def _own_rules() -> list[Path]:
    own = _folder("XDG_CONFIG_HOME", "~/.config") / "AGENTS.md"
    return [own if os.path.isfile(own) else Path.home() / ".claude" / "CLAUDE.md"]


AGENT = Agent(
    "opencode",
    lambda: _folder("XDG_DATA_HOME", "~/.local/share"),
    (_FILE,),
    re.compile(rb"\ASQLite format 3\x00"),
    Database(_FILE, _sections),
    rule_file="AGENTS.md",
    rule_fallback="CLAUDE.md",
    own_rules=_own_rules,
)
