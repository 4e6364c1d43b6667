"""Agents other than Claude Code. Each module or package here has an `AGENT`; see docs/development.md."""

from __future__ import annotations

import codecs
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from beast_ledger.pipelines.sources.recorder import Recorder

CLAUDE_CODE = "claude-code"
CLAUDE_RULE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_HEAD_BYTES = 64 * 1024
_CLAUDE_CODE_MARK = re.compile(rb'"(?:parentUuid|uuid|leafUuid)"\s*:')


class Section(NamedTuple):
    """A part of a database that can be read by itself, such as a session."""

    key: str
    mark: object  # Its `repr` changes whenever the section does.
    read: Callable[[Recorder], None]


class Database(NamedTuple):
    name: str  # A glob for its file's name.
    sections: Callable[[str], Iterator[Section]]  # Given its path.


class Agent(NamedTuple):
    name: str  # As `sessions.agent` shows it.
    home: Callable[[], Path]
    session_globs: tuple[str, ...]  # Nothing else under its home is opened: credentials lie there too.
    mark: re.Pattern[bytes]  # Found near the start of its session files, and of no other file.
    read: Callable[[BinaryIO, Recorder], None] | Database  # A function reads a whole file.
    not_applicable: tuple[str, ...] = ()  # Dimensions that its format cannot show.
    rule_file: str | None = None  # The name of the file that it loads its rules from.
    rule_override: str | None = None  # A file that takes its place in the same folder.
    has_imports: bool = False  # Whether `@path` in it loads another.
    rule_fallback: str | None = None  # A name that it looks for if no folder has a `rule_file`.
    more_rule_files: tuple[str, ...] = ()  # Loaded beside the `rule_file`.
    rule_globs: tuple[str, ...] = ()  # Loaded from the git root and the working directory alone.
    own_rules: Callable[[], list[Path]] | None = None  # The user's, if not the `rule_file` in its home.


@cache
def other_agents() -> dict[str, Agent]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return {module.AGENT.name: module.AGENT for module in modules}


def database_named(name: str) -> Agent | None:
    databases = ((each, each.read) for each in other_agents().values() if isinstance(each.read, Database))
    return next((agent for agent, database in databases if fnmatchcase(name, database.name)), None)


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
