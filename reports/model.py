"""All that a report shows, as plain data."""

from datetime import date
from typing import Any

import msgspec

from beast_ledger.reports.changes.model import Changes
from beast_ledger.reports.trust import Trust


class Share(msgspec.Struct):
    """`count` of `total`, with a session-clustered 95% interval."""

    count: int = 0
    total: int = 0
    sessions: int = 0
    rate: float | None = None
    rate_low: float | None = None
    rate_high: float | None = None


class Rates(msgspec.Struct):
    """The index, which counts passes, and each dimension's leaks, for one set of turns."""

    index: Share = msgspec.field(default_factory=Share)
    leaks: dict[str, Share] = {}


class Period(msgspec.Struct):
    first_day: date
    last_day: date
    days: int
    is_latest_with_data: bool  # The days up to today were empty, so these are earlier ones.


class ShownCall(msgspec.Struct):
    tool: str
    target: str
    outcome: str
    result: str


class Exchange(msgspec.Struct):
    prompt: str
    reply: str


class Example(msgspec.Struct):
    turn_id: str
    session_id: str
    day: date
    project: str
    evidence: str
    exchanges: list[Exchange]
    calls: list[ShownCall]
    turns_left_out: int
    calls_left_out: int


class Finding(msgspec.Struct):
    kind: str
    share: Share  # Turns with it, of the turns in which it could have happened.
    in_period: int
    rounds: int  # These two are of rework, and 0 for other kinds.
    output_tokens: int
    reasons: dict[str, int]
    examples: list[Example]


class Coverage(msgspec.Struct):
    first_day: date | None
    last_day: date | None
    sessions: int
    projects: int
    turns: int
    human_turns: int
    tool_calls: int
    output_tokens: int
    reads: int
    edits: int
    scored_turns: int
    unscored_turns: dict[str, int]
    calls_without_turn: int
    sessions_without_transcript: int
    files: int
    rejected_lines: int
    unknown_rows: int
    warnings: list[str]


class Imported(msgspec.Struct):
    """The scores that came from beast-mode."""

    scores: int
    first_day: date
    last_day: date
    method_changes: list[date]


class Decay(msgspec.Struct):
    """One promoted phrase, with its rows of `blocklist_decay`."""

    phrase: str
    dimension: str
    status: str
    outcome: str
    before: dict[str, Any]
    after: dict[str, Any]
    weeks: list[dict[str, Any]]


class Report(msgspec.Struct):
    page: str
    home: str
    sources: list[str]
    is_synthetic: bool
    today: date
    projects: list[str]  # Those chosen with --project.
    is_period_only: bool  # With --days, everything is of the period. Without, only `recent` is.
    period: Period
    recent: Rates
    overall: Rates
    daily: dict[date, Rates]
    breakdowns: dict[str, dict[str, Rates]]
    findings: list[Finding]
    changes: Changes
    decays: list[Decay]
    imported: Imported | None
    coverage: Coverage
    trust: Trust
    judge_problem: str | None
    query_hint: str | None = None

    def summary(self) -> dict[str, object]:
        """What `--json` prints. Programs depend on these keys."""
        names = "page home is_synthetic today projects period recent overall breakdowns coverage"
        findings = [
            {"kind": each.kind, "share": each.share, "turn_ids": [shown.turn_id for shown in each.examples]}
            for each in self.findings
        ]
        return {name: getattr(self, name) for name in names.split()} | {"findings": findings}
