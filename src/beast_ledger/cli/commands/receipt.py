"""`beast receipt`."""

from __future__ import annotations

import os
import shutil
import sys
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger, lack_of_history
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from beast_ledger.models.receipt.model import Receipt
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.features.receipt.gather import Work

FINDING_STANDS = 3
_LINES_OF_A_FAILURE = 20
_PROMPT_LINES = 1


@click.command()
@click.option("--branch", metavar="NAME", help="Another branch than the one checked out.")
@click.option("--session", metavar="ID", help="One session, by its id or the start of it.")
@click.option("--last", is_flag=True, help="The latest session: in this repository, if you are in one.")
@click.option(
    "--project", metavar="NAME", help="Another project than this one: its path, or its last folders."
)
@click.option("--check", is_flag=True, help="Exit 3 while a finding stands.")
@click.option("--strict", is_flag=True, help="Also exit 3 on an unknown, or no record.")
@click.option("--run", is_flag=True, help="Run the project's checks, and record the result. Asks first.")
@click.option("--all", "is_whole", is_flag=True, help="List everything, however long.")
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
@click.option("--with-prompts", is_flag=True, help="Put your requests in that comment too.")
@click.option("--pre-push", is_flag=True, help="Check the refs that git is about to push. Hooks run this.")
@common.yes_option
@common.json_option
def receipt(
    branch: str | None,
    session: str | None,
    last: bool,
    project: str | None,
    check: bool,
    strict: bool,
    run: bool,
    is_whole: bool,
    markdown: bool,
    with_prompts: bool,
    pre_push: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Before you merge: what the agent really did, and checked.

    It covers the work on this branch, across every session and agent, and compares that with git.
    """
    if (branch is not None) + (session is not None) + last > 1:
        raise click.UsageError("Give one of --branch, --session and --last.")
    if as_json and markdown:
        raise click.UsageError("Give --json or --markdown, not both.")
    if pre_push:
        sys.exit(_check_push(strict))
    from beast_ledger.pipelines.features.receipt import gather

    context = common.context_for()
    with fresh_ledger(context) as connection:
        if session is not None:
            from beast_ledger.pipelines.features.flags.finding import one_session

            work = gather.work_of_session(connection, one_session(connection, session))
        elif last:
            latest = gather.last_session(connection, os.getcwd(), project)
            work = (
                gather.work_of_session(connection, latest) if latest else gather.Work(None, [os.getcwd()], [])
            )
        else:
            work = gather.work_on_branch(connection, os.getcwd(), branch, project)
        if run:
            _run_checks(context, connection, work, yes)
        made = gather.make_receipt(context, connection, work)
        lack = "" if work.acts else lack_of_history(context, connection)
    if as_json:
        common.echo_json(made)
    elif markdown:
        from beast_ledger.reports.receipt.markdown import receipt_markdown

        click.echo(receipt_markdown(made, with_prompts), nl=False)
    else:
        _show(context, made, is_whole)
        if made.verdict == "no_record":
            from beast_ledger.pipelines.core.invocation import command_for

            say(lack or f"For other work: {command_for(context.home, 'sessions')}, then receipt --session ID")
    sys.exit(FINDING_STANDS * ((check or strict) and _stands(made, strict)))


def _stands(made: Receipt, is_strict: bool) -> bool:
    return bool(made.findings or (is_strict and (made.unknown or made.verdict == "no_record")))


def _show(context: Context, made: Receipt, is_whole: bool = False, err: bool = False) -> None:
    from beast_ledger.pipelines.core.invocation import program_for
    from beast_ledger.reports.receipt.terminal import receipt_lines
    from beast_ledger.reports.shared.text import SYNTHETIC, printable

    is_screen = (sys.stderr if err else sys.stdout).isatty()
    width, rows = shutil.get_terminal_size() if is_screen else (1_000, 40)
    height = None if is_whole else rows - _PROMPT_LINES
    first, *rest = receipt_lines(made, max(width, 40), height, program_for(context.home))
    colour = "red" if made.findings else "yellow" if _stands(made, True) or made.notes else "green"
    lines = [
        *[SYNTHETIC] * context.home.is_synthetic,
        click.style(first, colour, bold=True),
        *map(printable, rest),
    ]
    click.echo("\n".join(lines), err=err)


def _run_checks(context: Context, connection: DuckDBPyConnection, work: Work, yes: bool) -> None:
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.receipt import own_checks
    from beast_ledger.pipelines.features.receipt.gather import checks_of
    from beast_ledger.pipelines.features.receipt.repository import Repository

    if not work.branch or work.branch.tip:
        raise LedgerError("--run needs the branch to be checked out. Switch to it, and run this there.")
    top, (_, commands) = work.branch.repository.top, checks_of(context, connection, work)
    if not commands:
        raise LedgerError("No check of this project is known yet. Have the agent run its tests once.")
    say("\n".join([f"This will run, in {top}:", *(f"  {command}" for command in commands)]), err=True)
    common.confirm("Go on?", yes, "This runs commands")
    before = set(work.branch.repository.fingerprints(None))
    for command in commands:
        say(f"Running {command}", err=True)
        check, output = own_checks.run_check(
            command, top, context.config.for_project(work.roots[0]).check_commands
        )
        if check.result != "passed":
            say("\n".join(output.splitlines()[-_LINES_OF_A_FAILURE:]), err=True)
        # A check may leave files of its own behind.
        work.branch.repository = Repository(top)
        own_checks.record_run(
            context.home, check, sorted({*before, *work.branch.repository.fingerprints(None)})
        )


def _check_push(is_strict: bool) -> int:
    """Only a finding stops a push. No fault of ours does."""
    try:
        from beast_ledger.git_hook import refs_being_pushed
        from beast_ledger.pipelines.features.receipt.gather import make_receipt, work_on_branch

        context, is_stopped = common.context_for(), False
        with fresh_ledger(context) as connection:
            for name, pushed, remote in refs_being_pushed():
                made = make_receipt(
                    context, connection, work_on_branch(connection, os.getcwd(), name, None, pushed, remote)
                )
                if _stands(made, is_strict):
                    _show(context, made, err=True)
                    is_stopped = True
    except Exception as error:
        from beast_ledger.pipelines.core.failures import explain

        warn(f"Beast Ledger could not check this push, so it goes through. {explain(error)}")
        return 0
    if is_stopped:
        say("The push was stopped. To push all the same: git push --no-verify", err=True)
    return FINDING_STANDS * is_stopped
