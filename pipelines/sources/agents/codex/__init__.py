"""Codex CLI, whose editor extension and desktop app write the same rollout files."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from beast_ledger.pipelines.sources.agents import Agent, head_of

if TYPE_CHECKING:
    from beast_ledger.pipelines.sources.recorder import Recorder

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def _read(file: BinaryIO, out: Recorder) -> None:
    from beast_ledger.pipelines.sources.agents.codex import (  # Most commands only list files.
        compressed,
        reader,
    )

    (compressed.read if head_of(file).startswith(_ZSTD_MAGIC) else reader.read)(file, out)


AGENT = Agent(
    "codex",
    lambda: Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser(),
    ("sessions/**/*.jsonl*", "archived_sessions/**/*.jsonl*"),
    re.compile(
        rb'"type"\s*:\s*"(?:session_meta|response_item|event_msg)"|"record_type"\s*:\s*"state"|\A'
        + re.escape(_ZSTD_MAGIC)
    ),
    _read,
    rule_file="AGENTS.md",
    rule_override="AGENTS.override.md",
)
