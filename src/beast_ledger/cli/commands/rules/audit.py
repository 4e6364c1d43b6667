"""`beast audit`."""

from __future__ import annotations

import math
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.commands.rules import rule_sets as shared
from beast_ledger.cli.commands.rules.audit_plan import plan_text, prepare_scenarios
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from beast_ledger.models.rules.results import Audit

_LEVELS = ("low", "medium", "high", "all")


def _share(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise click.BadParameter("give a rate, such as 80% or 0.8.")
    return number / 100 if number > 1 or text.endswith("%") else number


def _finite(context: click.Context, parameter: click.Parameter, number: float) -> float:
    if math.isnan(number):
        raise click.BadParameter("give a number.")
    return number


@click.command()
@click.argument("words", nargs=-1, metavar="[TARGET] [SECTION] [low|medium|high|all]")
@click.option(
    "--scenarios",
    "scenarios_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Run these, instead of writing new ones.",
)
@click.option("--repeat", type=click.IntRange(1, 100), default=1, metavar="N", help="Run each N times.")
@click.option("--control", is_flag=True, help="Also run each without its rule.")
@click.option("--fail-under", callback=_share, metavar="RATE", help="Exit 1 below this rate, such as 80%.")
@click.option(
    "--judge/--no-judge",
    default=None,
    help="Have a model write scenarios, and decide where no check can. By default, if the judge is on.",
)
@click.option("--model", metavar="NAME", help="The model to probe. By default, your client's.")
@click.option(
    "--max-cost",
    type=click.FloatRange(0.01, 10_000),
    default=5.0,
    show_default=True,
    callback=_finite,
    metavar="USD",
    help="For the whole audit.",
)
@click.option(
    "--max-turns",
    type=click.IntRange(1, 200),
    default=20,
    show_default=True,
    metavar="N",
    help="For each probe.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="Likewise.",
)
@click.option("--dry-run", is_flag=True, help="Write the scenarios and show the plan, but run none.")
@shared.checks_option
@shared.yes_option
@common.json_option
def audit(
    words: tuple[str, ...],
    scenarios_path: Path | None,
    repeat: int,
    control: bool,
    fail_under: float | None,
    judge: bool | None,
    model: str | None,
    max_cost: float,
    max_turns: int,
    timeout: int,
    dry_run: bool,
    checks: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Test whether the agent follows a file's rules, in staged runs. Costs money, and asks first.

    With no TARGET, list the candidates. SECTION is a heading in it.
    """
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.core.config import load_config
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.audit.client import Client, Limits
    from beast_ledger.pipelines.features.audit.purse import Adviser, purse_for
    from beast_ledger.pipelines.features.audit.run import Auditor
    from beast_ledger.pipelines.llm.interface import ModelError
    from beast_ledger.reports.rules import progress_line

    home = Home.from_environment().main
    if not words:
        shared.list_candidates(home, as_json)
        return
    target, *rest = words
    level = rest.pop().lower() if rest and rest[-1].lower() in _LEVELS else "all"
    rule_set = shared.load(home, target, " ".join(rest) or None, checks)
    if not rule_set.rules:
        say(shared.no_rules(rule_set), err=as_json)
        if as_json:
            common.echo_json(shared.target_data(rule_set))
        sys.exit(fail_under is not None)
    config, limits = load_config(home), Limits(max_turns, timeout, model)
    purse = purse_for(config, rule_set.target, model, max_cost)
    try:
        client = None if dry_run else Client(rule_set.target, limits)
    except ModelError as error:
        raise LedgerError(str(error)) from None
    adviser = Adviser(home, config, purse) if (config.judge.enabled if judge is None else judge) else None
    scenarios, scenarios_path = prepare_scenarios(home, rule_set, scenarios_path, adviser, yes, dry_run)
    scenarios = [scenario for scenario in scenarios if level in ("all", scenario.strictness)]
    if not scenarios:
        raise LedgerError(
            f"{scenarios_path} has no scenario of {level} strictness. Add one, or pick another."
        )
    runs = len(scenarios) * repeat * (1 + control)
    say(plan_text(rule_set, scenarios, scenarios_path, runs, limits, max_cost, adviser), err=as_json)
    data = shared.target_data(rule_set) | {"scenarios_file": str(scenarios_path), "scenarios": scenarios}
    if client is None:
        if as_json:
            common.echo_json(data)
        return
    shared.consent("Run the audit?", yes)
    home.create()
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)  # As CI stops a job.
    try:
        result, path = Auditor(home, config, rule_set, client, purse, adviser).run(
            scenarios, repeat, control, lambda so_far: say(progress_line(so_far), err=True)
        )
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
    _finish(result, path, data if as_json else None, fail_under)


def _finish(result: Audit, path: Path, data: dict[str, object] | None, fail_under: float | None) -> None:
    from beast_ledger.reports.rules import outcome_text
    from beast_ledger.reports.shared.text import percent

    if data is None:
        say(f"\n{outcome_text(result)}\nReport: {path}")
    else:
        control = result.rates(is_control=True) if result.has_control else None
        data |= {"audit_id": result.id, "report": str(path), "probes": result.probes, "rates": result.rates()}
        data |= {"control_rates": control, "effect": result.effect}
        common.echo_json(data | {"cost_usd": result.cost_usd, "stopped": result.stopped})
    is_short = fail_under is not None and not result.reaches(fail_under)
    if is_short:
        say(f"That is under {percent(fail_under)}, with any inconclusive probe counted against.", err=True)
    sys.exit(is_short or bool(result.stopped) or not result.compliance().scored)
