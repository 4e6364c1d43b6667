"""GitHub Copilot CLI."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from beast_ledger.pipelines.sources.agents import Agent

if TYPE_CHECKING:
    from beast_ledger.pipelines.sources.recorder import Recorder


def _read(file: BinaryIO, out: Recorder) -> None:
    from beast_ledger.pipelines.sources.agents.copilot.reader import read  # Most commands only list files.

    read(file, out)


def _home() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or "~/.copilot").expanduser()


AGENT = Agent(
    "copilot",
    _home,
    ("session-state/*/events.jsonl", "session-state/*.jsonl"),
    re.compile(rb'"type"\s*:\s*"(?:session\.start|(?:user|assistant)\.message)"\s*,\s*"data"'),
    _read,
    rule_file=".github/copilot-instructions.md",
    more_rule_files=("AGENTS.md", "CLAUDE.md", "GEMINI.md"),
    rule_globs=(".github/instructions/**/*.instructions.md", ".claude/rules/**/*.md"),
    has_imports=True,
    own_rules=lambda: [
        _home() / "copilot-instructions.md",
        *sorted(_home().glob("instructions/**/[!.]*.instructions.md")),
    ],
)
