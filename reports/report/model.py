"""All that a report shows, as plain data."""

from datetime import date
from typing import Any

import msgspec

from beast_ledger.reports.changes.model import Changes
from beast_ledger.reports.judge.trust import Trust
from beast_ledger.reports.shared.share import Share


class Endings(msgspec.Struct):
    """How some turns that edited code ended, and how often the user's next message was a correction."""

    states: dict[str, int]
    unverified: Share  # Unchecked or failed.
    corrected_after_unverified: Share
    corrected_after_checked: Share


class Handbacks(msgspec.Struct):
    overall: Endings
    projects: dict[str, Endings]
    highest_project: str | None  # Only where the evidence sets it apart.


class JudgeOffer(msgspec.Struct):
    """What turning the judge on would add."""

    uncertain_turns: int
    usd: float | None  # To decide them. None where the model has no price.
    monthly_budget_usd: float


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
    flag_id: str | None  # These are None for background, which is not held against the agent.
    flag_kind: str | None
    verdict: str | None
    source: str | None
    reason: str | None


class Finding(msgspec.Struct):
    kind: str
    share: Share  # Turns with it, of the turns in which it could have happened.
    in_period: int
    rounds: int  # These two are of rework, and 0 for other kinds.
    output_tokens: int
    reasons: dict[str, int]
    flag_kinds: dict[str, int]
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
    future_turns: int  # Left out, as a wrong clock dated them after today.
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
    handbacks: Handbacks
    findings: list[Finding]
    program: str  # How to run `beast` on this home.
    dismissed_flags: int
    changes: Changes
    decays: list[Decay]
    imported: Imported | None
    coverage: Coverage
    trust: Trust
    judge_problem: str | None
    judge_offer: JudgeOffer | None  # None while it is on.
    query_hint: str | None = None

    def summary(self) -> dict[str, object]:
        """What `--json` prints. Programs depend on these keys."""
        names = "page home is_synthetic today projects period recent overall breakdowns coverage handbacks"
        names += " dismissed_flags judge_offer"
        findings = [
            {
                "kind": each.kind,
                "share": each.share,
                "flag_kinds": each.flag_kinds,
                "turn_ids": [shown.turn_id for shown in each.examples],
                "flag_ids": [shown.flag_id for shown in each.examples if shown.flag_id],
            }
            for each in self.findings
        ]
        return {name: getattr(self, name) for name in names.split()} | {"findings": findings}
