"""Finds the folder that a Gemini session ran in. Its file records only a SHA-256 of the path."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

_PATH = re.compile(r"""(?:\b[A-Za-z]:\\|(?<![\w:/])/)[^\n"'`<>|*?]{1,300}""")
_PATH_END = re.compile(r"[\\/\s,;:)]|\.(?:\s|$)|$")
_MOST_PATHS = 500
_MOST_NEIGHBOURS = 20
_NEIGHBOUR_CHARS = 200_000


def chats_folder(session_file: Path) -> Path | None:
    return next((folder for folder in session_file.parents[:2] if folder.name == "chats"), None)


def project_root(session_file: Path, project_hash: str | None, texts: Iterable[str]) -> str | None:
    chats = chats_folder(session_file)
    try:
        if (
            chats
            and (marker := chats.with_name(".project_root")).is_file()
            and (root := _start(marker).strip())
        ):
            return root
        return _named_in(texts, project_hash) or _named_beside(chats or session_file.parent, project_hash)
    except OSError:
        return _named_in(texts, project_hash)


def _start(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_NEIGHBOUR_CHARS)


def _named_in(texts: Iterable[str], project_hash: str | None) -> str | None:
    for path in islice((match[0] for text in texts for match in _PATH.finditer(text)), _MOST_PATHS):
        for end in _PATH_END.finditer(path, 1):
            if hashlib.sha256(path[: end.start()].encode()).hexdigest() == project_hash:
                return path[: end.start()]
    return None


@lru_cache(maxsize=256)
def _named_beside(folder: Path, project_hash: str | None) -> str | None:
    """Another session of the same project may name it."""
    for path in filter(Path.is_file, sorted(folder.glob("session-*.json*"))[:_MOST_NEIGHBOURS]):
        if root := _named_in([_start(path).replace("\\\\", "\\")], project_hash):
            return root
    return None
