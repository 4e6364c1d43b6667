"""The command group, and the one place where errors become messages."""

import gc
import io
import os
import sys
from typing import Any

import click

from beast_ledger import __version__
from beast_ledger.cli.output import fitted
from beast_ledger.cli.repeats import refuse_repeats
from beast_ledger.cli.sections import COMMANDS, SECTIONS


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = [COMMANDS[name] for name in names]
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:<11}", each.get_short_help_str(120)) for each in commands])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name and command and not ctx.resilient_parsing:
            refuse_repeats(ctx, name, command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except BaseException as error:
            from beast_ledger.pipelines.core.interrupts import is_interrupt

            if is_interrupt(error) and not isinstance(error, SystemExit):
                raise KeyboardInterrupt from None  # Which Click reports.
            if not isinstance(error, Exception) or os.environ.get("BEAST_DEBUG"):
                raise
            from beast_ledger.pipelines.core.failures import explain
            from beast_ledger.reports.shared.text import printable

            message = fitted(f"Error: {printable(explain(error))}", err=True)
            raise click.ClickException(message.removeprefix("Error: ")) from error


@click.group(
    cls=_Commands,
    commands=COMMANDS,
    epilog='Tab completion, for bash: eval "$(_BEAST_COMPLETE=bash_source beast)"',
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="beast")
def beast() -> None:
    """Find where your coding agent behaved badly, in your own history.

    Start with `beast report`, or with `beast demo` for a made-up history.
    """


def run() -> None:
    os.umask(0o077)  # All that we write holds the user's history.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write its code page to a pipe or a file.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    try:
        beast(prog_name="beast")
    finally:
        gc.freeze()
