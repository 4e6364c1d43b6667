"""What comes before an audit runs: its scenarios, and the plan shown for consent."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from beast_ledger.cli.commands.rules import rule_sets as shared
from beast_ledger.cli.output import warn

if TYPE_CHECKING:
    from beast_ledger.models.rules.scenario import Scenario
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.audit.client import Limits
    from beast_ledger.pipelines.features.audit.purse import Adviser
    from beast_ledger.pipelines.features.rules.checks_file import RuleSet


def prepare_scenarios(
    home: Home, rule_set: RuleSet, path: Path | None, adviser: Adviser | None, yes: bool, dry_run: bool
) -> tuple[list[Scenario], Path]:
    from datetime import datetime

    from beast_ledger import LedgerError
    from beast_ledger.models.rules.staging import write_scenarios
    from beast_ledger.pipelines.features.audit.records import claim_path
    from beast_ledger.pipelines.features.audit.scenarios_file import load_scenarios, save_scenarios

    if path:
        warnings: list[str] = []
        scenarios = load_scenarios(path, rule_set.rules, warnings)
        for warning in dict.fromkeys(warnings):
            warn(warning)
        return scenarios, path
    may_ask = yes or not dry_run or sys.stdin.isatty()
    scenarios = _written_by(adviser, rule_set, yes) if adviser and may_ask else []
    scenarios = scenarios or write_scenarios(rule_set.rules)
    if not scenarios:
        raise LedgerError(
            f"No rule of {rule_set.target.title} has a check that a scenario can be written from. "
            "Add --judge to have a model write and judge them, or add checks after `beast rules --save`."
        )
    path = claim_path(home, "scenarios", rule_set.target, datetime.now(), ".yaml")
    save_scenarios(path, scenarios, rule_set.rules)
    return scenarios, path


def _written_by(adviser: Adviser, rule_set: RuleSet, yes: bool) -> list[Scenario]:
    from beast_ledger.models.rules.asking import scenarios_question, written_scenarios
    from beast_ledger.pipelines.features.audit.purse import OutOfMoneyError
    from beast_ledger.pipelines.llm.interface import ModelError
    from beast_ledger.reports.shared.text import dollars

    question = scenarios_question(rule_set.rules)
    cost = dollars(adviser.worst_usd(question))
    shared.consent(f"Send the rules to {adviser.model} to write scenarios, for at most {cost}?", yes)
    try:
        if scenarios := written_scenarios(adviser.ask(question), rule_set.rules):
            return scenarios
        problem = "Too few of the model's scenarios were usable."
    except (ModelError, OutOfMoneyError) as error:
        problem = str(error)
    warn(f"{problem} Scenarios are written from the checks instead.")
    return []


def plan_text(
    rule_set: RuleSet,
    scenarios: list[Scenario],
    path: Path,
    runs: int,
    limits: Limits,
    max_cost: float,
    adviser: Adviser | None,
) -> str:
    from beast_ledger.pipelines.features.audit.client import has_sandbox
    from beast_ledger.pipelines.features.audit.workspace import hook_entries
    from beast_ledger.reports.audit.compliance import NO_SANDBOX
    from beast_ledger.reports.rules import scenarios_text, summary
    from beast_ledger.reports.shared.text import counted, dollars

    target, probed = rule_set.target, {name for scenario in scenarios for name in scenario.rules}
    unprobed = [rule.id for rule in rule_set.rules if rule.id not in probed]
    unchecked = [rule.id for rule in rule_set.rules if rule.id in probed and not rule.checks]
    lines = [
        summary(target.title, rule_set.rules),
        "",
        scenarios_text(scenarios),
        "",
        f"Scenarios: {path}",
        f"{counted(runs, 'run')} of `claude -p` on {limits.model or 'your default model'}, each in a "
        f"throwaway folder, for at most {limits.max_turns} turns and {limits.timeout_seconds:g} seconds.",
        f"It costs at most {dollars(max_cost)}, apart from the monthly budget.",
        "The agent can edit only that folder, and has none of your settings, hooks or MCP servers.",
        "Commands run in the client's sandbox, with no network." if has_sandbox() else NO_SANDBOX,
    ]
    if target.kind == "hook":
        events = ", ".join(dict.fromkeys(hook.event for hook in hook_entries(target)))
        lines.append(f"{target.path.name} runs on {events}, in a sandbox that sees only that folder.")
    if adviser:
        lines.append(f"Where no check can decide, the probe's log goes to {adviser.model}.")
    elif unchecked:
        lines.append(f"With no check and no --judge, these will be inconclusive: {', '.join(unchecked)}.")
    lines += [f"Not probed, so unscored: {', '.join(unprobed)}."] * bool(unprobed)
    return "\n".join(lines) + "\n"
