"""Agents other than Claude Code. Each module or package here has an `AGENT`; see docs/agents.md."""

from __future__ import annotations

import codecs
import importlib
import pkgutil
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from beast_ledger.pipelines.sources.recorder import Recorder

CLAUDE_CODE = "claude-code"
CLAUDE_RULE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_HEAD_BYTES = 64 * 1024
_CLAUDE_CODE_MARK = re.compile(rb'"(?:parentUuid|uuid|leafUuid)"\s*:')


class Agent(NamedTuple):
    name: str  # As `sessions.agent` shows it.
    home: Callable[[], Path]
    session_globs: tuple[str, ...]  # Nothing else under its home is opened: credentials lie there too.
    mark: re.Pattern[bytes]  # Found near the start of its session files, and of no other file.
    read: Callable[[BinaryIO, Recorder], None]  # Reads a whole file.
    not_applicable: tuple[str, ...] = ()  # Dimensions that its format cannot show.
    rule_file: str | None = None  # The name of the file that it loads its rules from.
    rule_override: str | None = None  # A file that takes its place in the same folder.
    has_imports: bool = False  # Whether `@path` in it loads another.


@cache
def other_agents() -> dict[str, Agent]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return {module.AGENT.name: module.AGENT for module in modules}


def rule_file_names() -> list[str]:
    """What any agent loads from a project's folder."""
    others = (name for each in other_agents().values() for name in (each.rule_file, each.rule_override))
    return list(dict.fromkeys(Path(name).name for name in (*CLAUDE_RULE_FILES, *others) if name))


def as_utf8(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def head_of(file: BinaryIO) -> bytes:
    file.seek(0)
    return as_utf8(file.read(_HEAD_BYTES))


def writer_of(head: bytes) -> str | None:
    """Name the agent whose mark comes first: one agent's transcript may quote another's."""
    found = _CLAUDE_CODE_MARK.search(head)
    name, end = (CLAUDE_CODE, found.start()) if found else (None, len(head))
    for agent in other_agents().values():
        if found := agent.mark.search(head, 0, end):
            name, end = agent.name, found.start()
    return name
