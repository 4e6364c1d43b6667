"""Finds transcript files, and tells from sizes and times alone which have changed."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.sources.agents import Agent, database_named, head_of, other_agents, writer_of

_LINE_FILES = (".jsonl", ".jsonl.zst")
_TEXT_FILES = (*_LINE_FILES, ".json")
_MAY_HOLD_SECRETS = re.compile(
    r"(?:^|[._-])(?:o?auth|creds?|credentials?|secrets?|tokens?|keys?|accounts?)\.json"
)


class SourceFile(NamedTuple):
    path: str
    size: int
    stamp: str  # Changes whenever the file's content, or our right to read it, may have.
    inode: str

    @property
    def name(self) -> str:
        """The path as it is stored. DuckDB cannot hold a name that is not valid UTF-8."""
        return self.path.encode("utf-8", "backslashreplace").decode()


class Listing(NamedTuple):
    files: list[SourceFile]
    problems: list[str]


def default_transcript_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"


def usual_places() -> list[Path]:
    """Claude Code's transcripts, and the home of each other agent that has one here."""
    homes = (agent.home() for agent in other_agents().values())
    return [default_transcript_folder(), *filter(os.path.isdir, homes)]


def places_of(home: Home) -> list[Path]:
    return side.paths if (side := home.side) else usual_places()


def _agent_homes() -> dict[str, Agent]:
    return {os.path.realpath(agent.home()): agent for agent in other_agents().values()}


def check_paths(paths: Sequence[Path]) -> None:
    """Refuse a PATH that the user gave if it is missing, unreadable or holds no transcript."""
    for path in paths:
        try:
            path.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise LedgerError(f"{path} does not exist. Give a transcript or a folder of them.") from None
        except OSError as error:
            raise LedgerError(
                f"{path} cannot be read: {error.strerror}. Check its folders' permissions."
            ) from None
        if not os.access(path, os.R_OK):
            raise LedgerError(f"{path} cannot be read. Check its permissions.")
        if not (path.is_file() or next(_walk(os.path.realpath(path), _agent_homes(), set(), []), None)):
            raise LedgerError(
                f"{path} holds no transcripts (.jsonl files, Gemini CLI's .json, or opencode.db). "
                f"Claude Code keeps them in {default_transcript_folder()}."
            )


def list_sources(roots: Iterable[Path], known_paths: Iterable[str] = ()) -> Listing:
    """List the transcripts under the roots, and the files read before that still exist."""
    problems: list[str] = []
    paths: set[str] = set()
    visited: set[str] = set()
    homes = _agent_homes()
    for root in roots:
        real = os.path.realpath(root)
        paths.update(_walk(real, homes, visited, problems) if os.path.isdir(real) else [real])
    files = []
    for path in sorted(paths.union(known_paths)):
        try:
            info = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # The client deletes old transcripts. The archive keeps what they said.
        except OSError as error:
            problems.append(f"{path} cannot be read: {error.strerror}")
            continue
        if stat.S_ISREG(info.st_mode):
            stamp = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
            stamp += "" if path.endswith(_TEXT_FILES) else _log_stamp(path)
            files.append(SourceFile(path, info.st_size, stamp, str(info.st_ino)))
    return Listing(files, problems)


def _log_stamp(database: str) -> str:
    """While a database is in use, only its log changes. To open that may change its `ctime`."""
    try:
        info = os.stat(f"{database}-wal")
    except OSError:
        return ""
    return f":{info.st_size}:{info.st_mtime_ns}" if info.st_size else ""


def _walk(root: str, homes: dict[str, Agent], visited: set[str], problems: list[str]) -> Iterator[str]:
    folders = [root]
    while folders:
        folder = folders.pop()
        if folder in visited:
            continue
        visited.add(folder)
        if folder in homes:
            found = (path for pattern in homes[folder].session_globs for path in Path(folder).glob(pattern))
            yield from (os.path.realpath(path) for path in found if _has_transcript_name(path.name))
            continue
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            problems.append(f"{folder} cannot be listed: {error.strerror}")
            continue
        for child in children:
            is_link = child.is_symlink()
            path = os.path.realpath(child.path) if is_link else child.path
            if os.path.isdir(path) if is_link else child.is_dir():
                folders.append(path)
            elif _has_transcript_name(name := child.name.lower()) and (
                not name.endswith(".json") or (not _MAY_HOLD_SECRETS.search(name) and _is_session(path))
            ):
                yield path


def _has_transcript_name(name: str) -> bool:
    # macOS leaves `._name` resource forks beside files that it copies.
    return (name.endswith(_TEXT_FILES) and not name.startswith("._")) or database_named(name) is not None


def _is_session(path: str) -> bool:
    """Most `.json` files are not."""
    if not os.path.isfile(path):  # To open a pipe is to wait for ever.
        return False
    try:
        with open(path, "rb") as file:
            return writer_of(head_of(file)) in other_agents()
    except OSError:
        return False
