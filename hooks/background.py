"""Closes the loop with no daemon: a hook leaves a small process that waits, then runs what is due.

It waits, rather than skipping, so that the last turn of a day is scored before the next day's first prompt.
"""

from __future__ import annotations

import os
import sys
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import read_snapshot

LAUNCHER = "beast_hook.py"
WAITING = "refresh.waiting"
LAST_REFRESH = "refresh.last"
DEFAULT_MINUTES = 15

_HEARTBEAT_SECONDS = 2  # Also lets the client finish writing the turn, which lags its Stop hook.
_DEAD_AFTER_SECONDS = 60
_SNAPSHOT_RETRY_SECONDS = 300


def request_refresh(home: str) -> None:
    if _take(home, WAITING, _DEAD_AFTER_SECONDS):
        _detach(home, "refresh")


def request_snapshot(home: str, stamps: dict[str, str]) -> None:
    """The user has edited a setting, which must not wait for the next refresh."""
    state = ".".join([*stamps.values(), files.stamp(f"{home}/{files.SNAPSHOT}")])
    if _take(home, f"snapshot.{state}", _SNAPSHOT_RETRY_SECONDS):
        _detach(home, "snapshot")


def _take(home: str, marker: str, seconds: float) -> bool:
    if files.marker_age(home, marker) < seconds:
        return False
    files.drop_marker(home, marker)
    return files.claim_marker(home, marker)


def _detach(home: str, task: str) -> None:
    """The child gets its own process group and no pipe of ours, or the client would wait for it."""
    command = [sys.executable, "-I", "-S", f"{home}/{LAUNCHER}", "background", task]
    if sys.platform == "win32":
        import subprocess

        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
        nowhere = subprocess.DEVNULL
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags)
    else:
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        try:
            os.posix_spawn(command[0], command, os.environ, file_actions=streams, setsid=True)
        except NotImplementedError:  # A Python built for old systems, as conda's is.
            os.posix_spawn(command[0], command, os.environ, file_actions=streams, setpgroup=0)


def run_detached(home: str, task: str) -> None:
    os.chdir(os.path.abspath(os.sep))  # Don't hold the user's project folder.
    if sys.platform != "win32":
        os.nice(15)
        os.closerange(3, 256)
    if task == "refresh" and not _wait_for_turn(home):
        return
    import subprocess

    # -E and -P keep the PYTHONPATH and modules of the user's project out of our process.
    command = [sys.executable, "-E", "-P", "-m", "beast_ledger.pipelines.background", task]
    done = subprocess.run(command, env=os.environ | {"BEAST_HOME": home}, capture_output=True, check=False)
    if done.returncode and os.path.isdir(home):
        last_words = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        files.record_fault(home, "background", f"exit code {done.returncode}: {last_words}")


def _wait_for_turn(home: str) -> bool:
    while True:
        time.sleep(_HEARTBEAT_SECONDS)
        try:
            os.utime(f"{home}/{files.MARKERS}/{WAITING}")
        except FileNotFoundError:
            return False  # Uninstalled, or the home is gone.
        snapshot = read_snapshot(home)
        settings = snapshot["background"] if snapshot else {}
        if not settings.get("enabled", True):
            files.drop_marker(home, WAITING)
            return False
        if files.marker_age(home, LAST_REFRESH) >= 60 * settings.get("minutes_between", DEFAULT_MINUTES):
            files.touch_marker(home, LAST_REFRESH)
            return True
