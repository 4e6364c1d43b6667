"""One line for the client's status bar, from the snapshot and the tail of the session's raw file."""

from __future__ import annotations

import _thread
import os
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.run import name_of, row_prefix
from beast_ledger.hooks.snapshot import for_place, read_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row

_STATES = {
    "checked": "code checked",
    "unchecked": "code UNCHECKED",
    "failed": "check FAILED",
    "unknown": "check unclear",
}
_STALE_DAYS = 2
_TAIL_BYTES = 512 * 1024
_STDIN_SECONDS = 0.5


def print_status_line(home: str) -> None:
    sent = _payload()
    os.write(1, f"{status_line(home, name_of(sent.get('session_id')), str(sent.get('cwd', '')))}\n".encode())


def _payload() -> Row:
    """From stdin, if the client sends it promptly."""
    from beast_ledger.hooks.entry import read_payload

    found: list[Row] = [{}]
    done = _thread.allocate_lock()

    def read() -> None:
        try:  # noqa: SIM105
            found[0] = read_payload()
        except (OSError, ValueError, RecursionError):
            pass
        done.release()

    if not os.isatty(0):
        done.acquire()
        _thread.start_new_thread(read, ())
        done.acquire(timeout=_STDIN_SECONDS)
    return found[0]


def status_line(home: str, session_id: str | None, cwd: str = "") -> str:
    snapshot = read_snapshot(home)
    snapshot = snapshot and for_place(snapshot, cwd)
    parts = [f"Beast {snapshot['rates']['line']}" if snapshot else "Beast"]
    if session_id:
        parts[:0] = _check_state(home, session_id, snapshot)
        batches = files.latest_rows(
            files.session_file(home, session_id), _TAIL_BYTES, (row_prefix("PostToolBatch"),)
        )
        healths = (
            kept["health"] for batch in batches for kept in batch.get("calls", [])[::-1] if "health" in kept
        )
        if (health := next(healths, None)) is not None:
            parts.append(f"health {health:.2f}")
    return " | ".join(_badges(home, snapshot) + parts)  # A narrow screen cuts the end off.


def _check_state(home: str, session_id: str, snapshot: Row | None) -> list[str]:
    """Of the code that the session has changed. With none, it says nothing."""
    from beast_ledger.hooks.turns import TAIL_BYTES, Record
    from beast_ledger.models.reading.checking import Trail, check_state
    from beast_ledger.models.text.patterns import use_cache

    use_cache(f"{home}/{files.PATTERNS}")
    trail = Trail(tuple(snapshot["detectors"]["check_commands"]) if snapshot else ())
    for turn in Record(files.session_file(home, session_id), TAIL_BYTES).turns:
        trail.add(turn)
    state = check_state(trail)
    return [_STATES[state.state]] if state.change else []


def _badges(home: str, snapshot: Row | None) -> list[str]:
    badges = ["PAUSED"] if os.path.exists(f"{home}/{files.PAUSED}") else []
    if snapshot is None:
        badges.append("NO SNAPSHOT")
    elif (days := int(time.time() - snapshot["generated_at"]) // 86_400) >= _STALE_DAYS:
        badges.append(f"STALE {days}d")
    if evolution := snapshot and snapshot.get("evolution"):
        days = int(time.time() - evolution["last_run_at"]) // 86_400
        badges += [f"EVOL STALE {days}d"] if days >= evolution["stale_days"] else []
    badges += ["GUARD ERR"] if snapshot and snapshot.get("guard_problem") else []
    if faults := files.recent_faults(home):
        badges.append(f"HOOK ERR x{len(faults)}")
    if os.path.isdir(failures := f"{home}/{files.FAILURES}"):
        for name in sorted(name for name in os.listdir(failures) if name.endswith(".txt") and name[0] != "."):
            count = files.read_bytes(f"{failures}/{name}").partition(b" ")[0]
            badges.append(
                f"{name[:-4].upper()} ERR" + (f" x{int(count)}" if count.isdigit() and int(count) else "")
            )
    return badges
