"""Which sessions the hooks leave alone: those of an excluded project, and those that were erased."""

from __future__ import annotations

import os
import sys

from beast_ledger.hooks import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.run import HookRun

_SETTING = "exclude_projects"
_QUOTES = " \t\u00a0'\"“”‘’"


def hashed(text: str) -> str:
    """As the SQL macro of the same name."""
    try:  # `hashlib` loads OpenSSL, which takes longer than a whole hook.
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        sha256 = __import__("hashlib").sha256
    return str(sha256(text.encode("utf-8", "replace")).hexdigest()[:20])


def marker_name(folder: str, session_hash: str) -> str:
    """Says that the session was seen in that excluded folder, though it may leave, or its worktree go."""
    return f"excluded.{hashed(folder)}.{session_hash}"


def is_left_alone(run: HookRun) -> bool:
    erased = _bytes_of(f"{run.home}/{files.ERASURES}")
    return bool(erased and hashed(run.session_id).encode() in erased) or _is_excluded(run)


def _is_excluded(run: HookRun) -> bool:
    config = f"{run.home}/config.yaml"
    is_sure = run.snapshot is not None and run.snapshot["stamps"].get("config.yaml") == files.stamp(config)
    folders = run.snapshot.get("excluded") if run.snapshot and is_sure else _maybe_listed(_bytes_of(config))
    if not folders:
        return False
    from beast_ledger.hooks.repositories import is_excluded

    places = {run.folder, run.text("cwd")}
    for folder in folders:
        marker = marker_name(folder, hashed(run.session_id))
        if os.path.exists(f"{run.home}/{files.MARKERS}/{marker}"):
            return True
        if any(place and is_excluded(place, [folder]) for place in places):
            if is_sure:
                files.claim_marker(run.home, marker)
            return True
    return False


def _maybe_listed(config: bytes) -> list[str]:
    """With no snapshot of these settings, and no YAML parser, each piece of the list counts as a folder."""
    if not config:
        return []
    from beast_ledger.hooks.repositories import with_aliases
    from beast_ledger.models.text.saved_text import decode

    lines = (line.partition(" #")[0] for line in decode(config).split("\n") if line.strip()[:1] != "#")
    pieces = []
    for listed in "\n".join(lines).split(_SETTING)[1:]:
        for number, line in enumerate(listed.lstrip(_QUOTES + ":").split("\n")):
            if number and line[:1].isalpha() and ":" in line:
                break  # The next setting.
            item = line.strip().removeprefix("- ").replace("\\\\", "\\").replace("''", "'")
            pieces += [item, *item.replace("[", ",").replace("]", ",").split(",")]
            pieces += [*item.split('"')[1::2], *item.split("'")[1::2]]
    return with_aliases([piece.strip(_QUOTES) for piece in pieces if piece.strip(_QUOTES + "/\\.")])


def _bytes_of(path: str) -> bytes:
    try:
        return files.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return b""
