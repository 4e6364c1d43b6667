"""All that a replay shows, as plain data."""

from collections.abc import Mapping

import msgspec

from beast_ledger.reports.shared.text import one_line

# What each kind of point is called, and those that are worth jumping to.
KINDS = {
    "prompt": "You",
    "call": "Call",
    "reply": "Agent",
    "brief": "Brief",
    "compaction": "Compaction",
    "compact_summary": "Summary",
    "api_error": "API error",
    "gap": "Lost row",
    "interruption": "Interrupted",
    "queued_prompt": "You, mid-turn",
    "refusal": "You refused",
    "leak": "Fault",
    "correction": "Correction",
    "alert": "Alert",
    "signal": "Signal",
    "episode": "Episode",
    "nudge": "Injected",
}
FLAGS = ("leak", "correction", "alert", "signal", "episode", "nudge", "compaction", "interruption")
SUBJECTS = ("command", "cmd", "pattern", "file_path", "notebook_path", "path", "url", "query", "description")


class Point(msgspec.Struct, omit_defaults=True):
    kind: str
    title: str = ""
    text: str | None = None  # For a call, what the agent said as it sent it.
    turn_id: str | None = None
    turn_number: int | None = None
    agent_id: str | None = None
    local_time: str | None = None
    outcome: str | None = None
    tokens: int | None = None
    evidence_ids: list[str] | None = None
    tool_call_id: str | None = None
    tool: str | None = None
    mode: str | None = None
    input: str | None = None
    result: str | None = None
    health: float | None = None
    signals: list[float] | None = None
    # The rest come from the forensic tables.
    is_stuck: bool = False
    forensic_health: float | None = None
    forensic_parts: list[float] | None = None
    effort: float | None = None
    envelope: float | None = None


class Profile(msgspec.Struct):
    turn_id: str | None
    turn_number: int | None
    status: str
    call_count: int
    active_minutes: float
    effort: list[float]
    envelope: list[float]  # From the start to the end, at even steps.
    parameters: dict[str, float]


class Replay(msgspec.Struct):
    session_id: str
    project: str
    day: str
    turn_count: int
    call_count: int
    tokens: int
    points: list[Point] = []
    profiles: list[Profile] = []


def subject_of(arguments: Mapping[str, object], cwd: str | None) -> str:
    """What a call was about, in one line."""
    values = [*(arguments.get(name) for name in SUBJECTS), *arguments.values()]
    subject = next((value for value in values if value and isinstance(value, str)), "")
    if cwd and subject.startswith((f"{cwd}/", f"{cwd}\\")):
        subject = subject[len(cwd) + 1 :]
    return one_line(subject, 160)
