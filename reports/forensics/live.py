"""A running session as `beast watch` shows it. Each list has the oldest first."""

import msgspec


class LiveCall(msgspec.Struct):
    at: float
    agent_id: str | None
    tool: str
    subject: str
    outcome: str
    health: float | None
    alert: str | None


class LiveNudge(msgspec.Struct):
    at: float
    kind: str
    text: str


class LiveSession(msgspec.Struct):
    session_id: str
    cwd: str
    state: str
    seen_at: float
    health: list[float]  # This and `signals` are of the agent that made the latest call.
    signals: dict[str, float]
    calls: list[LiveCall]
    nudges: list[LiveNudge]
