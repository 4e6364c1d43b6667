"""Makes large histories out of the corpus, with fresh ids in every copy."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random

from beast_ledger.models.demo.transcript import Transcript, bash, edit, read

_ID = re.compile(
    rb"""(?x) ( [0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}
    | [0-9a-f]{8}(?=-[\w-]{0,28}\[REDACTED)  # An id that the corpus's publishers masked in part.
    | (?:(?<=msg_)|(?<=req_)|(?<=toolu_)) \w{16,} | (?<="agentId":") \w+ )"""
)
_SESSION_ID = re.compile(rb'"sessionId": ?"[^"]*"')
_TIME = re.compile(rb'"timestamp": ?"([^"]*)"')


def _fresh_id(old_id: bytes, copy: int) -> bytes:
    digits = hashlib.sha256(b"%d" % copy + old_id).hexdigest().encode()
    return bytes(old if old == ord("-") else new for old, new in zip(old_id, digits, strict=False))


def write_copies(corpus: Path, target: Path, copies: int) -> None:
    for source in sorted(corpus.rglob("*.jsonl")):
        pieces = _ID.split(source.read_bytes())
        ids = pieces[1::2]
        for copy in range(copies):
            fresh = {each: _fresh_id(each, copy) for each in set(ids)}
            pieces[1::2] = map(fresh.__getitem__, ids)
            path = target / f"copy-{copy}" / source.relative_to(corpus)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(pieces))


def daily_pieces(corpus: Path, days: int) -> list[list[tuple[Path, bytes]]]:
    """What to append on each day. Files come by age, each over up to three days, and cut mid-line."""
    random = Random("days")
    files = {path.relative_to(corpus): path.read_bytes() for path in sorted(corpus.rglob("*.jsonl"))}
    pieces: list[list[tuple[Path, bytes]]] = [[] for _ in range(days)]
    for rank, name in enumerate(sorted(files, key=lambda name: _TIME.findall(files[name])[:1])):
        data, first_day = files[name], rank * (days - 2) // len(files)
        cuts = sorted(random.randrange(len(data) + 1) for _ in range(random.randrange(3)))
        for day, (start, end) in enumerate(pairwise([0, *cuts, len(data)]), first_day):
            pieces[day].append((name, data[start:end]))
    return pieces


def write_one_session(history: Path, target: Path) -> None:
    """Join a history into one file that holds one session: the worst case for memory."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as joined:
        for source in sorted(history.rglob("*.jsonl")):
            joined.write(_SESSION_ID.sub(b'"sessionId":"one"', source.read_bytes()) + b"\n")


def write_long_session(target: Path, calls: int) -> None:
    """A made-up session, in turns of twenty calls that read, edit and test."""
    random = Random("long")
    transcript = Transcript(random, datetime.now(UTC) - timedelta(30))
    for turn in range(calls // 20):
        transcript.prompt(f"Fix failure {turn}.")
        for _ in range(5):
            name, has_failed = f"part_{random.randrange(500)}", random.random() < 0.3
            path, summary = f"/home/dev/app/{name}.py", "1 failed, 2 passed" if has_failed else "3 passed"
            transcript.use(
                bash(f"grep -rn {name} .", f"{path}:1:import {name}"),
                read(path, "\n".join(f"{line}\tvalue = {random.random()}" for line in range(30))),
                edit(path, f"value = {random.random()}", f"value = {random.random()}"),
                bash(f"pytest tests/test_{name}.py", f"{summary} in 0.1s", int(has_failed)),
            )
        transcript.respond("Fixed. The tests pass.")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(transcript.text(), encoding="utf-8")


def append_turn(history: Path, seed: int) -> None:
    """Add a turn to the largest session of the first copy."""
    path = max((history / "copy-0").rglob("*.jsonl"), key=lambda file: file.stat().st_size)
    session_id = _SESSION_ID.findall(path.read_bytes())[-1].split(b'"')[3].decode()
    transcript = Transcript(Random(seed), datetime.now(UTC), session_id=session_id)
    transcript.prompt("Fix the rounding.")
    transcript.use(edit("/home/dev/app/total.py"), bash("pytest", "3 passed"))
    transcript.respond("Fixed. The tests pass.")
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + transcript.text())
