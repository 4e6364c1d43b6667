"""UserPromptSubmit: record the prompt, and show the agent its drift."""

from __future__ import annotations

from beast_ledger.hooks.repositories import project_of
from beast_ledger.hooks.run import HookRun
from beast_ledger.models.detectors.prompts import is_machine_text
from beast_ledger.models.text.clipping import keep_prose


def handle(run: HookRun) -> None:
    prompt = run.text("prompt")
    run.row["text"] = keep_prose(prompt)  # Leave for an act may be anywhere in it.
    run.row["skipped_reason"] = "fault"
    run.row["skipped_reason"] = "machine_prompt" if is_machine_text(prompt) else _inject_drift(run)


def _inject_drift(run: HookRun) -> str | None:
    """Say the drift block, or return why not."""
    reason = run.why_silent("drift")
    if reason or run.snapshot is None:
        return reason
    if run.row["at"] > run.snapshot["expires_at"]:
        return "stale_snapshot"
    drift = run.snapshot["drift"]
    if not drift.get("text"):
        return "nothing_to_say"
    if not run.is_first(f"drift.{drift['digest']}") and not run.setting("repeat_drift"):
        return "unchanged"
    if drift.get("has_phrases") and run.is_held_out("phrases"):
        drift = run.trial["control"]
    if drift:
        block = (
            drift["by_project"].get(run.folder) or drift["by_project"].get(project_of(run.folder)) or drift
        )
        run.say("drift", block["text"], drift["line"], drift["evidence"])
    return None if run.said else "held_out"
