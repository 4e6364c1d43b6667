"""Changes for a terminal, and as Markdown for a public bug report."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beast_ledger.reports.changes import wording
from beast_ledger.reports.changes.model import Changes
from beast_ledger.reports.text import printable

_SYNTHETIC = "Synthetic demo: every session here is made up."
_COLOURS = {True: "bold red", False: "bold green", None: "bold yellow"}


def print_changes(found: Changes) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1_000  # Whole lines, for `grep`.
    if found.is_synthetic:
        console.print(_SYNTHETIC, style="bold yellow")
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
    for title, rows in wording.tables(found).items():
        console.print(f"\n{title}", style="bold")
        if rows:
            table = Table(*rows[0], box=None, pad_edge=False, header_style="dim")
            for row in rows[1:]:
                table.add_row(*row)
            console.print(table)
    for note in wording.notes(found):
        console.print(f"\n{note}", style="dim")


def markdown(found: Changes, version: str) -> str:
    """Only figures, days, and the names of models and client versions."""
    parts = ["## Changes in agent behaviour", *[f"**{_SYNTHETIC}**"] * found.is_synthetic]
    parts.append(wording.summary(found) + " Only some projects are included." * bool(found.projects))
    for change in found.changes:
        parts.append(f"### {wording.judgement(change)}: {wording.headline(change, is_public=True)}")
        parts.append("\n".join(f"- **{k}:** {v}" for k, v in wording.details(change, is_public=True)))
    for title, rows in wording.tables(found, is_public=True).items():
        parts.append(f"### {title}")
        if rows:
            lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
            parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    parts += ["### Method", *wording.notes(found, is_public=True)]
    parts.append(
        f"Measured by Beast Ledger {version} on one person's transcripts. It is an observation, not an "
        "experiment: the tasks may have changed too, and its detectors make mistakes."
    )
    return "\n\n".join(parts)
