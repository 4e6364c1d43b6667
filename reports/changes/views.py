"""Changes for a terminal, and as Markdown for a public bug report."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beast_ledger.reports.changes import wording
from beast_ledger.reports.changes.model import Changes
from beast_ledger.reports.changes.tables import Comparison, comparisons
from beast_ledger.reports.shared.console import open_console
from beast_ledger.reports.shared.markdown import table
from beast_ledger.reports.shared.text import SYNTHETIC, columns, printable

_COLOURS = {True: "bold red", False: "bold green", None: "bold yellow"}


def print_changes(found: Changes) -> None:
    console = open_console(found.is_synthetic)
    console.print(wording.summary(found), style="bold")
    if found.projects:
        console.print(printable(f"Project: {', '.join(found.projects)}"))
    for change in found.changes:
        verdict = (f"\n{wording.judgement(change)}: ", _COLOURS[change.is_worse])
        console.print(Text.assemble(verdict, (wording.headline(change), "bold")))
        grid = Table.grid(padding=(0, 2))
        for label, words in wording.details(change):
            grid.add_row(Text(label, "dim"), words)
        console.print(Padding(grid, (0, 0, 0, 2), expand=False))
    for comparison in comparisons(found):
        console.print(f"\n{comparison.title}", style="bold")
        if comparison.rows:
            _print_rows(console, comparison)
        for note in comparison.notes:
            console.print(note)
    for note in wording.notes(found):
        console.print(f"\n{note}", style="dim")


def _print_rows(console: Console, comparison: Comparison) -> None:
    """Where the table is too wide, each row's last three cells go on a line below it."""
    rows = [comparison.heading, *comparison.rows]
    lines = columns(rows).split("\n")
    is_wide = max(map(len, lines)) > console.width
    heading, *lines = columns([row[:-3] for row in rows]).split("\n") if is_wide else lines
    console.print(heading, style="dim")
    for line, (*_, sessions, result, smallest) in zip(lines, comparison.rows, strict=True):
        console.print(line)
        if is_wide:
            seen = f"; could have seen {smallest}" if smallest else ""
            console.print(f"  {result} in {sessions} sessions{seen}", style="dim")


def markdown(found: Changes, version: str) -> str:
    """Only figures, days, and the names of models and client versions."""
    parts = ["## Changes in agent behaviour", *[f"**{SYNTHETIC}**"] * found.is_synthetic]
    parts.append(wording.summary(found) + " Only some projects are included." * bool(found.projects))
    for change in found.changes:
        parts.append(f"### {wording.judgement(change)}: {wording.headline(change, is_public=True)}")
        parts.append("\n".join(f"- **{k}:** {v}" for k, v in wording.details(change, is_public=True)))
    for title, heading, rows, notes in comparisons(found, is_public=True):
        parts += [f"### {title}", *([table(heading, rows, is_padded=False)] if rows else []), *notes]
    parts += ["### Method", *wording.notes(found, is_public=True)]
    parts.append(
        f"Measured by Beast Ledger {version} on one person's transcripts. It is an observation, not an "
        "experiment: the tasks may have changed too, and its detectors make mistakes."
    )
    return "\n\n".join(parts)
