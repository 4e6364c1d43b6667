"""`beast guard add` and `accept`: each shows the checks and their backtest, and then asks."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.models.check_language.check import Check
    from beast_ledger.models.live.guards import Guard
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.reports.guards.model import Backtest


def backtested(
    context: Context, guards: list[Guard], as_json: bool, examples: int = 3
) -> dict[str, Backtest]:
    from beast_ledger.cli.fresh import fresh_ledger
    from beast_ledger.pipelines.features.guards.backtest import backtest
    from beast_ledger.reports.guards.wording import backtest_lines, guard_lines

    with fresh_ledger(context) as connection:
        found = backtest(connection, context.config, guards)
    for guard in () if as_json else guards:
        say("\n".join([*guard_lines(guard, guard.is_on), *backtest_lines(found[guard.id], examples), ""]))
    return found


def put_in_force(context: Context, guards: list[Guard]) -> bool:
    """Says what would keep them from firing, and tells whether nothing does."""
    from beast_ledger.hooks.repositories import is_excluded
    from beast_ledger.integration.installer import only_observes
    from beast_ledger.models.live.guards import is_at_a_stop
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot

    here = os.getcwd()
    home, feedback = context.home.main, context.config.for_project(here).feedback
    publish_snapshot(home)
    is_held = False
    if guards and not home.is_installed:
        warn("no hook is installed to enforce it. Run `beast install`.")
    elif guards and (home.paused.exists() or not feedback.guards):
        warn(f"guards are off until `beast {'resume' if home.paused.exists() else 'switch guards on'}`.")
    elif guards and is_excluded(guards[0].project or here, context.config.excluded_folders):
        warn("no guard holds in a project of `exclude_projects`, as this one is.")
    elif guards and only_observes(home):
        warn("the hooks only observe, so no guard holds. Run `beast install`.")
    else:
        is_held = True
    if (
        any(is_at_a_stop(check) for each in guards for check in each.checks)
        and not feedback.stop_gates_when_headless
    ):
        say(
            "Under `claude -p` no stop is held, unless you `beast switch stop_gates_when_headless on`.",
            err=True,
        )
    return is_held


def _typed(rule: str, given: tuple[str, ...]) -> tuple[Check, ...]:
    import shlex

    from beast_ledger import LedgerError
    from beast_ledger.models.rules.typed import compile_sentence, template_for
    from beast_ledger.pipelines.features.guards.guard_file import LONGEST_RULE, refuse_placeholders
    from beast_ledger.pipelines.features.rules.checks_file import LANGUAGE

    if not rule or len(rule) > LONGEST_RULE:
        raise click.UsageError(f"Give one rule, of up to {LONGEST_RULE} characters.")
    try:
        compiled = [compile_sentence(text) for text in given or (rule,)]
        refuse_placeholders(checks := tuple(check for each in compiled for check in each))
    except ValueError as error:
        raise click.UsageError(f"{error}.") from None
    if all(compiled):
        return checks
    parts = template_for(rule).items()
    template = "; ".join(
        f"{key}: {' or '.join(each) if isinstance(each, list) else each}" for key, each in parts
    )
    language = "\n".join(line.removeprefix("# ") for line in LANGUAGE.splitlines())
    raise LedgerError(
        "That rule could not be compiled into a check. Fill in the capitals of this template:\n\n"
        f"  beast guard add {shlex.quote(rule)} --check {shlex.quote(template)}\n\n{language}"
    )


def _from_file(context: Context, source: str, is_quiet: bool) -> tuple[dict[str, tuple[Check, ...]], str]:
    """Its rules that have checks, and the project that it governs."""
    from beast_ledger import LedgerError
    from beast_ledger.cli.commands.rules.rule_sets import load
    from beast_ledger.pipelines.features.guards.guard_file import LONGEST_RULE
    from beast_ledger.reports.shared.text import counted

    target, rules, *_ = load(context.home, source, None, None)
    found = {rule.checks: rule.text[:LONGEST_RULE] for rule in reversed(rules) if rule.checks}
    rest = counted(sum(not rule.checks for rule in rules), "rule")
    hint = f'`beast rules {source}` lists them, and `beast guard add "RULE"` gives a template.'
    if target.kind != "rules":
        raise LedgerError(f"{source} holds only while that {target.kind} runs. Add its rules one by one.")
    if not found:
        raise LedgerError(f"No rule in {source} could be compiled. {hint}")
    if not is_quiet and not all(rule.checks for rule in rules):
        say(f"{rest} of {source} could not be compiled. {hint}\n")
    return {text: checks for checks, text in reversed(found.items())}, str(target.project or "")


@click.command()
@click.argument("words", metavar="[RULE]", nargs=-1)
@click.option(
    "--from", "source", metavar="FILE", help="Every rule of a CLAUDE.md or AGENTS.md that compiles."
)
@click.option(
    "--action",
    type=click.Choice(["tell", "ask", "deny"], case_sensitive=False),
    default="tell",
    show_default=True,
    help="Tell the agent, ask you first, or stop the call.",
)
@click.option(
    "--check", "given", metavar="CHECK", multiple=True, help='Your own, as in "forbid: run fly deploy".'
)
@click.option("--project", "is_local", is_flag=True, help="Only in this project.")
@click.option("--team", "is_shared", is_flag=True, help="In this repository's .beast-guards.yaml, to commit.")
@common.yes_option
@common.json_option
def add(
    words: tuple[str, ...],
    source: str | None,
    action: str,
    given: tuple[str, ...],
    is_local: bool,
    is_shared: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Turn a rule into a guard. It first shows what the guard would have done in your history."""
    from beast_ledger import LedgerError
    from beast_ledger.hooks.repositories import project_of
    from beast_ledger.pipelines.features.guards import store
    from beast_ledger.reports.shared.text import counted

    if bool(words) == bool(source) or (source and given):
        raise click.UsageError('Give a rule, as in `beast guard add "never commit to main"`, or --from FILE.')
    context, team, rule = (
        common.context_for(),
        store.TeamFile.around(os.getcwd()),
        " ".join(" ".join(words).split()),
    )
    rules, governed = _from_file(context, source, as_json) if source else ({rule: _typed(rule, given)}, "")
    if is_shared and governed and project_of(governed) != team.project:
        raise click.UsageError(
            f"{source} holds in {governed}, but a team's guards hold in all {team.project}."
        )
    project = project_of(governed) if governed else team.project if is_shared or is_local else None
    drafts = store.drafts_of(context.home, rules, action, project, is_shared)
    found = backtested(context, drafts, as_json)
    if context.home.is_synthetic:
        raise LedgerError(
            "That is the demo's backtest, so nothing was added. Unset BEAST_HOME to add a guard."
        )
    common.confirm(f"Add {counted(len(drafts), 'guard')}?", yes, "It would ask before adding")
    added = [
        store.add_guard(context.home, each.rule, each.checks, action, project, team if is_shared else None)
        for each in drafts
    ]
    state = "In force, in running sessions too" if put_in_force(context, added) else "Added"
    for each in added:
        if not context.config.project(each.project or os.getcwd()).guards.get(each.id, True):
            warn(f"{each.id} is off in this project until `beast guard on {each.id}`.")
        if each.action != action:
            warn(f"{each.id} keeps its firmer action, {each.action}. To soften it, remove it first.")
    if as_json:
        rows = [new.as_data() | {"backtest": found[old.id]} for old, new in zip(drafts, added, strict=True)]
        common.echo_json(rows if source else rows[0])
    elif is_shared and not team.is_accepted(context.home):
        say(f"Added to {team.path}. It holds once you have read that file with `beast guard accept`.")
    else:
        names = ", ".join(f"{each.id} ({each.action})" for each in added)
        then = (
            f"Commit {team.path.name} to share it."
            if is_shared
            else "`beast guard list` will show what it does."
        )
        say(f"{state}: {names}. {then}")


@click.command()
@common.yes_option
def accept(yes: bool) -> None:
    """Read this repository's .beast-guards.yaml, and put it in force."""
    from beast_ledger.pipelines.features.guards import store
    from beast_ledger.pipelines.features.guards.guard_file import read_guards
    from beast_ledger.reports.shared.text import counted

    context, team = common.context_for(), store.TeamFile.around(os.getcwd())
    digest, guards = team.digest, read_guards(team.path, team.project)
    if team.is_accepted(context.home):
        say(
            f"{team.path} is already in force."
            if digest
            else f"There is no {team.path}. `beast guard add --team` makes it."
        )
        return
    backtested(context, guards, as_json=False)
    held = [
        each for each in store.all_guards(context.home) if each.project == team.project and "." in each.id
    ]
    for guard in (each for each in held if each.id not in {kept.id for kept in guards}):
        say(f"No longer in the file: {guard.id}: {guard.rule}")
    common.confirm(f"Accept {team.path}?", yes, "It would ask before accepting")
    store.accept(context.home, team, digest, guards)
    put_in_force(context, guards)
    say(f"In force: {counted(len(guards), 'guard')}. They hold until you accept another version.")
