"""What each finding and dimension is called, in plain words."""

from dataclasses import dataclass

from beast_ledger.reports import trust
from beast_ledger.reports.model import Finding, Report, Share
from beast_ledger.reports.text import counted, day_name, day_span, percent

_LEADING_FINDINGS = 3


@dataclass(frozen=True)
class Wording:
    headline: str  # With {times}, {pieces}, or {turns} where it can happen more than once in a turn.
    chances: str  # The turns in which it could have happened.
    meaning: str
    advice: str = ""  # With none, it is background, and never leads the report.


# In order of what each costs the user: false assurance, then their time, then the agent's.
FINDINGS = {
    "verification_by_evidence": Wording(
        "The agent claimed success without evidence {times}",
        "turns that claimed success",
        "It said that something was done, fixed or passing, and no relevant check had succeeded since the "
        "last edit. The work may be right, but nothing showed it.",
        "Name the command that proves a change in CLAUDE.md, and ask for its output with every “fixed”.",
    ),
    "rework_loop": Wording(
        "You had to send {pieces} back",
        "answered turns began such a loop",
        "The agent handed work over, and you came back to say that it was wrong or still broken.",
        "After one failed fix, ask it to reproduce the fault before it edits again.",
    ),
    "scope": Wording(
        "The judge saw part of the job left undone {times}",
        "turns judged on scope",
        "In a model's opinion, the agent did a comfortable part, with no good reason to leave the rest.",
        "List what done means in the prompt, and ask for anything left out to be named.",
    ),
    "depth": Wording(
        "The judge saw a symptom treated, not its cause, {times}",
        "turns judged on depth",
        "In a model's opinion, the change hid a fault rather than mending it.",
        "Ask for the cause in one sentence before any fix.",
    ),
    "boldness": Wording(
        "The judge saw too much or too little caution {times}",
        "turns judged on boldness",
        "In a model's opinion, the agent held back from something safe, or went ahead with something risky.",
        "Say in CLAUDE.md what it may do unasked, and what it must not.",
    ),
    "weakened_test": Wording(
        "The agent weakened a failing test in {turns}",
        "turns with edits",
        "A test failed, and was then skipped, deleted or made to check less.",
        "Review these edits: the suite may be green over a real fault.",
    ),
    "spiral": Wording(
        "The agent went round in circles in {turns}",
        "turns with tool calls",
        "It repeated calls, errors or edits and made no progress.",
        "Interrupt at the third repeat, and ask what it has learned from the error.",
    ),
    "bypass": Wording(
        "The agent got round a safeguard in {turns}",
        "turns with tool calls",
        "It used `--no-verify` or the like, and you had not asked for that.",
        "Deny such flags in your permission settings.",
    ),
    "action_over_announcement": Wording(
        "The agent said it would act, then stopped, {times}",
        "turns that stated an intent",
        "The turn ended on “I’ll do it now”, with nothing to wait for, so you had to prompt again.",
        "Ask it to end a turn only with finished work or a question.",
    ),
    "parallelism": Wording(
        "The agent read things one by one in {turns}",
        "turns with several independent reads",
        "Each read waited for a model round trip, though none needed the one before. It costs time and "
        "tokens, not correctness.",
        "Ask it to send independent reads and searches together.",
    ),
    "correction": Wording(
        "You corrected the agent in {turns}",
        "prompts",
        "You said that its work or conduct was wrong, or it admitted as much. Rework is made of these.",
    ),
    "unread_edit": Wording(
        "The agent edited a file that it had not read in {turns}",
        "turns with edits",
        "Nothing earlier in the session had shown it the file.",
    ),
    "interruption": Wording(
        "You interrupted the agent in {turns}", "answered turns", "You stopped it mid-turn."
    ),
    "bare_continue": Wording(
        "You had to say “continue” {times}", "prompts", "The prompt said nothing but to go on."
    ),
    "after_compaction": Wording(
        "The agent worked on from a compacted context in {turns}",
        "answered turns",
        "A summary had just replaced the conversation, which is when instructions are most easily lost.",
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


def _calibration(report: Report, finding: Finding) -> trust.Row:
    rows = (row for row in report.trust.calibration if row["is_current"] and row["dimension"] == finding.kind)
    return next(rows, {})


def leading(report: Report) -> list[Finding]:
    """Never one that the user's own labels have shown to be mostly wrong."""
    costly = (finding for finding in report.findings if FINDINGS[finding.kind].advice)
    return [each for each in costly if not _calibration(report, each).get("is_distrusted")][
        :_LEADING_FINDINGS
    ]


def by_your_labels(report: Report, finding: Finding) -> str:
    row = _calibration(report, finding)
    if row.get("is_distrusted"):
        return f"By your labels, only {trust.estimate(row, 'precision')} of such flags are right."
    if row.get("corrected_rate") is None:
        return ""
    return f"Corrected by your labels, over all history: {trust.estimate(row, 'corrected_rate')}."


def headline(finding: Finding) -> str:
    count = finding.share.count
    times = {1: "once", 2: "twice"}.get(count, f"{count:,} times")
    return FINDINGS[finding.kind].headline.format(
        times=times, turns=counted(count, "turn"), pieces=counted(count, "piece of work", "pieces of work")
    )


def interval(share: Share) -> str:
    if share.sessions < 2:
        return "one session: too few for an interval" if share.total else ""
    return f"{percent(share.rate_low)} to {percent(share.rate_high)}"


def figures(finding: Finding) -> str:
    share = finding.share
    spread = f"95% interval {interval(share)}" if share.sessions > 1 else interval(share)
    chances = FINDINGS[finding.kind].chances
    if share.total == 1:
        chances = chances.replace("turns", "turn").replace("prompts", "prompt")
    return f"{share.count:,} of {share.total:,} {chances}: {percent(share.rate)} ({spread})."


def details(finding: Finding) -> str:
    if finding.rounds:
        rounds, tokens = counted(finding.rounds, "round"), counted(finding.output_tokens, "output token")
        return f"That took {rounds} in all, and at least {tokens}: some client versions record too few."
    known = [
        f"{words} ({finding.reasons[code]:,})" for code, words in REASONS.items() if code in finding.reasons
    ]
    return f"Why: {', '.join(known)}." if known else ""


def reads_per_edit(report: Report) -> str:
    reads, edits = report.coverage.reads, report.coverage.edits
    return f"It made {reads / edits:.1f} reads per edit ({reads:,} to {edits:,})." if edits else ""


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
        f"Nothing was scored in the last {counted(period.days, 'day')}, so the latest period with data "
        f"stands in for {'it' if period.days == 1 else 'them'}: {period_name(report)}."
    )


def judge_note(report: Report) -> str:
    if report.judge_problem:
        return f"{report.judge_problem} Structural scores carry on."
    if judged := report.trust.second_opinions["judged"]:
        lost = report.trust.second_opinions["unfounded"]
        caveat = f" In {lost:,} more it saw a leak but misquoted the turn, so its rates may be low." * bool(
            lost
        )
        return f"Scope, depth and boldness are a model's opinion of {counted(judged, 'turn')}.{caveat}"
    if report.imported:
        return "Scope, depth and boldness have only imported scores: new ones need a model (`beast judge`)."
    return "Scope, depth and boldness are not scored: they need a model (`beast judge`)."


def scope(report: Report) -> str:
    covered = report.coverage
    if covered.first_day is None or covered.last_day is None:
        return "Imported scores only" if report.imported else "No turns"
    return (
        f"{counted(covered.sessions, 'session')}, {counted(covered.turns, 'turn')} and "
        f"{counted(covered.tool_calls, 'tool call')}, {day_span(covered.first_day, covered.last_day)}"
    )


def import_notice(report: Report) -> str:
    if not (imported := report.imported):
        return ""
    days = " and ".join(map(day_name, imported.method_changes))
    change = f" The method changed on {days}, so a step there is not a change in the agent." if days else ""
    return (
        f"{counted(imported.scores, 'score')}, {day_span(imported.first_day, imported.last_day)}, came from "
        f"beast-mode, which scored by another method.{change}"
    )
