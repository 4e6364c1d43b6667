"""The app's pages and its commands, each against the time to import DuckDB in the same run."""

import argparse
import html
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from http.cookiejar import CookieJar
from pathlib import Path
from statistics import median
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.history import write_copies, write_long_session
from benchmarks.measure import scratch_environment

_BEAST = [sys.executable, "-m", "beast_ledger"]
_LONG_SESSION_CALLS = 5_000
_PAGES = {
    "today": "/",
    "flags": "/flags",
    "sessions": "/sessions?sort=tokens",
    "search, a rare word": "/search?q=migration",
    "search, common words": "/search?q=the+test",
    "search, one letter": "/search?q=e",
    "search, no match": "/search?q=%E8%B6%85%E6%97%B6%E9%97%AE",
    "projects": "/projects",
    "compare": "/compare",
    "turns": "/turns?measure=unchecked",
}


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _link(page: str, path: str) -> str:
    return html.unescape(re.findall(rf'href="({path}\?[^"]*)"', page)[0])


def _time_all(root: Path, address: str, rounds: int) -> None:
    opener, origin = (
        build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())),
        address.partition("/?")[0],
    )

    def fetch(path: str) -> str:
        with opener.open(origin + path) as response:
            return str(response.read().decode())

    def run(*command: str) -> None:
        subprocess.run(command, env=scratch_environment(root), stdout=subprocess.DEVNULL, check=True)

    fetch(address.removeprefix(origin))
    project = _link(fetch("/projects?sort=sessions").partition("<tbody>")[2], "/project")
    branch = _link(fetch(project), "/branch")
    pages = _PAGES | {
        "a session": _link(fetch("/flags"), "/session"),
        f"one of {_LONG_SESSION_CALLS:,} calls": _link(fetch("/sessions?title=fix+failure+0."), "/session"),
        "the busiest project": project,
        "its branch": branch,
        "  then its receipt": branch.replace("/branch", "/receipt"),
    }
    jobs = {"import duckdb": partial(run, sys.executable, "-c", "import duckdb")}
    jobs |= {name: partial(fetch, path) for name, path in pages.items()}
    jobs |= {
        f"beast {words}": partial(run, *_BEAST, *words.split())
        for words in (
            "search migration",
            "search migration --no-refresh",
            "sessions",
            "sessions --no-refresh",
        )
    }
    times = [[_seconds(job) for job in jobs.values()] for _ in range(rounds)]
    baseline = median(row[0] for row in times)
    print(f"{'':36} median         first")
    for name, own in zip(jobs, zip(*times, strict=True), strict=True):
        print(f"{name:36} {median(own):5.2f} s {median(own) / baseline:5.2f}x {own[0] / baseline:5.2f}x")
    for name in ("today", "search, a rare word"):
        (root / "beast" / "ledger.duckdb").touch()  # The app opens it anew, as after a refresh.
        print(f"{f'{name}, just after a refresh':49} {_seconds(jobs[name]) / baseline:5.2f}x")


def run(corpus: Path, root: Path, copies: int, rounds: int) -> None:
    history = root / "claude" / "projects"
    if not history.exists():
        write_copies(corpus, history, copies)
    write_long_session(history / "long.jsonl", _LONG_SESSION_CALLS)
    command, environment = [*_BEAST, "ui", "--port", "0", "--no-open"], scratch_environment(root)
    subprocess.run([*_BEAST, "refresh"], env=environment, stdout=subprocess.DEVNULL, check=True)
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            address = app.stdout.readline().split()[-1]
            print(
                f"{copies} copies. The app started in {time.perf_counter() - started:.1f} s. {rounds} rounds."
            )
            _time_all(root, address, rounds)
        finally:
            app.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps the copies and their ledger for another run"
    )
    options = parser.parse_args()
    if not any(options.corpus.rglob("*.jsonl")):
        parser.error(f"{options.corpus} holds no transcripts")
    with tempfile.TemporaryDirectory() as scratch:
        run(options.corpus, options.keep or Path(scratch), options.copies, options.rounds)


if __name__ == "__main__":
    main()
