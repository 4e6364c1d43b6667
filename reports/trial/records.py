"""What `beast trial --json` prints. Programs depend on these keys."""

from typing import Any

from beast_ledger.reports.trial.model import Result, Trial, days_for


def trial_record(trial: Trial) -> dict[str, Any]:
    names = ("id", "feedback", "amendment", "guard", "probability", "outcomes", "sessions_planned")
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
    own = "first_day last_day sessions delivered is_balanced days_more problems command"
    return (
        trial_record(result.trial)
        | {
            "verdict": finding.verdict,
            "decided_by": finding.decided_by,
            "effects": effects,
            "sessions_more": finding.sessions_more,
        }
        | {name: getattr(result, name) for name in own.split()}
    )
