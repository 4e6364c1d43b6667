"""`beast rules`."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.commands.rules import rule_sets as shared
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.rules.checks_file import RuleSet


@click.command()
@click.argument("target", required=False)
@click.argument("section", required=False)
@click.option("--history", is_flag=True, help="Count how often each was kept in your real sessions.")
@click.option(
    "--project",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="With --history: the folder or project governed, if not the file's own.",
)
@click.option("--save", is_flag=True, help="Write the checks as YAML, for you to edit.")
@click.option("--propose", is_flag=True, help="Ask a model for more checks, and save them. Asks first.")
@shared.checks_option
@shared.yes_option
@common.json_option
def rules(
    target: str | None,
    section: str | None,
    history: bool,
    project: Path | None,
    save: bool,
    propose: bool,
    checks: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Show the rules in a CLAUDE.md, skill, agent or hook, and how they fared in your history.

    With no TARGET, list the candidates. SECTION is a heading in it.
    """
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.rules.checks_file import save_checks
    from beast_ledger.reports.rules import rules_text, summary

    home = Home.from_environment()
    if project and not history:
        raise click.UsageError("--project goes with --history.")
    if target is None:
        shared.list_candidates(home, as_json)
        return
    rule_set = shared.load(home, target, section, checks, may_be_new=save or propose)
    for path in rule_set.target.imports:
        say(f"It imports {path}, which is a target of its own.", err=True)
    if propose and rule_set.rules:
        rule_set = _with_proposals(home, rule_set, yes)
    if (save or propose) and rule_set.rules:
        save_checks(rule_set)
    if history and rule_set.rules:
        _show_history(rule_set, project, as_json)
    elif as_json:
        common.echo_json(shared.target_data(rule_set) | {"checks_file": str(rule_set.checks_path)})
    elif not rule_set.rules:
        say(shared.no_rules(rule_set))
    else:
        say(f"{summary(rule_set.target.title, rule_set.rules)} From {rule_set.target.source}\n")
        say(rules_text(rule_set.rules) + "\n")
        is_saved = rule_set.checks_path.exists()
        say(
            f"Edit the checks in {rule_set.checks_path}"
            if is_saved
            else "--save writes the checks for you to edit."
        )


def _with_proposals(home: Home, rule_set: RuleSet, yes: bool) -> RuleSet:
    from dataclasses import replace

    from beast_ledger import LedgerError
    from beast_ledger.models.rules.asking import checks_question, proposed_checks
    from beast_ledger.pipelines.features.audit.purse import TIMEOUT_SECONDS, reachable, request_for
    from beast_ledger.pipelines.llm.budget import price_of, worst_cost
    from beast_ledger.pipelines.llm.calls import ask_within_budget, backend_for
    from beast_ledger.pipelines.llm.interface import ModelError
    from beast_ledger.reports.shared.text import counted, dollars

    unchecked = [rule for rule in rule_set.rules if not rule.checks]
    if not unchecked:
        return rule_set
    context = common.context_for(home.main)
    context = dataclasses.replace(context, config=reachable(context.config))
    request = request_for(context.config, checks_question(unchecked))
    most_requests = backend_for(context.config, TIMEOUT_SECONDS).most_requests
    cost = dollars(worst_cost(price_of(context.config, request.model), request, most_requests))
    count = counted(len(unchecked), "rule")
    shared.consent(f"Send {count} to {request.model}, for at most {cost} of the monthly budget?", yes)
    context.home.create()
    try:
        proposed = proposed_checks(ask_within_budget(context, "rules", request, TIMEOUT_SECONDS), unchecked)
    except ModelError as error:
        raise LedgerError(str(error)) from None
    say(f"The model gave usable checks for {counted(len(proposed), 'rule')}. Read them before use.", err=True)
    updated = [
        replace(rule, checks=tuple(proposed[rule.id]), source="model") if rule.id in proposed else rule
        for rule in rule_set.rules
    ]
    return rule_set._replace(rules=updated)


def _show_history(rule_set: RuleSet, project: Path | None, as_json: bool) -> None:
    from beast_ledger.pipelines.features.rules.history import read_history
    from beast_ledger.pipelines.warehouse.projects import one_project
    from beast_ledger.pipelines.warehouse.reader import open_ledger
    from beast_ledger.reports.rules import history_text, summary
    from beast_ledger.reports.shared.text import counted

    context = common.context_for()
    refreshed(context)
    with open_ledger(context.home, context.config.timezone) as connection:
        if project and not project.is_dir() and {"/", "\\"}.isdisjoint(str(project)):
            project = Path(one_project(connection, str(project)))
        config = context.config.for_project(str(project or rule_set.target.project or ""))
        found = read_history(connection, rule_set, project, config.check_commands)
    if as_json:
        judged = [shared.rule_data(rule) | {"history": found.records.get(rule.id)} for rule in rule_set.rules]
        scope = {"project": found.project, "sessions": found.session_count, "rules": judged}
        common.echo_json(shared.target_data(rule_set) | scope)
        return
    where = f"{counted(found.session_count, 'session')} in {found.project or 'any project'}"
    hint = " If the sessions were in another folder, give --project." * (not found.session_count)
    say(f"{summary(rule_set.target.title, rule_set.rules)} The ledger has {where}.{hint}\n")
    say(history_text(rule_set.rules, found.records))
