"""`beast judge`: enable, disable, run and status."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common

if TYPE_CHECKING:
    from beast_ledger.pipelines.job import Job
    from beast_ledger.pipelines.judging.plan import Plan, Wish
    from beast_ledger.reports.judge import JudgeStatus


@click.group()
def judge() -> None:
    """Have a model score scope, depth and boldness. It is off until you enable it."""


def _own_job() -> Job:
    from beast_ledger import LedgerError

    job = common.job_for()
    if job.home.side:
        raise LedgerError("The judge runs only on your own ledger, which keeps the budget. Unset BEAST_HOME.")
    return job


@contextmanager
def _planned(job: Job, wish: Wish) -> Iterator[Plan]:
    from beast_ledger.claude_code.installer import DEFAULT_CONSTITUTION
    from beast_ledger.pipelines.judging.plan import Plan
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    with common.showing_progress(job):
        refresh(job)
    with open_ledger(job.home, job.config.timezone) as connection:
        yield Plan(job, connection, wish, DEFAULT_CONSTITUTION.read_bytes())


def _status(plan: Plan) -> JudgeStatus:
    from beast_ledger.pipelines.failures import failure_of
    from beast_ledger.reports.judge import JudgeStatus

    config = plan.config
    return JudgeStatus(
        config.judge.enabled,
        config.judge.backend,
        config.judge.model,
        config.budget.monthly_usd,
        plan.spending.usd,
        plan.spending.left_for_judge(config),
        len(plan.history.judged_ever),
        len(plan.unjudged),
        plan.given_up,
        plan.turns_per_day,
        round(plan.request_bytes),
        plan.cost_per_turn,
        failure_of(plan.home, "audit"),
    )


@judge.command()
@click.option(
    "--backend", type=click.Choice(["api", "claude"]), help="An API key, or your Claude Code login."
)
@click.option("--model", metavar="ID", help="Another model than the configured one.")
@common.yes_option
def enable(backend: str | None, model: str | None, yes: bool) -> None:
    """Say what will be sent and what it should cost, then turn the judge on."""
    from msgspec.structs import replace

    from beast_ledger.claude_code.installer import ensure_constitution
    from beast_ledger.pipelines.config_edit import set_values
    from beast_ledger.pipelines.judging.plan import Wish
    from beast_ledger.pipelines.llm.api import known_models
    from beast_ledger.reports.judge import consent_text

    job = _own_job()
    chosen = {name: value for name, value in {"backend": backend, "model": model}.items() if value}
    job.config = replace(job.config, judge=replace(job.config.judge, **chosen))
    settings = job.config.judge
    address = os.environ.get("ANTHROPIC_BASE_URL") or "Anthropic's API"
    with _planned(job, Wish()) as plan:
        destination = address if settings.backend == "api" else "`claude -p`"
        click.echo(consent_text(_status(plan), destination, job.config.budget.claude_calls_per_day) + "\n")
    if settings.model not in known_models():
        click.echo(
            f"Warning: the SDK does not list {settings.model}. It lists {', '.join(known_models())}.",
            err=True,
        )
    common.confirm("Turn the judge on?", yes, "This can spend money")
    ensure_constitution(job.home)
    set_values(job.home, "judge", enabled=True, **chosen)
    click.echo("The judge is on. `beast judge run` runs it now, and `beast judge disable` turns it off.")


@judge.command()
def disable() -> None:
    """Turn the judge off. Its verdicts stay."""
    from beast_ledger.pipelines.config_edit import set_values
    from beast_ledger.pipelines.failures import set_failure

    home = common.job_for().home.main
    set_values(home, "judge", enabled=False)
    set_failure(home, "audit", None)
    click.echo("The judge is off. Its verdicts stay.")


@judge.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show what has been judged and spent, and any problem."""
    from beast_ledger.pipelines.judging.plan import Wish
    from beast_ledger.reports.judge import status_text
    from beast_ledger.reports.text import printable

    with _planned(_own_job(), Wish()) as plan:
        if as_json:
            common.echo_json(_status(plan))
        else:
            click.echo(printable(status_text(_status(plan))))


@judge.command()
@click.option(
    "--days",
    type=click.IntRange(1, 36_500),
    metavar="N",
    help="Only the last N days. By default, all history.",
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most N turns, picked at random.")
@click.option("--over-budget", is_flag=True, help="Go past the monthly budget and the daily cap. Asks first.")
@click.option("--dry-run", is_flag=True, help="Show the first request and the estimate. Send nothing.")
@common.yes_option
@common.json_option
def run(
    days: int | None, limit: int | None, over_budget: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Judge now the finished turns that have no verdict yet. Exits 1 if a call fails."""
    from beast_ledger import LedgerError
    from beast_ledger.claude_code.installer import ensure_constitution
    from beast_ledger.pipelines.judging.plan import Wish

    job = _own_job()
    job.judge_wish = Wish(days, limit, over_budget)
    if not (job.config.judge.enabled or dry_run):
        raise LedgerError(
            "The judge is off. `beast judge enable` says what it sends and costs, and turns it on."
        )
    with _planned(job, job.judge_wish) as plan:
        if dry_run:
            _show_dry_run(plan, as_json)
            return
        if over_budget:
            common.confirm(f"{_estimate(plan)} Go on?", yes, "This can spend money")
    ensure_constitution(job.home)
    with common.showing_progress(job):
        job.progress("Starting", 0, 0)
        from beast_ledger.pipelines.orchestration.runs import run_judge_job

        outcome = run_judge_job(job)
    if as_json:
        common.echo_json({name: value for name, value in outcome.items() if name != "has_written"})
    else:
        from beast_ledger.reports.judge import outcome_text

        click.echo(outcome_text(outcome))
    sys.exit(bool(outcome["failed"]))


def _estimate(plan: Plan) -> str:
    from beast_ledger.reports.judge import dollars

    count = len(plan.queue)
    price = dollars(count * plan.cost_per_turn)
    return f"It would judge {count:,} of {len(plan.unjudged):,} turns, for about {price}."


def _show_dry_run(plan: Plan, as_json: bool) -> None:
    from beast_ledger.pipelines.llm.claude_cli import arguments
    from beast_ledger.pipelines.llm.interface import api_body
    from beast_ledger.reports.text import printable

    shown = None
    for _, _, request in plan.requests((plan.queue or plan.unjudged)[:1]):
        as_command = {"command": ["claude", *arguments(request)], "stdin": request.message}
        shown = api_body(request) if plan.config.judge.backend == "api" else as_command
    if as_json:
        common.echo_json(
            {"request": shown, "turns": len(plan.queue), "estimate_usd": len(plan.queue) * plan.cost_per_turn}
        )
        return
    if shown:
        click.echo(printable(json.dumps(shown, indent=2, ensure_ascii=False)) + "\n")
    click.echo(f"{_estimate(plan)} Nothing was sent.")
