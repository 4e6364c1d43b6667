"""`beast judge`: enable, disable, run and status."""

from __future__ import annotations

import dataclasses
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.features.judge.plan import Plan
    from beast_ledger.pipelines.features.judge.wish import Wish


@click.group(invoke_without_command=True)
@common.json_option
@click.pass_context
def judge(context: click.Context, as_json: bool) -> None:
    """Have a model decide uncertain turns, and score scope, depth and boldness. It is off until enabled."""
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


def _own_context() -> Context:
    from beast_ledger import LedgerError

    context = common.context_for()
    if context.home.side:
        raise LedgerError("The judge runs only on your own ledger, which keeps the budget. Unset BEAST_HOME.")
    return context


@contextmanager
def _planned(context: Context, wish: Wish) -> Iterator[Plan]:
    from beast_ledger.integration.installer import DEFAULT_CONSTITUTION
    from beast_ledger.pipelines.features.judge.plan import Plan
    from beast_ledger.pipelines.warehouse.exclusions import open_shareable

    with open_shareable(refreshed(context)) as connection:
        yield Plan(context, connection, wish, DEFAULT_CONSTITUTION.read_bytes())


@judge.command()
@click.option(
    "--backend", type=click.Choice(["api", "claude"]), help="An API key, or your Claude Code login."
)
@click.option("--model", metavar="ID", help="Another model than the configured one.")
@common.yes_option
def enable(backend: str | None, model: str | None, yes: bool) -> None:
    """Say what is sent and what it costs, then turn the judge on."""
    from msgspec.structs import replace

    from beast_ledger.integration.installer import ensure_constitution
    from beast_ledger.pipelines.core.saved_yaml.config_edit import set_values
    from beast_ledger.pipelines.features.judge.status import judge_status
    from beast_ledger.pipelines.features.judge.wish import Wish
    from beast_ledger.pipelines.llm.api import known_models
    from beast_ledger.reports.judge.wording import consent_text

    context = _own_context()
    chosen = {name: value for name, value in {"backend": backend, "model": model}.items() if value}
    context = dataclasses.replace(
        context, config=replace(context.config, judge=replace(context.config.judge, **chosen))
    )
    settings = context.config.judge
    address = os.environ.get("ANTHROPIC_BASE_URL") or "Anthropic's API"
    with _planned(context, Wish()) as plan:
        destination = address if settings.backend == "api" else "`claude -p`"
        click.echo(
            consent_text(judge_status(plan), destination, context.config.budget.claude_calls_per_day) + "\n"
        )
    if settings.model not in known_models():
        warn(f"the SDK does not list {settings.model}. It lists {', '.join(known_models())}.")
    common.confirm("Turn the judge on?", yes, "This can spend money")
    ensure_constitution(context.home)
    set_values(context.home, "judge", enabled=True, **chosen)
    say("The judge is on. `beast judge run` runs it now, and `beast judge disable` turns it off.")


@judge.command()
def disable() -> None:
    """Turn the judge off. Its verdicts stay."""
    from beast_ledger.pipelines.core.failures import set_failure
    from beast_ledger.pipelines.core.saved_yaml.config_edit import set_values

    home = common.context_for().home.main
    set_values(home, "judge", enabled=False)
    set_failure(home, "audit", None)
    say("The judge is off. Its verdicts stay.")


@judge.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show what has been judged and spent, and any problem."""
    from beast_ledger.pipelines.features.judge.status import judge_status
    from beast_ledger.pipelines.features.judge.wish import Wish
    from beast_ledger.reports.judge.wording import status_text

    with _planned(_own_context(), Wish()) as plan:
        if as_json:
            common.echo_json(judge_status(plan))
        else:
            say(status_text(judge_status(plan)))


@judge.command()
@click.option(
    "--days",
    type=click.IntRange(1, 36_500),
    metavar="N",
    help="Only the last N days. By default, all history.",
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="At most N turns picked at random, and the N most uncertain.",
)
@click.option("--over-budget", is_flag=True, help="Go past the monthly budget and the daily cap. Asks first.")
@click.option("--dry-run", is_flag=True, help="Show the first requests and the estimate. Send nothing.")
@common.yes_option
@common.json_option
def run(
    days: int | None, limit: int | None, over_budget: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Decide the uncertain turns, and judge those that have no verdict yet. Exits 1 if a call fails."""
    from beast_ledger import LedgerError
    from beast_ledger.integration.installer import ensure_constitution
    from beast_ledger.pipelines.features.judge.run import run_judge
    from beast_ledger.pipelines.features.judge.status import estimate_text
    from beast_ledger.pipelines.features.judge.wish import Wish

    context = _own_context()
    wish = Wish(days, limit, over_budget)
    if not (context.config.judge.enabled or dry_run):
        raise LedgerError(
            "The judge is off. `beast judge enable` says what it sends and costs, and turns it on."
        )
    with _planned(context, wish) as plan:
        if dry_run:
            _show_dry_run(plan, as_json)
            return
        if over_budget:
            common.confirm(f"{estimate_text(plan)} Go on?", yes, "This can spend money")
    ensure_constitution(context.home)
    with common.showing_progress(context) as context:
        outcome = dataclasses.asdict(run_judge(context, wish))
    refreshed(context)
    if as_json:
        common.echo_json(outcome)
    else:
        from beast_ledger.reports.judge.wording import outcome_text

        say(outcome_text(outcome))
    sys.exit(bool(outcome["failed"]))


def _show_dry_run(plan: Plan, as_json: bool) -> None:
    from beast_ledger.pipelines.features.judge import status as planned
    from beast_ledger.reports.shared.text import printable

    request, batch = planned.first_request(plan), planned.first_batch(plan)
    if as_json:
        uncertain = {
            "request": batch,
            "turns": planned.uncertain_turns(plan),
            "estimate_usd": plan.docket.estimate_usd(),
        }
        count = len(plan.queue)
        common.echo_json(
            {
                "request": request,
                "turns": count,
                "estimate_usd": count * plan.cost_per_turn,
                "uncertain": uncertain,
            }
        )
        return
    for shown in filter(None, (batch, request)):
        click.echo(printable(json.dumps(shown, indent=2, ensure_ascii=False)) + "\n")
    say(f"{planned.estimate_text(plan)} Nothing was sent.")
