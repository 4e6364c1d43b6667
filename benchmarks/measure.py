"""Times a command, and samples the memory of all its processes."""

import contextlib
import os
import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def scratch_environment(root: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    folders = {"HOME": root, "CLAUDE_CONFIG_DIR": root / "claude", "BEAST_HOME": root / "beast"}
    return inherited | {name: str(folder) for name, folder in folders.items()}


def measure(command: list[str], environment: dict[str, str]) -> Cost:
    """Memory is the sum of resident sets, which counts shared libraries once for each process."""
    peak = 0
    is_done = threading.Event()

    def sample(parent: psutil.Process) -> None:
        nonlocal peak
        while not is_done.wait(0.2):
            with contextlib.suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))

    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        threading.Thread(target=sample, args=(psutil.Process(process.pid),), daemon=True).start()
        code = process.wait()
    seconds = time.perf_counter() - started
    is_done.set()
    if code:
        raise SystemExit(f"{' '.join(command)} exited with {code}")
    return Cost(seconds, peak / 1e6)
