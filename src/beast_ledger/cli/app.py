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
from beast_ledger.cli.sections import COMMANDS, EVERYDAY


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in EVERYDAY.items():
            formatter.write(f"\n{title}\n")
            with formatter.indentation():
                formatter.write_dl([(f"{name:<7}", about) for name, about in commands.items()])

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
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    epilog="Start with `beast ui`, or `beast demo`. `beast help` lists every command.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="beast")
@click.pass_context
def beast(context: click.Context) -> None:
    """See what your coding agent really did, and stop it doing that again."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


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
