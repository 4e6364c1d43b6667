"""A trial, its result, and the words for them."""

import math
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from beast_ledger.models.trial.sequential import FEWEST_SESSIONS, Effect
from beast_ledger.models.trial.verdict import HARMS, USEFUL_SHARE, Finding
from beast_ledger.reports.text import columns, counted, day_name

FEEDBACK = {
    "drift": "the drift block",
    "phrases": "the blocklist's phrases",
    "spiral": "the spiral nudge",
    "parallelism_gate": "the parallelism gate",
    "action_gate": "the action gate",
    "claim_gate": "the claim gate",
    "blocker": "the blocker",
    "constitution": "the Constitution",
    "amendment": "amendment",
    "all": "all feedback together",
}
# Each outcome's name, and what its rate is multiplied by.
_OUTCOMES = {
    "unrecovered": ("Loops not left within 12 calls, per 100", 100),
    "leaks": ("Leaks per 100 prompts", 100),
    "corrections": ("Corrections per 100 prompts", 100),
    "tokens": ("Output tokens per prompt", 1),
    "interruptions": ("Interruptions per 100 prompts", 100),
    "abandoned": ("Abandoned sessions, per 100", 100),
}
_VERDICTS = {
    "helps": "helps",
    "harms": "harms",
    "no_useful_effect": "no useful effect",
    "not_enough_data": "not enough data",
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

    @property
    def subject(self) -> str:
        return f"{FEEDBACK[self.feedback]} {self.amendment or ''}".strip()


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


def _how_long(sessions: int, days: int | None) -> str:
    rounded = round(sessions, 2 - len(str(sessions)))
    pace = (
        ""
        if days is None
        else f": {counted(days, 'day')} at your pace"
        if days <= 730
        else ": years, at your pace"
    )
    return f"{counted(rounded, 'session')}{pace}"


def _amount(name: str, value: float | None, sign: str = "") -> str:
    factor = _OUTCOMES[name][1]
    return "-" if value is None else f"{value * factor:{sign},.{0 if factor == 1 else 1}f}"


def _difference(name: str, effect: Effect) -> str:
    if effect.low is None:
        return "too few sessions"
    value, low, high = (_amount(name, each, "+") for each in (effect.value, effect.low, effect.high))
    return f"{value} ({low} to {high})"


def sentence(result: Result) -> str:
    """The verdict in one line."""
    finding, trial = result.finding, result.trial
    opening = f"Trial of {trial.subject}: {_VERDICTS[finding.verdict]}."
    count = counted(result.sessions["treated"] + result.sessions["control"], "session")
    if name := finding.decided_by:
        effect = finding.effects[name]
        figures = f"{_amount(name, effect.treated)} with it and {_amount(name, effect.control)} without"
        return (
            f"{opening} {_OUTCOMES[name][0]}: {figures}, "
            f"a difference of {_difference(name, effect)}, in {count}."
        )
    if trial.stopped_at:
        return f"{opening} It was stopped after {count}."
    if finding.sessions_more:
        return (
            f"{opening} It has {count}, and needs about another "
            f"{_how_long(finding.sessions_more, result.days_more)}."
        )
    return (
        f"{opening} It has {count}. How many it needs shows once each arm has {FEWEST_SESSIONS}, "
        "and some lapses."
    )


def advice(result: Result) -> str | None:
    verb = "keep it" if result.finding.verdict == "helps" else "switch it off"
    return result.command and f"{sentence(result)} To {verb}: `{result.command}`"


def start_text(trial: Trial, is_dry_run: bool) -> str:
    main, *others = (_OUTCOMES[name][0].lower() for name in trial.outcomes)
    if trial.sessions_planned:
        days = days_for(trial.sessions_planned, trial.sessions_per_day)
        length = (
            f"By your history, finding a fall of {USEFUL_SHARE:.0%} should take about "
            f"{_how_long(trial.sessions_planned, days)}. A larger effect shows sooner."
        )
    else:
        length = (
            "Your last 60 days hold too few such sessions to say how long it will take. "
            "Expect some hundreds of sessions."
        )
    return "\n".join(
        [
            f"{'This would start' if is_dry_run else 'Started'} a trial of {trial.subject}. "
            f"Each new session gets it with a chance of {trial.probability:.0%}.",
            f"Main outcome: {main}.",
            f"Also: {'; '.join(others)}.",
            length,
            *([] if is_dry_run else ["Look as often as you like with `beast trial status`."]),
        ]
    )


def status_text(result: Result) -> str:
    trial, sessions, delivered = result.trial, result.sessions, result.delivered
    rows = [("Lower is better", "With it", "Without", "Difference", "")] + [
        (
            _OUTCOMES[name][0],
            _amount(name, effect.treated),
            _amount(name, effect.control),
            _difference(name, effect),
            "main" if name == trial.outcomes[0] else "harm" if name in HARMS else "",
        )
        for name, effect in result.finding.effects.items()
    ]
    reasons = {"fork": "forked", "earlier": "begun before it", "no_transcript": "with no transcript"}
    left_out = ", ".join(f"{sessions[name]:,} {words}" for name, words in reasons.items() if sessions[name])
    state = f"stopped on {day_name(result.last_day)}" if trial.stopped_at else "running"
    facts = [
        ("Trial", f"{trial.id}, started on {day_name(result.first_day)}, {state}"),
        (
            "Arms",
            f"{sessions['treated']:,} with it and {sessions['control']:,} without: "
            f"{'as chance allows' if result.is_balanced else 'unbalanced'}",
        ),
        (
            "Delivery",
            f"seen in {delivered['treated']:,} of the {sessions['treated']:,} with it, "
            f"and in {delivered['control']:,} without",
        ),
        *([("Left out", left_out)] if left_out else []),
        *(("Problem", problem) for problem in result.problems),
    ]
    note = "The ranges allow for looking at any time, and together hold with 95% confidence."
    return "\n\n".join([advice(result) or sentence(result), columns(rows), columns(facts), note])


def trial_record(trial: Trial) -> dict[str, Any]:
    names = ("id", "feedback", "amendment", "probability", "outcomes", "sessions_planned")
    days = days_for(trial.sessions_planned, trial.sessions_per_day)
    return {name: getattr(trial, name) for name in names} | {
        "days_planned": days,
        "is_running": not trial.stopped_at,
    }


def result_record(result: Result) -> dict[str, Any]:
    finding = result.finding
    effects = {
        name: {
            "treated": each.treated,
            "control": each.control,
            "difference": each.value,
            "low": each.low,
            "high": each.high,
        }
        for name, each in finding.effects.items()
    }
    own = (
        "first_day",
        "last_day",
        "sessions",
        "delivered",
        "is_balanced",
        "days_more",
        "problems",
        "command",
    )
    return (
        trial_record(result.trial)
        | {
            "verdict": finding.verdict,
            "decided_by": finding.decided_by,
            "effects": effects,
            "sessions_more": finding.sessions_more,
        }
        | {name: getattr(result, name) for name in own}
    )
