"""A month in the life: a corpus arrives day by day, while all else runs, is killed, and meets a full disk.

Live sessions write through the hooks, which start background work. Everyday commands run, the app is read
and takes verdicts, and the Dagster daemon is up. It exits 1 unless the ledger at the end equals one built
from scratch. Linux only: the home is a small tmpfs, in a namespace of its own.
"""

import argparse
import contextlib
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from http.cookiejar import CookieJar
from pathlib import Path
from random import Random
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil

from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.history import daily_pieces
from benchmarks.measure import scratch_environment
from tests.support.ledger import Ledger
from tests.support.transcripts import append, lines, session

_BEAST = [sys.executable, "-m", "beast_ledger"]
_DAYS = 30
_FULL_DAYS = (9, 10, 20)
_COMMANDS = (
    "refresh",
    "receipt",
    "flags --days 3650",
    "flags dismiss {flag}",
    "guard list",
    "guard add 'Rule {number}.' --check 'forbid: run tool{number}' --yes",
    "search test",
    "lessons",
    "report --no-open",
    "status",
)
_PAGES = ("/", "/sessions", "/search?q=test", "/projects", "/flags")


class Soak:
    def __init__(self, root: Path, agents: int) -> None:
        self.root, self.home, self.agents = root, Home(root / "beast"), agents
        self.history, self.shop = root / "claude" / "projects", root / "shop"
        self.environment = scratch_environment(root)
        self.is_over = threading.Event()
        self.disk_changes = 0  # Odd while it is full.
        self.counts: Counter[str] = Counter()  # A name that opens in capitals is a fault.
        self.turns: list[str] = []
        self.recorded: list[str] = []  # Prompts whose hooks ran while there was room.
        self.flags: list[str] = []  # Of the live sessions, and not yet marked.
        self.verdicts: dict[str, str] = {}  # Those that were acknowledged.
        self.taken: set[str] = set()

    def beast(self, *arguments: str, **options) -> subprocess.Popen:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.Popen(
            [*_BEAST, *arguments], env=self.environment, cwd=self.shop, text=True, **quiet | options
        )

    def had_room(self, since: int) -> bool:
        return self.disk_changes == since and since % 2 == 0

    def note_failure(self, what: str, error: str, since: int) -> None:
        is_explained = not self.had_room(since) and not re.search("Traceback|BEAST_DEBUG", error)
        self.counts["refused on the full disk" if is_explained else f"FAILED {what}: {error[-300:]}"] += 1

    def take_flag(self) -> str | None:
        """Each is marked once, so that its last verdict is known."""
        flag = next((each for each in self.flags if each not in self.taken), None)
        self.taken.add(flag or "")
        return flag

    def write_session(self, seed: int) -> None:
        random = Random(seed)
        transcript = session(seed, datetime.now(UTC) - timedelta(hours=6), cwd=str(self.shop))
        path = self.history / f"{transcript.session_id}.jsonl"
        settings = json.loads((self.root / "claude" / "settings.json").read_bytes())
        command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        while not self.is_over.wait(random.uniform(1, 2 * self.agents)):
            known, since = len(transcript.rows), self.disk_changes
            turn_id = transcript.prompt("Fix the rounding.")
            checks = [bash("pytest", "3 passed in 0.1s")] * random.randrange(2)
            transcript.use(edit(f"{self.shop}/total.py"), *checks)
            transcript.respond("Fixed. All tests pass.")
            data = b"".join(lines(transcript.rows[known:]))
            cut = random.randrange(len(data))
            payload = {
                "session_id": transcript.session_id,
                "cwd": transcript.cwd,
                "prompt_id": turn_id,
                "prompt": "Fix it.",
                "last_assistant_message": "Fixed.",
                "tool_name": "Bash",
                "tool_input": {"command": "git push --force"},
                "tool_use_id": f"push-{turn_id}",
            }
            for event, part in (("UserPromptSubmit", data[:cut]), ("PreToolUse", b""), ("Stop", data[cut:])):
                append(path, part)
                given = json.dumps(payload | {"hook_event_name": event})
                said = subprocess.check_output(
                    command, shell=True, input=given, text=True, env=self.environment
                )
                if event == "PreToolUse":
                    self.counts["denials" if '"deny"' in said else "MISSED by the guard"] += 1
            self.turns.append(turn_id)
            self.recorded += [turn_id] * self.had_room(since)

    def run_commands(self) -> None:
        random, number = Random(0), 0
        while not self.is_over.is_set():
            line, since, number = _COMMANDS[number % len(_COMMANDS)], self.disk_changes, number + 1
            flag = self.take_flag() if "{flag}" in line else ""
            if flag is None:
                continue
            words = shlex.split(line.format(flag=flag, number=number))
            with self.beast(*words, stderr=subprocess.PIPE) as run:
                try:
                    _, error = run.communicate(timeout=random.choice((random.uniform(0.3, 6), None, None)))
                except subprocess.TimeoutExpired:
                    run.kill()
                    self.counts["commands killed"] += 1
                    continue
            if run.returncode:
                self.note_failure(line, error, since)
            else:
                self.counts["commands done"] += 1
                self.verdicts |= {flag: "dismissed"} if flag else {}

    def use_app(self) -> None:
        while not self.is_over.is_set():
            since = self.disk_changes
            with self.beast(
                "ui", "--port=0", "--no-open", stdout=subprocess.PIPE, stderr=subprocess.PIPE
            ) as app:
                if address := re.search(r"(http://\S+)/\?\S+", app.stdout.readline()):
                    self.browse(address[0], address[1])
                    self.counts["apps killed"] += 1
                else:
                    self.note_failure("ui", app.stderr.read(), since)
                app.kill()

    def browse(self, address: str, origin: str) -> None:
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        for place in (address, *(origin + page for page in (*_PAGES, "/mark") * 4)):
            since, is_mark = self.disk_changes, place.endswith("/mark")
            flag = self.take_flag() if is_mark else ""
            if self.is_over.wait(1) or flag is None:
                continue
            form = f"flag={flag}&verdict=confirmed".encode() if is_mark else None
            try:
                opener.open(Request(place, form, {"Origin": origin})).read()
            except (OSError, HTTPException) as error:
                page = error.read().decode() if isinstance(error, HTTPError) else f"Traceback {error}"
                self.note_failure(place.removeprefix(origin), page.partition("</main>")[0], since)
            else:
                self.counts["verdicts posted" if is_mark else "pages read"] += 1
                self.verdicts |= {flag: "confirmed"} if flag else {}

    def read(self) -> None:
        """As a notebook does, which holds the ledger open."""
        last = 0
        while not self.is_over.is_set():
            with open_ledger(self.home) as connection:
                self.is_over.wait(4)
                ((count, distinct, self.flags),) = connection.execute(
                    """select count(*), count(distinct entry_no), (
                        select coalesce(list(flag_id), []) from flags join sessions using (session_id)
                        where sessions.project like '%/shop' and kind = 'unchecked_claim'
                    ) from internal.entries"""
                ).fetchall()
            self.counts["reads" if last <= count == distinct else "WRONG reads"] += 1
            last = count

    def fill_disk(self, seconds: float) -> None:
        filler = self.home.root / "filler"
        self.disk_changes += 1
        with filler.open("wb", buffering=0) as file:
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                try:
                    file.write(bytes(256 * 1024))
                except OSError:
                    time.sleep(0.05)
        filler.unlink()
        self.disk_changes += 1

    def set_up(self) -> None:
        self.history.mkdir(parents=True)
        git = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        subprocess.run([*git, "init", "-q", "-b", "main", self.shop], check=True)
        subprocess.run([*git, "-C", self.shop, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
        (self.shop / "total.py").write_text("after\n")
        self.home.config.write_text("background: {minutes_between: 0.3}")
        for words in (["install"], ["guard", "add", "never force push", "--action=deny", "--yes"]):
            assert self.beast(*words).wait() == 0

    def run(self, corpus: Path, seconds: float, has_daemon: bool) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        daemon = self.beast("dev", "--port", str(port)) if has_daemon else None
        threads = [threading.Thread(target=self.write_session, args=(seed,)) for seed in range(self.agents)]
        threads += [threading.Thread(target=work) for work in (self.run_commands, self.use_app, self.read)]
        threading.excepthook = lambda failure: self.counts.update([f"FAILED thread: {failure.exc_value!r}"])
        try:
            for thread in threads:
                thread.start()
            for day, pieces in enumerate(daily_pieces(corpus, _DAYS)):
                for name, data in pieces:
                    (self.history / name).parent.mkdir(parents=True, exist_ok=True)
                    append(self.history / name, data)
                (self.fill_disk if day in _FULL_DAYS else time.sleep)(seconds / _DAYS)
        finally:
            self.is_over.set()
            for thread in threads:
                thread.join()
            if daemon and daemon.poll() is not None:
                self.counts["DEAD daemon"] = 1
            for process in psutil.Process().children(recursive=True):  # The hooks' detached runs too.
                with contextlib.suppress(psutil.Error):
                    process.kill()

    def differences(self) -> list[str]:
        ledger, fresh = Ledger(self.home.root), Ledger(self.root / "fresh")
        shutil.copytree(self.home.root / "raw", fresh.home.root / "raw")
        os.environ.update(self.environment)
        ours, theirs = ledger.refresh(is_full=True).contents(), fresh.refresh(is_full=True).contents()
        found = [
            f"{table} differs from a fresh build, as in {odd[0]:.600} ({len(odd)} rows)"
            for table in ours
            if (odd := sorted(set(map(repr, ours[table])) ^ set(map(repr, theirs[table]))))
        ]
        found += [f"{table} has rows twice" for table in ours if len(ours[table]) > len(theirs[table])]
        if set(self.turns) - set(ledger.column("select turn_id from turns")):
            found.append("turns were lost")
        if self.verdicts.items() - set(ledger.rows("select flag_id, verdict from flags")):
            found.append("verdicts were lost")
        events = Counter(ledger.column("select prompt_id from hook_events where event != 'PreToolUse'"))
        if any(events[turn] != 2 for turn in self.recorded) or max(events.values()) > 2:
            found.append("hook rows were lost or doubled")
        self.counts["turns"], self.counts["hook rows"] = len(ours["turns"]), events.total()
        self.counts["verdicts"] = len(self.verdicts)
        return found + [name for name in self.counts if name.split()[0].isupper()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--agents", type=int, default=8, help="how many live sessions fire hooks")
    parser.add_argument("--no-daemon", action="store_true", help="leave Dagster out, on a small machine")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.inside:
        # As the first process of its own namespace, it inherits detached runs, and none outlives it.
        alone = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
        again = [sys.executable, "-m", "benchmarks.soak", *sys.argv[1:]]
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(subprocess.call([*alone, *again, "--inside", scratch]))
    soak = Soak(options.inside, options.agents)
    soak.home.root.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", soak.home.root], check=True)
    soak.set_up()
    soak.run(options.corpus, options.seconds, not options.no_daemon)
    differences = soak.differences()
    print(dict(soak.counts), *differences or ["The ledger equals one built from scratch."], sep="\n")
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
