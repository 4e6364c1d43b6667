"""Reads `snapshot.json`: all that the hooks need, worked out beforehand."""

from __future__ import annotations

from beast_ledger.hooks import files
from beast_ledger.models.text import cpython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row

FORMAT = 1
_PARTS = {
    "generated_at": float,
    "expires_at": float,
    "stamps": dict,
    "switches": dict,
    "detectors": dict,
    "background": dict,
    "constitution": dict,
    "drift": dict,
    "rates": dict,
}


def read_snapshot(home: str) -> Row | None:
    """None if it is absent, damaged or of another format."""
    try:
        snapshot = cpython.loads(files.read_bytes(f"{home}/{files.SNAPSHOT}"))
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(snapshot, dict) or snapshot.get("v") != FORMAT:
        return None
    return snapshot if all(isinstance(snapshot.get(part), kind) for part, kind in _PARTS.items()) else None


def for_place(snapshot: Row, folder: str) -> Row:
    """With the settings of the innermost project that has its own."""
    if not snapshot.get("projects"):
        return snapshot
    from beast_ledger.hooks.repositories import is_excluded

    own = (each for each in snapshot["projects"] if is_excluded(folder, each["folders"]))
    return snapshot | next(own, {})


def settings_stamps(home: str) -> dict[str, str]:
    """The state of the files that the user edits. A snapshot with other stamps is out of date."""
    return {name: files.stamp(f"{home}/{name}") for name in ("config.yaml", "constitution.md", "guards.yaml")}
