"""The few things that a hook does to files: append a row, read rows from the end, and leave a marker."""

from __future__ import annotations

import os
import sys
import time

from beast_ledger.models.text import cpython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Row = dict[str, Any]

DEFAULT_HOME = "~/.beast-ledger"
RAW_HOOKS = "raw/hooks"
FAULTS = "raw/faults.jsonl"
ERASURES = "raw/journal/erasures.jsonl"
FAILURES = "failures"
MARKERS = "markers"
SNAPSHOT = "snapshot.json"
PATTERNS = "patterns.cache"
PAUSED = "paused"

_BINARY = getattr(os, "O_BINARY", 0)
_CHUNK = 64 * 1024
_FAR_CHUNK = 32 * _CHUNK
_LOCK_TRIES = 100
_LARGEST_FAULTS = 1024 * 1024


def safe_name(text: str) -> str:
    """A file name for an id. Ids are untrusted, so an odd one is replaced by its checksum."""
    if len(text) <= 100 and text.isascii() and text.replace("-", "").replace("_", "").isalnum():
        return text
    from beast_ledger.models.text.clipping import digest

    return f"odd-{digest(text)}"


def session_file(home: str, session_id: str) -> str:
    return f"{home}/{RAW_HOOKS}/{safe_name(session_id)}.jsonl"


def read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def stamp(path: str) -> str:
    """Changes when the file does; "" if there is none."""
    try:
        info = os.stat(path)
    except OSError:
        return ""
    return f"{info.st_size}-{info.st_mtime_ns}"


def _open(path: str, flags: int) -> int:
    try:
        return os.open(path, flags | os.O_CREAT | _BINARY, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        return os.open(path, flags | os.O_CREAT | _BINARY, 0o600)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # Locks bar readers there, so lock past the end.
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def append_row(path: str, row: Row) -> None:
    append_lines(path, cpython.dumps(row) + b"\n")


def append_lines(path: str, line: bytes) -> None:
    """Append in one write. The lock is best effort: a stuck holder must not cost a row or hold the agent."""
    descriptor = _open(path, os.O_RDWR | os.O_APPEND)
    try:
        for _ in range(_LOCK_TRIES):
            if _try_lock(descriptor):
                break
            time.sleep(0.002)
        if size := os.fstat(descriptor).st_size:
            os.lseek(descriptor, size - 1, os.SEEK_SET)
            if os.read(descriptor, 1) != b"\n":  # A full disk tore the last row.
                line = b"\n" + line
        if os.write(descriptor, line) < len(line):
            raise OSError("the disk is full")
    finally:
        os.close(descriptor)


def latest_rows(
    path: str, most_bytes: int, prefixes: tuple[bytes, ...] = (b"{",), fading: tuple[bytes, ...] = ()
) -> Iterator[Row]:
    """Yield rows that start with one of the prefixes, the newest first, reading only as far as is asked.

    Rows with a `fading` ending are passed over, unparsed, beyond the last two megabytes.
    """
    try:
        file = open(path, "rb", buffering=0)  # noqa: SIM115
    except (FileNotFoundError, NotADirectoryError):
        return
    with file:
        end = file.seek(0, os.SEEK_END)
        floor, carried, size = max(0, end - most_bytes), b"", _CHUNK
        while end > floor:
            start = max(floor, end - size)
            file.seek(start)
            lines = (file.read(end - start) + carried).split(b"\n")
            faded = fading if size >= _FAR_CHUNK else ()
            carried, end, size = lines.pop(0) if start else b"", start, min(size * 2, _FAR_CHUNK)
            for line in reversed(lines):
                if line.startswith(prefixes) and not line.endswith(faded):
                    try:
                        row = cpython.loads(line)
                    except ValueError:
                        continue
                    yield row


def claim_marker(home: str, name: str) -> bool:
    """Create a marker, and tell whether this process was the one to do so."""
    try:
        os.close(_open(f"{home}/{MARKERS}/{name}", os.O_WRONLY | os.O_EXCL))
    except FileExistsError:
        return False
    return True


def marker_age(home: str, name: str) -> float:
    """Seconds since the marker was touched. One that is absent, or in the future, is infinitely old."""
    try:
        age = time.time() - os.stat(f"{home}/{MARKERS}/{name}").st_mtime
    except OSError:
        return float("inf")
    return age if age > -60 else float("inf")


def touch_marker(home: str, name: str) -> None:
    if not claim_marker(home, name):
        os.utime(f"{home}/{MARKERS}/{name}")


def drop_marker(home: str, name: str) -> None:
    try:  # noqa: SIM105
        os.unlink(f"{home}/{MARKERS}/{name}")
    except FileNotFoundError:
        pass


def take_marker(home: str, name: str, seconds: float) -> bool:
    """Remove a marker that is no older than that, and tell whether this process was the one to do so."""
    try:
        is_fresh = marker_age(home, name) < seconds
        os.unlink(f"{home}/{MARKERS}/{name}")
    except FileNotFoundError:
        return False
    return is_fresh


def record_fault(home: str, event: str, fault: str) -> None:
    """Keep a fault for `beast status`, if the disk allows."""
    path = f"{home}/{FAULTS}"
    try:
        if not os.path.exists(path) or os.path.getsize(path) < _LARGEST_FAULTS:
            append_row(path, {"v": 1, "at": time.time(), "event": event, "fault": fault[:300]})
    except OSError:
        pass


def recent_faults(home: str) -> list[Row]:
    """Those of the last day, the newest first."""
    since = time.time() - 86_400
    return [row for row in latest_rows(f"{home}/{FAULTS}", _CHUNK // 2) if row["at"] > since]
