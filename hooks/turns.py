"""A session's latest turns, from the tail of its raw file."""

from __future__ import annotations

import os

from beast_ledger.hooks import files
from beast_ledger.hooks.calls import calls_in
from beast_ledger.hooks.run import RAW_FORMAT
from beast_ledger.models.transcript.turn import Event, Turn

_TAIL_BYTES = 192 * 1024


def recent_turns(path: str) -> tuple[list[Turn], int]:
    """Also returns the last position that they use."""
    turns = [Turn("", 0, "human", "unfinished", "")]
    if os.path.exists(path) and os.path.getsize(path) > _TAIL_BYTES:  # A check may lie beyond it.
        turns[0].events.append(Event("gap", 0, "", "", None))
    seen: set[str] = set()
    position = 0
    for row in reversed(list(files.latest_rows(path, _TAIL_BYTES, (b'{"v":%d,' % RAW_FORMAT,)))):
        position += 1
        text, prompt_id = row.get("text") or "", row["prompt_id"] or ""
        is_notice = text.lstrip().startswith("<task-notification>")
        if row["event"] == "UserPromptSubmit" and prompt_id and prompt_id == turns[-1].id:
            turns[-1].events.append(
                Event("notification" if is_notice else "queued_prompt", position, "", text, None)
            )
        elif row["event"] == "UserPromptSubmit":
            turns.append(
                Turn(prompt_id, position, "notification" if is_notice else "human", "unfinished", text)
            )
        elif row["event"] == "PostToolBatch":
            calls = [call for call in calls_in(row, position) if call.id not in seen]
            seen.update(call.id for call in calls)
            turns[-1].calls += calls
            position += len(row.get("calls", ()))
        # No hook sees a `!` command, which may have been the check. It shows only as a turn with no prompt.
        if row["event"] == "Stop" and prompt_id != turns[-1].id:
            turns[-1].events.append(Event("gap", position, "", "", None))
    return turns, position
