"""A trial and its result, in words."""

from beast_ledger.models.trial.sequential import FEWEST_SESSIONS, Effect
from beast_ledger.models.trial.verdict import HARMS, USEFUL_SHARE
from beast_ledger.reports.shared.text import columns, counted, day_name
from beast_ledger.reports.trial.model import Result, Trial, days_for

# Each outcome's name, and what its rate is multiplied by.
_OUTCOMES = {
    "unrecovered": ("Loops not left within 12 calls, per 100", 100),
    "repeats": ("Times that it did it again, per 100 prompts", 100),
    "leaks": ("Faults per 100 prompts", 100),
    "corrections": ("Corrections per 100 prompts", 100),
    "tokens": ("Output tokens per prompt", 1),
    "interruptions": ("Interruptions per 100 prompts", 100),
    "abandoned": ("Abandoned sessions, per 100", 100),
}


def _how_long(sessions: int, days: int | None) -> str:
    rounded = counted(round(sessions, 2 - len(str(sessions))), "session")
    if days is None:
        return rounded
    return f"{rounded}: {counted(days, 'day') if days <= 730 else 'years,'} at your pace"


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
    opening = f"Trial of {trial.subject}: {finding.verdict.replace('_', ' ')}."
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
