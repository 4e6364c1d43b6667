"""SessionStart: give the agent the Constitution, at the start and again after a compaction."""

from __future__ import annotations

from beast_ledger.hooks import files
from beast_ledger.hooks.run import HookRun
from beast_ledger.models.text.saved_text import is_plain


def handle(run: HookRun) -> None:
    if run.snapshot is None:
        return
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


def _current_constitution(run: HookRun, snapshot: files.Row) -> files.Row:
    path = f"{run.home}/constitution.md"
    stamp = files.stamp(path)
    if stamp == snapshot["stamps"].get("constitution.md"):
        constitution: files.Row = snapshot["constitution"]
        return constitution
    # Edited since the snapshot. Whoever edits it and starts a session expects the new text.
    from beast_ledger.models.live.constitution import for_injection, normalise

    return for_injection(normalise(files.read_bytes(path))) if stamp else {}
