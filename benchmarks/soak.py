"""Eight sessions write through the hooks while runs are killed and the disk fills.

The Dagster daemon runs throughout, and readers hold the ledger open. It exits 1 if a row is lost or doubled.
Linux only: the home is a small tmpfs, in a namespace of its own.
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import psutil

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.measure import scratch_environment
from tests.support.ledger import Ledger
from tests.support.transcripts import append, checked_fix, lines, session, unchecked_fix

_BEAST = [sys.executable, "-m", "beast_ledger"]


class Soak:
    def __init__(self, root: Path) -> None:
        self.root, self.home = root, Home(root / "beast")
        self.environment = scratch_environment(root)
        self.is_over, self.is_full = threading.Event(), threading.Event()
        self.counts: Counter[str] = Counter()
        self.turns: list[str] = []
        self.recorded: list[str] = []  # Prompts whose hook ran while there was room.

    def beast(self, *arguments: str, **options) -> subprocess.Popen:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*_BEAST, *arguments], env=self.environment, **quiet | options)

    def write_session(self, seed: int) -> None:
        random, transcript = Random(seed), session(seed, datetime.now(UTC) - timedelta(1))
        path = self.root / "claude" / "projects" / "app" / f"{transcript.session_id}.jsonl"
        settings = json.loads((self.root / "claude" / "settings.json").read_bytes())
        command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        while not self.is_over.wait(random.uniform(0.5, 3)):
            known = len(transcript.rows)
            turn_id = random.choice((checked_fix, unchecked_fix))(transcript)
            data = b"".join(lines(transcript.rows[known:]))
            cut = random.randrange(len(data))
            had_room = not self.is_full.is_set()
            for event, part in (("UserPromptSubmit", data[:cut]), ("Stop", data[cut:])):
                append(path, part)
                payload = {
                    "hook_event_name": event,
                    "session_id": transcript.session_id,
                    "prompt_id": turn_id,
                }
                subprocess.run(
                    command,
                    shell=True,
                    input=json.dumps(
                        payload | {"prompt": "Fix it.", "last_assistant_message": "Fixed."}
                    ).encode(),
                    stdout=subprocess.DEVNULL,
                    env=self.environment,
                    check=True,
                )
            self.turns.append(turn_id)
            self.recorded += [turn_id] if had_room and not self.is_full.is_set() else []

    def kill_refreshes(self) -> None:
        random = Random(0)
        while not self.is_over.is_set():
            had_room = not self.is_full.is_set()
            with self.beast("refresh", stderr=subprocess.PIPE, text=True) as run:
                try:
                    _, error = run.communicate(timeout=random.uniform(1, 25))
                except subprocess.TimeoutExpired:
                    run.kill()
                    self.counts["refreshes killed"] += 1
                    continue
            if not run.returncode:
                self.counts["refreshes done"] += 1
            elif (had_room and not self.is_full.is_set()) or "Traceback" in error:
                self.counts[f"REFRESH FAILED: {error.strip()}"] += 1
            else:
                self.counts[f"refreshes refused on the full disk: {error.strip()}"] += 1

    def read(self) -> None:
        last = 0
        while not self.is_over.is_set():
            with open_ledger(self.home) as connection:
                self.is_over.wait(4)
                ((count, distinct),) = connection.execute(
                    "select count(*), count(distinct turn_id) from turns"
                ).fetchall()
            self.counts["reads" if last <= count == distinct else "WRONG READS"] += 1
            last = count

    def fill_disk(self, seconds: float) -> None:
        filler = self.home.root / "filler"
        self.is_full.set()
        with filler.open("wb", buffering=0) as file:
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                try:
                    file.write(bytes(256 * 1024))
                except OSError:
                    time.sleep(0.05)
        filler.unlink()
        self.is_full.clear()

    def run(self, seconds: float) -> None:
        (self.root / "claude" / "projects" / "app").mkdir(parents=True)
        self.home.config.write_text("background: {minutes_between: 0.3}")
        assert self.beast("install").wait() == 0 and self.beast("refresh").wait() == 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        daemon = self.beast("dev", "--port", str(port), start_new_session=True)
        jobs = [(self.write_session, (seed,)) for seed in range(8)] + [
            (self.kill_refreshes, ()),
            (self.read, ()),
        ]
        threads = [threading.Thread(target=work, args=arguments) for work, arguments in jobs]
        threading.excepthook = lambda failure: self.counts.update([f"THREAD FAILED: {failure.exc_value}"])
        try:
            for thread in threads:
                thread.start()
            time.sleep(seconds * 0.45)
            self.fill_disk(seconds * 0.15)
            time.sleep(seconds * 0.4)
        finally:
            self.is_over.set()
            for thread in threads:
                thread.join()
            self.counts["daemon alive at the end"] = daemon.poll() is None
            self.kill_all(daemon)

    def kill_all(self, daemon: subprocess.Popen) -> None:
        """The daemon's family, and the hooks' detached runs: all that was started with this scratch home."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(daemon.pid, signal.SIGKILL)
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()

    def differences(self) -> list[str]:
        if self.beast("refresh").wait():
            return ["the last refresh failed"]
        ledger, fresh = Ledger(self.home.root), Ledger(self.root / "fresh")
        shutil.copytree(self.home.root / "raw", fresh.home.root / "raw")
        os.environ.update(self.environment)
        ours, theirs = ledger.refresh(is_full=True).contents(), fresh.refresh(is_full=True).contents()
        found = [f"{table} differs from a fresh build" for table in ours if ours[table] != theirs[table]]
        if sorted(ledger.column("select turn_id from turns")) != sorted(self.turns):
            found.append("turns were lost or doubled")
        events = Counter(ledger.column("select prompt_id from hook_events"))
        if wrong := [turn for turn in self.recorded if events[turn] != 2] + [
            turn for turn in events if events[turn] > 2
        ]:
            found.append(f"hook rows of {len(wrong)} turns were lost or doubled")
        self.counts["turns"], self.counts["hook rows"] = len(self.turns), events.total()
        return found + [name for name in self.counts if name.split()[0].isupper()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.inside:
        # As the first process of its own namespace, it inherits detached runs, and none outlives it.
        with tempfile.TemporaryDirectory() as scratch:
            again = [
                sys.executable,
                "-m",
                "benchmarks.soak",
                "--seconds",
                str(options.seconds),
                "--inside",
                scratch,
            ]
            sys.exit(
                subprocess.call(["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", *again])
            )
    soak = Soak(Path(options.inside))
    soak.home.root.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", soak.home.root], check=True)
    soak.run(options.seconds)
    differences = soak.differences()
    print(dict(soak.counts), *differences or ["Nothing was lost or doubled."], sep="\n")
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
