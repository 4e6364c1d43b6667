"""The sentences that the report's page and its terminal summary share."""

from beast_ledger.reports.judge import trust
from beast_ledger.reports.report.model import Finding, Report
from beast_ledger.reports.shared import text
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.text import counted, day_name, day_span, percent
from beast_ledger.reports.shared.wording import DIMENSIONS, FINDINGS, REASONS

_LEADING_FINDINGS = 3


def dimensions_of(report: Report) -> list[str]:
    """Ours first, then any others that have scores."""
    return list(dict.fromkeys([*DIMENSIONS, *report.overall.leaks]))


def _calibration(report: Report, finding: Finding) -> trust.Row:
    rows = (row for row in report.trust.calibration if row["is_current"] and row["dimension"] == finding.kind)
    return next(rows, {})


def leading(report: Report) -> list[Finding]:
    """Never one that the user's own labels have shown to be mostly wrong."""
    costly = (finding for finding in report.findings if FINDINGS[finding.kind].advice)
    trusted = [each for each in costly if not _calibration(report, each).get("is_distrusted")]
    return trusted[:_LEADING_FINDINGS]


def by_your_labels(report: Report, finding: Finding) -> str:
    row = _calibration(report, finding)
    if row.get("is_distrusted"):
        return f"By your labels, only {trust.estimate(row, 'precision')} of such flags are right."
    if row.get("corrected_rate") is None:
        return ""
    return f"Corrected by your labels, over all history: {trust.estimate(row, 'corrected_rate')}."


def headline(finding: Finding) -> str:
    count = finding.share.count
    return FINDINGS[finding.kind].headline.format(
        times=text.times(count),
        turns=counted(count, "turn"),
        pieces=counted(count, "piece of work", "pieces of work"),
    )


def interval(share: Share) -> str:
    if share.sessions < 2:
        return "one session: too few for an interval" if share.total else ""
    return text.interval(share.rate_low, share.rate_high)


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
    return f"{claim_kinds(finding)} Why: {', '.join(known)}.".strip() if known else ""


def claim_kinds(finding: Finding) -> str:
    if finding.kind != "verification_by_evidence":
        return ""
    grave, unchecked = (finding.flag_kinds.get(f"{kind}_claim", 0) for kind in ("contradicted", "unchecked"))
    verb = "was" if unchecked == 1 else "were"
    return f"The record contradicts {grave or 'none'}" + (
        f"; {unchecked:,} {verb} only unchecked." if unchecked else "."
    )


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


def _judge_offer(report: Report) -> str:
    if not (offer := report.judge_offer):
        return ""
    cost = "" if not offer.usd else " for under $0.01" if offer.usd < 0.01 else f" for about ${offer.usd:.2f}"
    decide = f"decide {counted(offer.uncertain_turns, 'uncertain turn')}{cost}, and " * bool(
        offer.uncertain_turns
    )
    where = ", on your own ledger only" if report.query_hint else ""
    return (
        f"The judge is off (`beast judge enable`{where}). It would {decide}score scope, depth and boldness, "
        f"within {text.dollars(offer.monthly_budget_usd)} a month."
    )


def judge_note(report: Report) -> str:
    return f"{_judged_so_far(report)} {_judge_offer(report)}".strip()


def _judged_so_far(report: Report) -> str:
    if report.judge_problem:
        return f"{report.judge_problem} Structural scores carry on."
    if judged := report.trust.second_opinions["judged"]:
        return f"Scope, depth and boldness are a model's opinion of {counted(judged, 'turn')}."
    if report.imported:
        return "Scope, depth and boldness have only imported scores."
    return (
        ""
        if report.judge_offer
        else f"Scope, depth and boldness are not scored yet: run `{report.program} judge run`."
    )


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
