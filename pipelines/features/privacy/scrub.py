"""Takes erased data out of every file of the home but the ledger."""

import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from beast_ledger.hooks import files
from beast_ledger.models.text import cpython
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.flags import marks
from beast_ledger.pipelines.features.privacy.selection import Selection
from beast_ledger.pipelines.steps.ingest.stored_files import delete_renderings, journal_locked, replace_start
from beast_ledger.pipelines.warehouse.erasures import IMPORTED

Row = dict[str, Any]
_DRIFT_QUOTE = re.compile(r' e\.g\. "[^"\n]*"')
_DRAFTS = ".*." + "[0-9a-f]" * 8  # What `write_private` leaves if it is killed.


def scrub_files(home: Home, selection: Selection) -> None:
    for path in home.raw_hooks.glob("*.jsonl"):
        _rewrite(path, lambda row: _hook_row(row, selection))
    with journal_locked(home):
        for path in home.journal.glob("*.jsonl"):
            _rewrite(path, lambda row: _journal_row(row, selection))
    gone = [*home.backups.glob("*.duckdb"), *home.backups.glob("*.wal"), *home.backups.glob("unfinished")]
    gone += home.root.glob(f"{home.ledger.name}.wal")
    for folder in (home.root, home.raw_hooks, home.journal, home.digests, home.proposals):
        gone += folder.glob(_DRAFTS)
    for session_id in selection.session_ids:
        if selection.erasures.covers(session_id, None):
            gone += home.markers.glob(f"{files.safe_name(session_id)}.*")
    gone += [
        path
        for folder in (home.digests, home.proposals)
        for path in folder.rglob("*.md")
        if _shows(path, selection)
    ]
    for path in gone:
        path.unlink(missing_ok=True)
    delete_renderings(home)
    index = home.dagster / "history" / "runs" / "index.db"
    if index.exists() and b'e.g. \\"' in index.read_bytes():  # Release 0.1.0 recorded the drift block there.
        shutil.rmtree(home.dagster / "history")
    for folder in filter(Path.is_dir, (home.staging, *home.root.glob("spill-*"))):  # Left by a kill.
        shutil.rmtree(folder)
    for folder in (home.root / "side").glob("*"):
        if folder.is_dir() and folder.name != "demo":
            _empty_side_home(Home(folder), selection)


def _empty_side_home(home: Home, selection: Selection) -> None:
    """It may hold a copy of the same transcripts. Only the user's other marks cannot be made again."""
    path = home.journal / f"{marks.STREAM}.jsonl"
    if path.exists():
        _rewrite(path, lambda row: _journal_row(row, selection))
    kept = path.read_bytes() if path.exists() else b""
    shutil.rmtree(home.root)
    if kept:
        write_private(path, kept)


def _rewrite(path: Path, change: Callable[[Row], Row | None]) -> None:
    """A line that cannot be read cannot be shown to be harmless, so it goes too."""
    data, kept = path.read_bytes(), []
    for line in data.splitlines(keepends=True):
        try:
            row = json.loads(line, strict=False)
            changed = change(row)
        except (ValueError, RecursionError, AttributeError, TypeError, KeyError):
            continue
        if changed is not None:
            kept.append(line if changed == row else cpython.dumps(changed) + b"\n")
    replace_start(path, data, b"".join(kept))


def _hook_row(row: Row, selection: Selection) -> Row | None:
    if selection.erasures.covers(row.get("session_id"), row.get("at")):
        return None
    said = [
        each
        | {
            "text": _DRIFT_QUOTE.sub("", each["text"]),
            "evidence": [line for line in each["evidence"] if not line.startswith("  turn ")],
        }
        if each["kind"] == "drift"
        else each
        for each in row.get("said", ())
    ]
    return row | {"said": said} if said else row


def _journal_row(row: Row, selection: Selection) -> Row | None:
    body, covers = row.get("body", {}), selection.erasures.covers
    if row["type"] == "check_run":  # Its command came from a transcript, and it does not say which.
        return None
    if row["type"] == "blocklist":
        details = body["details"]
        if body["event"] == "triggered" and covers(details.get("session"), row["at"]):
            return None
        return row | {
            "body": body | {"details": {name: value for name, value in details.items() if name != "examples"}}
        }
    if row["type"] == "proposal" and selection.turn_ids.intersection(body["turn_ids"]):
        kept = [each for each in body["turn_ids"] if each not in selection.turn_ids]
        return row | {
            "body": body | {"turn_ids": kept, "reason": "It cited turns that you have since erased."}
        }
    happened_at = row["at"] if row["type"] in IMPORTED else body.get("flag", {}).get("at")
    if not (row.get("turn_id") in selection.turn_ids or covers(row.get("session_id"), happened_at)):
        return row
    # What was spent still counts against the budget.
    nameless = row | {"session_id": None, "turn_id": None}
    if row["type"] in ("verdict", "failed"):
        return nameless | {"type": "settled", "body": {name: body[name] for name in ("call", "usd")}}
    return nameless if row["type"] == "reserved" else None


def _shows(path: Path, selection: Selection) -> bool:
    """Whether a digest or proposal is of an erased day, or names an erased turn or project."""
    text = path.read_text(encoding="utf-8", errors="replace")
    day = re.search(r"(?m)^date: '?(\d{4}-\d\d-\d\d)", f"date: {path.stem}\n{text[:200]}")
    names = (re.split(r"[/\\]", project.rstrip("/\\"))[-1] for project in selection.projects)
    return (
        bool(day and day[1] in map(str, selection.days))
        or not selection.turn_ids.isdisjoint(re.findall(r"`([^`\s]+)`", text))
        or ("Confirmed change" in text and any(name in text for name in names))
    )
