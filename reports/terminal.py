"""The report's summary for a terminal. Untrusted text is never read as markup."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beast_ledger.reports import wording
from beast_ledger.reports.model import Report, Share
from beast_ledger.reports.text import counted, one_line, percent, printable


def _cell(share: Share) -> Text:
    if not share.total:
        return Text("no data", "dim")
    spread = f"{share.rate_low:.0%}-{share.rate_high:.0%}".replace("%-", "-")
    return Text.assemble(
        (f"{percent(share.rate):>4}", "bold"), (f" {share.count}/{share.total} [{spread}]", "dim")
    )


def _rates(report: Report) -> Table:
    columns = {wording.period_name(report): report.recent}
    if not report.is_period_only:
        columns["All history"] = report.overall
    table = Table("", *columns, box=None, pad_edge=False, header_style="dim")
    table.add_row(Text("Beast Index (passes)", "bold"), *(_cell(rates.index) for rates in columns.values()))
    for dimension in wording.dimensions_of(report):
        name = Text(f"  {one_line(wording.dimension_name(dimension), 30)}")
        table.add_row(name, *(_cell(rates.leaks.get(dimension, Share())) for rates in columns.values()))
    return table


def print_summary(report: Report) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1_000  # Whole lines, for `grep`.
    if report.is_synthetic:
        console.print("Synthetic demo: every session here is made up.", style="bold yellow")
    if not (report.coverage.turns or report.imported):
        console.print(printable(_nothing_found(report)), soft_wrap=True)
        return
    console.print(Text.assemble(("Beast Ledger: ", "bold"), wording.scope(report)))
    if report.projects:
        console.print(printable(f"Project: {', '.join(report.projects)}"))
    console.print()
    for number, finding in enumerate(wording.leading(report), 1):
        console.print(f"{number}. {wording.headline(finding)}", style="bold")
        console.print(
            Padding(
                f"{wording.figures(finding)} {wording.by_your_labels(report, finding)}".strip(),
                (0, 0, 0, 3),
                expand=False,
            )
        )
    if not wording.leading(report):
        console.print(
            "Nothing costly was flagged." if report.overall.index.total else "Not enough data to score yet."
        )
    console.print()
    if notice := wording.period_notice(report):
        console.print(notice, style="yellow")
    console.print(_rates(report))
    if notice := wording.import_notice(report):
        console.print(notice, style="yellow")
    if confirmed := [change for change in report.changes.changes if change.is_confirmed]:
        latest = max(confirmed, key=lambda change: change.day or report.today)
        console.print(f"\n{latest.sentence} See `beast changes`.")
    covered = report.coverage
    console.print(
        f"\n{covered.scored_turns:,} of {counted(covered.turns, 'turn')} had something to score. "
        f"{counted(covered.rejected_lines, 'line')} rejected as unreadable. "
        f"Brackets are 95% intervals. {printable(wording.judge_note(report))}",
        style="dim",
    )
    console.print(printable(f"Report: {report.page}"), soft_wrap=True)
    if report.query_hint:
        console.print(printable(f"Query:  {report.query_hint}"), soft_wrap=True)


def _nothing_found(report: Report) -> str:
    covered = report.coverage
    places = ", ".join(report.sources)
    if not covered.files:
        return (
            f"There is no agent history in {places}.\n"
            "Try `beast demo`, give a PATH, or set CLAUDE_CONFIG_DIR if yours is elsewhere."
        )
    return (
        f"No turns up to {report.today} were found in {places} "
        f"({counted(covered.files, 'file')}).\n"
        f"{counted(covered.rejected_lines, 'line')} rejected as unreadable; "
        f"{counted(covered.unknown_rows, 'row')} of unknown type."
    )
