"""Codex CLI, whose editor extension and desktop app write the same rollout files."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from beast_ledger.pipelines.sources.agents import Agent
from beast_ledger.pipelines.sources.recorder import Recorder


def _read(file: BinaryIO, out: Recorder) -> None:
    from beast_ledger.pipelines.sources.agents.codex.reader import read  # Most commands only list files.

    read(file, out)


AGENT = Agent(
    "codex",
    lambda: Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser(),
    ("sessions/**/*.jsonl*", "archived_sessions/**/*.jsonl*"),
    re.compile(rb'"type"\s*:\s*"(?:session_meta|response_item|event_msg)"|"record_type"\s*:\s*"state"'),
    _read,
)
