"""What each finding and dimension is called, in plain words."""

from dataclasses import dataclass

from beast_ledger.reports.model import Finding, Report, Share
from beast_ledger.reports.text import counted, day_span, percent

LEADING_FINDINGS = 3


@dataclass(frozen=True)
class Wording:
    headline: str  # With {times}.
    chances: str  # The turns in which it could have happened.
    meaning: str
    advice: str


# In order of what each costs the user: false assurance, then their time, then the agent's.
FINDINGS = {
    "verification_by_evidence": Wording(
        "The agent claimed success without evidence {times}",
        "turns that claimed success",
        "It said that something was done, fixed or passing, and no relevant check had succeeded since the "
        "last edit. The work may be right, but nothing showed it.",
        "Name the command that proves a change in CLAUDE.md, and ask for its output with every “fixed”.",
    ),
    "action_over_announcement": Wording(
        "The agent said it would act, then stopped, {times}",
        "turns that stated an intent",
        "The turn ended on “I’ll do it now”, with nothing to wait for, so you had to prompt again.",
        "Ask it to end a turn only with finished work or a question.",
    ),
    "parallelism": Wording(
        "The agent read things one by one {times}",
        "turns with several independent reads",
        "Each read waited for a model round trip, though none needed the one before. It costs time and "
        "tokens, not correctness.",
        "Ask it to send independent reads and searches together.",
    ),
}

REASONS = {
    "check_failed": "the last check had failed",
    "code_changed": "code changed after the last check",
    "nothing_ran": "nothing was run",
}
DIMENSIONS = {
    "verification_by_evidence": "Unsupported claims",
    "action_over_announcement": "Stops on intent",
    "parallelism": "One-by-one reads",
}
JUDGED_DIMENSIONS = ("scope", "depth", "boldness")
GROUPINGS = {"project": "Project", "model": "Model", "client_version": "Client version"}
UNSCORED = {
    "not_applicable": "finished, with no claim, stated intent or set of independent reads to score",
    "interrupted": "interrupted by you",
    "unfinished": "still running, or cut off",
    "unanswered": "not answered by the model, such as built-in commands",
    "damaged": "missing a row that could not be read",
}


def dimension_name(dimension: str) -> str:
    return DIMENSIONS.get(dimension, dimension.replace("_", " ").capitalize())


def dimensions_of(report: Report) -> list[str]:
    """Ours first, then any others that have scores."""
    return list(dict.fromkeys([*DIMENSIONS, *report.overall.leaks]))


def headline(finding: Finding) -> str:
    count = finding.share.count
    return FINDINGS[finding.kind].headline.format(
        times={1: "once", 2: "twice"}.get(count, f"{count:,} times")
    )


def interval(share: Share) -> str:
    if share.sessions < 2:
        return "one session: too few for an interval" if share.total else ""
    return f"{percent(share.rate_low)} to {percent(share.rate_high)}"


def figures(finding: Finding) -> str:
    share = finding.share
    spread = f"95% interval {interval(share)}" if share.sessions > 1 else interval(share)
    chances = FINDINGS[finding.kind].chances
    return f"{share.count:,} of {share.total:,} {chances}: {percent(share.rate)} ({spread})."


def reasons(finding: Finding) -> str:
    known = [
        f"in {finding.reasons[code]:,} {words}" for code, words in REASONS.items() if code in finding.reasons
    ]
    return f"{'; '.join(known).capitalize()}." if known else ""


def period_name(report: Report) -> str:
    period = report.period
    if period.is_latest_with_data:
        return day_span(period.first_day, period.last_day)
    return f"Last {period.days:,} days" if period.days > 1 else "Today"


def period_notice(report: Report) -> str:
    period = report.period
    if not period.is_latest_with_data:
        return ""
    return (
        f"Nothing was scored in the last {counted(period.days, 'day')}, so the latest period with data is "
        f"shown instead: {day_span(period.first_day, period.last_day)}."
    )


def scope(report: Report) -> str:
    covered = report.coverage
    if covered.first_day is None or covered.last_day is None:
        return "No turns"
    return (
        f"{counted(covered.sessions, 'session')}, {counted(covered.turns, 'turn')} and "
        f"{counted(covered.tool_calls, 'tool call')}, {day_span(covered.first_day, covered.last_day)}"
    )
