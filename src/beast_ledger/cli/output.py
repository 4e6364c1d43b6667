"""How commands speak to a person."""

import os
import sys
from pathlib import Path

import click


def fitted(text: str, err: bool = False) -> str:
    """Wrapped for a terminal. A pipe gets whole lines, for `grep`."""
    if not (sys.stderr if err else sys.stdout).isatty():
        return text
    import shutil

    from beast_ledger.reports.shared.wrapping import wrapped

    return wrapped(text, shutil.get_terminal_size().columns)


def say(text: str, err: bool = False) -> None:
    from beast_ledger.reports.shared.text import printable

    click.echo(fitted(printable(text), err), err=err)


def warn(text: str) -> None:
    say(f"Warning: {text}", err=True)


def open_page(page: Path, anchor: str = "") -> None:
    # With no display, Python would start a text browser in this terminal.
    has_display = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_display and sys.stdout.isatty():
        import webbrowser

        webbrowser.open(page.as_uri() + anchor)
