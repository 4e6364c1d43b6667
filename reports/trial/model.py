"""A trial and its result, as plain data."""

import math
from dataclasses import dataclass, field
from datetime import date

from beast_ledger.models.trial.verdict import Finding

FEEDBACK = {
    "drift": "the drift block",
    "phrases": "the blocklist's phrases",
    "spiral": "the spiral nudge",
    "parallelism_gate": "the parallelism gate",
    "action_gate": "the action gate",
    "claim_gate": "the claim gate",
    "test_gate": "the test gate",
    "bypass_gate": "the bypass gate",
    "guard": "the guard",
    "blocker": "the blocker",
    "constitution": "the Constitution",
    "amendment": "amendment",
    "all": "all feedback together",
}


@dataclass
class Trial:
    """All that is fixed at the start."""

    id: str
    feedback: str
    amendment: str | None
    salt: str
    probability: float
    outcomes: list[str]
    dimensions: list[str]  # Those whose leaks are counted.
    scale: float
    sessions_planned: int | None
    sessions_per_day: float
    started_at: float
    stopped_at: float | None = None
    guard: str | None = None

    @property
    def subject(self) -> str:
        return f"{FEEDBACK[self.feedback]} {self.amendment or self.guard or ''}".strip()


@dataclass
class Result:
    trial: Trial
    first_day: date
    last_day: date
    finding: Finding
    sessions: dict[str, int]  # By arm, with `fork`, `earlier` and `no_transcript` for those left out.
    delivered: dict[str, int]  # Sessions whose transcript shows the text, by arm.
    is_balanced: bool
    days_more: int | None = None
    problems: list[str] = field(default_factory=list)
    command: str | None = None  # What the verdict calls for, unless that is already done.


def days_for(sessions: int | None, per_day: float) -> int | None:
    return math.ceil(sessions / per_day) if sessions and per_day else None
