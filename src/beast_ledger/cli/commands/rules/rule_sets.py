"""What `beast rules` and `beast audit` share: loading a target, and listing or describing targets."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.models.rules.rule import Rule
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.rules.checks_file import RuleSet

checks_option = click.option(
    "--checks",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Keep the checks in this file, not in your home.",
)
yes_option = click.option("--yes", is_flag=True, help="Don't ask before spending money.")


def consent(question: str, yes: bool) -> None:
    common.confirm(question, yes, f"It would ask “{question}”")


def load(
    home: Home, target: str, section: str | None, checks: Path | None, may_be_new: bool = False
) -> RuleSet:
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.rules.checks_file import load_rules
    from beast_ledger.pipelines.features.rules.finding import find_target

    if checks and not (may_be_new or checks.exists()):
        raise LedgerError(f"There is no file {checks}. `beast rules TARGET --checks FILE --save` writes one.")
    rule_set = load_rules(home, find_target(target, section), checks)
    for warning in rule_set.warnings:
        warn(warning)
    return rule_set


def no_rules(rule_set: RuleSet) -> str:
    return (
        f"{rule_set.target.title} has no enforceable rules: no sentence outside its code samples and front "
        "matter says, in English, what must or must not be done."
    )


def rule_data(rule: Rule) -> dict[str, object]:
    checks = [check.as_data() for check in rule.checks]
    return {"id": rule.id, "line": rule.line, "text": rule.text, "checks": checks, "source": rule.source}


def target_data(rule_set: RuleSet) -> dict[str, object]:
    target = rule_set.target
    data = {"target": str(target.path), "source": str(target.source), "kind": target.kind}
    return {**data, "section": target.section, "rules": list(map(rule_data, rule_set.rules))}


def list_candidates(home: Home, as_json: bool) -> None:
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.rules.checks_file import load_rules
    from beast_ledger.pipelines.features.rules.finding import candidates, read_target

    rows = []
    for path in candidates():
        try:
            target, found, *_ = load_rules(home, read_target(path))
        except LedgerError as error:
            warn(str(error))
            continue
        checkable = sum(bool(rule.checks) for rule in found)
        rows.append({"target": str(path), "kind": target.kind, "rules": len(found), "checkable": checkable})
    if as_json:
        common.echo_json(rows)
    elif not rows:
        say("There is no rule file, skill, agent or hook here or in your Claude folder. Name a file.")
    else:
        say("kind   rules  checkable  target")
        for row in rows:
            path = Path(str(row["target"]))
            shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            say(f"{row['kind']:<6} {row['rules']:>5}  {row['checkable']:>9}  {shown}")
        say("\nName one: `beast rules TARGET` shows its rules, and `beast audit TARGET` tests them.")
