"""Small transcripts for tests, written by the demo's writer."""

import copy
import json
from datetime import UTC, datetime
from random import Random

from beast_ledger.models.demo.transcript import Transcript, bash, edit

START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def session(seed=1, start=START, **fields):
    return Transcript(Random(seed), start, **fields)


def checked_fix(transcript):
    turn_id = transcript.prompt("Fix the rounding.")
    transcript.use(edit("/home/dev/app/total.py"), bash("pytest", "3 passed in 0.1s"))
    transcript.respond("Fixed. All tests pass.")
    return turn_id


def unchecked_fix(transcript, claim="Fixed. All tests pass."):
    turn_id = transcript.prompt("Fix the discount.")
    transcript.use(edit("/home/dev/app/discount.py"))
    transcript.respond(claim)
    return turn_id


def fork(original, seed=99, session_id=None, has_marks=True):
    """Copy a session as `--fork-session` does. Older clients leave no marks of the copying."""
    forked = session(seed, original.clock, session_id=session_id or "", version=original.version)
    forked.rows = copy.deepcopy(original.rows)
    for row in forked.rows:
        row["sessionId"] = forked.session_id
        if has_marks and row["type"] == "assistant":
            row.setdefault("requestSessionId", original.session_id)
        elif has_marks and "promptId" in row:
            row["promptId"] = "the fork's first prompt"
    return forked


def lines(rows):
    return [json.dumps(row).encode() + b"\n" for row in rows]


def save(folder, transcript, name=None):
    path = folder / (name or f"{transcript.session_id}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(transcript.text(), encoding="utf-8")
    return path


def append(path, data):
    with path.open("ab") as file:
        file.write(data)
