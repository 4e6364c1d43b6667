"""The command group, and the one place where errors become messages."""

import io
import os
import sys
from typing import Any

import click

from beast_ledger import __version__
from beast_ledger.cli import ledger, pipeline, report


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("BEAST_DEBUG"):
                raise
            from beast_ledger.pipelines.failures import explain
            from beast_ledger.reports.text import printable

            raise click.ClickException(printable(explain(error))) from error


@click.group(
    cls=_Commands,
    commands=[
        report.report,
        report.demo,
        ledger.refresh,
        ledger.sql,
        ledger.status,
        pipeline.check,
        pipeline.dev,
    ],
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
            stream.reconfigure(errors="replace")
    beast(prog_name="beast")
