"""What the coloured terminal views share."""

from rich.console import Console
from rich.table import Table

from beast_ledger.reports.shared.text import SYNTHETIC


def open_console(is_synthetic: bool) -> Console:
    """It reads nothing as markup, as the text is untrusted."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1_000  # Whole lines, for `grep`.
    if is_synthetic:
        console.print(SYNTHETIC, style="bold yellow")
    return console


def plain_table(*headings: str) -> Table:
    return Table(*headings, box=None, pad_edge=False, header_style="dim")
