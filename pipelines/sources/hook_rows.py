"""Reads the raw files that our own hooks write."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from beast_ledger.hooks.files import latest_rows
from beast_ledger.hooks.run import RAW_FORMAT
from beast_ledger.models.text.clipping import NOTE_CHARS, clip
from beast_ledger.pipelines.core.json_lines import MalformedRowError

_TARGET_ARGUMENTS = ("command", "file_path", "notebook_path", "pattern", "path", "url")
_TAIL_BYTES = 1024 * 1024


class HookCall(msgspec.Struct):
    id: str | None = None
    tool: str | None = None
    input: dict[str, Any] = {}
    outcome: str | None = None
    result: str = ""
    health: float | None = None
    alert_kind: str | None = None


class Said(msgspec.Struct):
    kind: str | None = None
    text: str | None = None
    line: str | None = None
    evidence: list[str] = []
    tool_call_id: str | None = None


class Moment(msgspec.Struct):
    kind: str | None = None
    tool_call_id: str | None = None


class Trial(msgspec.Struct):
    id: str | None = None
    arm: str | None = None
    probability: float | None = None
    eligible: list[Moment] = []


class HookRow(msgspec.Struct):
    v: int | None = None
    id: str | None = None
    session_id: str | None = None
    event: str | None = None
    at: Annotated[float, msgspec.Meta(gt=0, lt=1e10)] | None = None
    agent_id: str | None = None
    prompt_id: str | None = None
    cwd: str | None = None
    transcript_path: str | None = None
    entrypoint: str | None = None
    detail: str | None = None
    text: str | None = None
    skipped_reason: str | None = None
    constitution_hash: str | None = None
    calls: list[HookCall] = []
    said: list[Said] = []
    trial: Trial | None = None


def for_archive(row: HookRow) -> dict[str, object]:
    """Of a call only the gist is kept, as its transcript holds the rest."""
    if row.v is not None and row.v > RAW_FORMAT:
        raise MalformedRowError("a newer release wrote this hook row")
    if not (row.v and row.id and row.session_id and row.event and row.at):
        raise MalformedRowError("the hook row has no version, id, session, event or time")
    calls = [
        {
            "id": call.id,
            "tool": call.tool,
            "target": clip(_target(call), NOTE_CHARS) or None,
            "outcome": call.outcome,
            "error": None if call.outcome == "ok" else clip(call.result, NOTE_CHARS),
            "health": call.health,
            "alert_kind": call.alert_kind,
        }
        for call in row.calls
        if call.id
    ]
    return msgspec.structs.asdict(row) | {"occurred_us": round(row.at * 1e6), "calls": calls}


def _target(call: HookCall) -> str:
    return next((value for value in map(call.input.get, _TARGET_ARGUMENTS) if isinstance(value, str)), "")


def transcripts_named_in(raw_file: str) -> list[Path]:
    """The session's transcript and its folder of subagents, which may lie outside the usual place."""
    try:
        row = next(latest_rows(raw_file, _TAIL_BYTES), {})
    except (OSError, RecursionError):
        return []  # Reading the file will report it.
    named = row.get("transcript_path")
    if not isinstance(named, str) or "\0" in named or Path(named).name != f"{row.get('session_id')}.jsonl":
        return []
    return [Path(named), Path(named).with_suffix("")] if Path(named).is_absolute() else []
