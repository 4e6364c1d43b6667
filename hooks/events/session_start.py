"""SessionStart: give the agent the Constitution, at the start and again after a compaction."""

from __future__ import annotations

import os

from beast_ledger.hooks import files
from beast_ledger.hooks.exclusion import hashed
from beast_ledger.hooks.repositories import checkout_of, project_of
from beast_ledger.hooks.run import HookRun
from beast_ledger.models.live.clearing import TEAM_FILE
from beast_ledger.models.text.saved_text import is_plain

_LARGEST_FILE = 256 * 1024


def handle(run: HookRun) -> None:
    if run.snapshot is None:
        return
    if run.text("source") == "startup" and not run.why_silent("guards"):
        _notice_team_guards(run, run.snapshot)
    if run.text("source") == "compact":  # The summary has replaced all that we said.
        files.drop_marker(run.home, run.marker(f"drift.{run.snapshot['drift'].get('digest')}"))
    constitution = _current_constitution(run, run.snapshot)
    if not is_plain(constitution.get("text", "")):
        files.record_fault(
            run.home, run.event, "constitution.md is not text. Save it as plain text, in UTF-8"
        )
        return
    is_silent = not constitution.get("text") or run.why_silent("constitution")
    if not is_silent and "amendment" in run.trial.get("kinds", ()):
        constitution = run.trial["control" if run.is_held_out("amendment") else "treated"]
    run.row["constitution_hash"] = constitution.get("hash")
    if is_silent:
        return
    is_new = run.is_first(f"constitution.{constitution['hash']}")
    if is_new or run.text("source") != "resume":
        run.say("constitution", constitution["text"], "", [f"Constitution version {constitution['hash']}"])


def _notice_team_guards(run: HookRun, snapshot: files.Row) -> None:
    path = f"{checkout_of(run.folder) or run.folder}/{TEAM_FILE}"
    if os.path.isfile(path) and os.path.getsize(path) < _LARGEST_FILE:
        accepted = snapshot.get("accepted_guards", {}).get(project_of(os.path.dirname(path)))
        if accepted != hashed(files.read_bytes(path).decode("latin-1")):
            state = "has changed" if accepted else "is not in force"
            run.notice = f"{TEAM_FILE} {state}. Read it with `beast guard accept`."


def _current_constitution(run: HookRun, snapshot: files.Row) -> files.Row:
    path = f"{run.home}/constitution.md"
    stamp = files.stamp(path)
    if stamp == snapshot["stamps"].get("constitution.md"):
        constitution: files.Row = snapshot["constitution"]
        return constitution
    # Edited since the snapshot. Whoever edits it and starts a session expects the new text.
    from beast_ledger.models.live.constitution import for_injection, normalise

    return for_injection(normalise(files.read_bytes(path))) if stamp else {}
