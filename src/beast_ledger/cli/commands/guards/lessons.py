"""`beast lessons`: list, accept and dismiss."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.commands.guards.adding import backtested, put_in_force
from beast_ledger.cli.fresh import fresh_ledger, lack_of_history
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.models.lessons.lesson import Lesson
    from beast_ledger.pipelines.core.context import Context


@click.group(invoke_without_command=True)
@common.project_option
@common.json_option
@click.pass_context
def lessons(group: click.Context, projects: tuple[str, ...], as_json: bool) -> None:
    """Show what you keep having to say, with a line and a guard that would say it for you."""
    if name := group.invoked_subcommand:
        if projects or as_json:
            raise click.UsageError(f"Put the options after `{name}`.")
        return
    from beast_ledger.pipelines.core.invocation import command_for
    from beast_ledger.pipelines.features.lessons import finding
    from beast_ledger.pipelines.warehouse.projects import match_projects
    from beast_ledger.reports.guards.lessons import NONE_FOUND, lesson_lines

    context = common.context_for()
    with fresh_ledger(context) as connection:
        places: list[str | None] = [*match_projects(connection, *projects)]
        found = {
            each.id: each for at in places or [None] for each in finding.lessons(context, connection, at)
        }
        lack = "" if found else lack_of_history(context, connection)
    if as_json:
        common.echo_json([lesson.as_data() for lesson in found.values()])
        return
    for lesson in found.values():
        say("\n".join([*lesson_lines(lesson), ""]))
    if not found:
        say(lack or f'{NONE_FOUND} To add a rule yourself: beast guard add "RULE"')
    elif not context.home.side:
        accept, dismiss = (command_for(context.home, f"lessons {verb} ID") for verb in ("accept", "dismiss"))
        say(f"To see the change and make it: {accept}\nIf one is wrong: {dismiss}")


def _named(context: Context, name: str) -> Lesson:
    from beast_ledger.pipelines.features.lessons.finding import lesson_named

    with fresh_ledger(context) as connection:
        return lesson_named(context, connection, name)


def _worded(context: Context, lesson: Lesson, line: str | None, is_reworded: bool) -> Lesson:
    from dataclasses import replace

    from beast_ledger.pipelines.features.guards.guard_file import LONGEST_RULE
    from beast_ledger.pipelines.llm.interface import ModelError

    if line is not None:
        if not 0 < len(line.strip()) <= LONGEST_RULE or not line.isprintable() or is_reworded:
            raise click.UsageError(
                f"Give --line one line of up to {LONGEST_RULE} characters, and no --reword."
            )
        return replace(lesson, line=line.strip())
    if is_reworded:
        from beast_ledger.pipelines.features.lessons.rewording import reworded

        try:
            return replace(lesson, line=reworded(context, lesson))
        except ModelError as error:
            warn(f"the line stays as it was. {error}")
    return lesson


@lessons.command()
@click.argument("name", metavar="ID")
@click.option(
    "--action", type=click.Choice(["tell", "ask", "deny"]), default="tell", help="What its guard does: tell."
)
@click.option("--line", metavar="TEXT", help="Your own wording for the rule file.")
@click.option("--reword", is_flag=True, help="Send its quotes to the judge's model, to word the line.")
@common.yes_option
@common.json_option
def accept(name: str, action: str, line: str | None, reword: bool, yes: bool, as_json: bool) -> None:
    """Show a lesson's line as a diff, and its guard with a backtest. Then add both."""
    from beast_ledger import LedgerError
    from beast_ledger.models.live.guards import Guard
    from beast_ledger.pipelines.features.guards.store import add_guard
    from beast_ledger.pipelines.features.lessons.decisions import decide
    from beast_ledger.pipelines.features.lessons.rule_file import addition_for, has_folder

    context = common.context_for()
    if context.home.side:
        raise LedgerError(
            "This is a demo or a report on a PATH. Only lessons of your own ledger can be accepted."
        )
    lesson = _worded(context, _named(context, name), line, reword)
    addition = addition_for(lesson) if has_folder(lesson) and not lesson.already_in else None
    skipped = (
        f"{lesson.already_in} already says it."
        if lesson.already_in
        else f"The folder of {lesson.rule_file} is not there, so no line is added."
    )
    if not (addition or lesson.checks or lesson.already_in):
        raise LedgerError(f"{skipped} Put this in your rule file yourself: {lesson.line}")
    say(f"{addition.diff if addition else skipped}\n", err=as_json)
    if lesson.checks:
        backtested(context, [Guard(lesson.id, lesson.line, action, lesson.checks, lesson.project)], as_json)
    if addition or lesson.checks:
        common.confirm("Make this change?", yes, "This adds a rule for your agent")
    guard = (
        add_guard(context.home, lesson.line, lesson.checks, action, lesson.project) if lesson.checks else None
    )
    if guard:
        put_in_force(context, [guard])
    if addition:
        addition.apply()
    decide(context.home, lesson, "accepted")
    if as_json:
        changed = {"changed_file": addition and str(addition.path), "guard": guard and guard.as_data()}
        common.echo_json(lesson.as_data() | changed)
        return
    done = [addition and f"the line to {addition.path}", guard and f"the guard {guard.id}"]
    say(f"Added {' and '.join(each for each in done if each) or 'nothing'}.")


@lessons.command()
@click.argument("name", metavar="ID")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)
@common.json_option
def dismiss(name: str, as_json: bool) -> None:
    """Stop proposing a lesson, however often you say it again. Its id can still be accepted."""
    from beast_ledger.pipelines.features.lessons.decisions import decide

    context = common.context_for()
    lesson = _named(context, name)
    decide(context.home, lesson, "dismissed")
    if as_json:
        common.echo_json({"id": lesson.id, "verdict": "dismissed"})
    else:
        say(f"Dismissed {lesson.id}: {lesson.line}")
