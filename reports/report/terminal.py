"""The report's summary for a terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.report import handbacks, sentences
from beast_ledger.reports.report.model import Report
from beast_ledger.reports.shared import text, wording
from beast_ledger.reports.shared.console import open_console, plain_table
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.text import brief_interval, counted, day_name, one_line, percent, printable

_PROJECTS_SHOWN = 3


def _cell(share: Share) -> Text:
    if share.rate_low is None or share.rate_high is None or not share.total:
        return Text("no data", "dim")
    counts = f" {share.count:,}/{share.total:,} [{brief_interval(share.rate_low, share.rate_high)}]"
    return Text.assemble((f"{percent(share.rate):>4}", "bold"), (counts, "dim"))


def _rates(report: Report) -> Table:
    columns = {sentences.period_name(report): report.recent}
    if not report.is_period_only:
        columns["All history"] = report.overall
    table = plain_table("", *columns)
    table.add_row(Text("Beast Index (passes)", "bold"), *(_cell(rates.index) for rates in columns.values()))
    for dimension in sentences.dimensions_of(report):
        name = Text(f"  {one_line(wording.dimension_name(dimension), 30)}")
        table.add_row(name, *(_cell(rates.leaks.get(dimension, Share())) for rates in columns.values()))
    return table


def _print_handbacks(console: Console, report: Report) -> None:
    endings, projects = report.handbacks.overall, report.handbacks.projects
    if not projects:
        return
    console.print(f"{handbacks.headline(endings)}.", style="bold")
    console.print(f"{handbacks.figures(endings)} {handbacks.next_message(endings)}".strip())
    if len(projects) > 1:
        names = short_names(list(projects))
        table = plain_table("Busiest projects", "Unchecked or failing", "Of those, corrected next")
        for name, each in list(projects.items())[:_PROJECTS_SHOWN]:
            shares = (each.unverified, each.corrected_after_unverified)
            table.add_row(Text(one_line(names[name], 22)), *map(_cell, shares))
        console.print(table)
        console.print(handbacks.highest(report.handbacks, names))
    console.print()


def print_summary(report: Report) -> None:
    console = open_console(report.is_synthetic)
    if not (report.coverage.turns or report.imported):
        console.print(printable(_nothing_found(report)), soft_wrap=True)
        return
    console.print(Text.assemble(("Beast Ledger: ", "bold"), sentences.scope(report)))
    if report.projects:
        console.print(printable(f"Project: {', '.join(report.projects)}"))
    if report.coverage.future_turns:
        console.print(text.future_turns(report.coverage.future_turns), style="yellow")
    console.print()
    _print_handbacks(console, report)
    for number, finding in enumerate(sentences.leading(report), 1):
        console.print(f"{number}. {sentences.headline(finding)}", style="bold")
        notes = (
            sentences.figures(finding),
            sentences.claim_kinds(finding),
            sentences.by_your_labels(report, finding),
        )
        console.print(
            Padding(
                " ".join(filter(None, notes)),
                (0, 0, 0, 3),
                expand=False,
            )
        )
    if not sentences.leading(report):
        console.print(
            "Nothing costly was flagged." if report.overall.index.total else "Not enough data to score yet."
        )
    console.print()
    if notice := sentences.period_notice(report):
        console.print(notice, style="yellow")
    console.print(_rates(report))
    if notice := sentences.import_notice(report):
        console.print(notice, style="yellow")
    if changes := report.changes.changes:
        latest = max(changes, key=lambda change: change.day or report.today)
        console.print(printable(f"\n{latest.sentence} See `{report.program} changes`."))
    covered = report.coverage
    dismissed = f" Left out: {counted(report.dismissed_flags, 'dismissed flag')}." * bool(
        report.dismissed_flags
    )
    console.print(
        f"\n{covered.scored_turns:,} of {counted(covered.turns, 'turn')} had something to score. "
        f"{counted(covered.rejected_lines, 'line')} rejected as unreadable. "
        f"Brackets are 95% intervals.{dismissed}\n{printable(sentences.judge_note(report))}",
        style="dim",
    )
    console.print(printable(f"Report: {report.page}"), soft_wrap=True)
    console.print(printable(f"Flags:  {report.program} flags"), soft_wrap=True)
    console.print(printable(f"App:    {report.program} ui"), soft_wrap=True)
    if report.query_hint:
        console.print(printable(f"Query:  {report.query_hint}"), soft_wrap=True)
        console.print("With that BEAST_HOME, `replay last`, `changes` and the rest read it too.", style="dim")


def _nothing_found(report: Report) -> str:
    covered = report.coverage
    places = ", ".join(report.sources)
    if not covered.files:
        return (
            f"There is no agent history in {places}.\n"
            "Try `beast demo`, give a PATH, or set CLAUDE_CONFIG_DIR if yours is elsewhere."
        )
    return (
        f"No turns up to {day_name(report.today)} were found in {places} "
        f"({counted(covered.files, 'file')}).\n"
        f"{counted(covered.rejected_lines, 'line')} rejected as unreadable; "
        f"{counted(covered.unknown_rows, 'row')} of unknown type."
        + f"\n{text.future_turns(covered.future_turns)}"
        * bool(covered.future_turns)
    )
