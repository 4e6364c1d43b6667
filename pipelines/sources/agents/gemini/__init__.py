"""Gemini CLI."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from beast_ledger.pipelines.sources.agents import Agent

if TYPE_CHECKING:
    from beast_ledger.pipelines.sources.recorder import Recorder


def _read(file: BinaryIO, out: Recorder) -> None:
    from beast_ledger.pipelines.sources.agents.gemini.reader import read  # Most commands only list files.

    read(file, out)


AGENT = Agent(
    "gemini",
    lambda: Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser() / ".gemini",
    ("tmp/*/chats/**/*.json*",),
    re.compile(
        rb'"projectHash"\s*:\s*"[^"]{0,256}"\s*,\s*"(?:startTime|sessionId|messages)"'
        rb'|"type"\s*:\s*"gemini"\s*,\s*"content"'
    ),
    _read,
    # It files a call under the message before, and does not record which calls were sent together.
    not_applicable=("parallelism",),
    rule_file="GEMINI.md",
    has_imports=True,
)
