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
from beast_ledger.cli.jobs import fresh_ledger, refreshed
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.pipelines.job import Job
    from beast_ledger.pipelines.judging.plan import Plan
    from beast_ledger.pipelines.judging.wish import Wish


@click.group(invoke_without_command=True)
@common.json_option
@click.pass_context
def judge(context: click.Context, as_json: bool) -> None:
    """Have a model decide uncertain turns, and score scope, depth and boldness. It is off until enabled."""
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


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

    with fresh_ledger(job) as connection:
        yield Plan(job, connection, wish, DEFAULT_CONSTITUTION.read_bytes())


@judge.command()
@click.option(
    "--backend", type=click.Choice(["api", "claude"]), help="An API key, or your Claude Code login."
)
@click.option("--model", metavar="ID", help="Another model than the configured one.")
@common.yes_option
def enable(backend: str | None, model: str | None, yes: bool) -> None:
    """Say what is sent and what it costs, then turn the judge on."""
    from msgspec.structs import replace

    from beast_ledger.claude_code.installer import ensure_constitution
    from beast_ledger.pipelines.config_edit import set_values
    from beast_ledger.pipelines.judging.status import judge_status
    from beast_ledger.pipelines.judging.wish import Wish
    from beast_ledger.pipelines.llm.api import known_models
    from beast_ledger.reports.judge import consent_text

    job = _own_job()
    chosen = {name: value for name, value in {"backend": backend, "model": model}.items() if value}
    job = dataclasses.replace(job, config=replace(job.config, judge=replace(job.config.judge, **chosen)))
    settings = job.config.judge
    address = os.environ.get("ANTHROPIC_BASE_URL") or "Anthropic's API"
    with _planned(job, Wish()) as plan:
        destination = address if settings.backend == "api" else "`claude -p`"
        click.echo(
            consent_text(judge_status(plan), destination, job.config.budget.claude_calls_per_day) + "\n"
        )
    if settings.model not in known_models():
        warn(f"the SDK does not list {settings.model}. It lists {', '.join(known_models())}.")
    common.confirm("Turn the judge on?", yes, "This can spend money")
    ensure_constitution(job.home)
    set_values(job.home, "judge", enabled=True, **chosen)
    say("The judge is on. `beast judge run` runs it now, and `beast judge disable` turns it off.")


@judge.command()
def disable() -> None:
    """Turn the judge off. Its verdicts stay."""
    from beast_ledger.pipelines.config_edit import set_values
    from beast_ledger.pipelines.failures import set_failure

    home = common.job_for().home.main
    set_values(home, "judge", enabled=False)
    set_failure(home, "audit", None)
    say("The judge is off. Its verdicts stay.")


@judge.command()
@common.json_option
def status(as_json: bool) -> None:
    """Show what has been judged and spent, and any problem."""
    from beast_ledger.pipelines.judging.status import judge_status
    from beast_ledger.pipelines.judging.wish import Wish
    from beast_ledger.reports.judge import status_text

    with _planned(_own_job(), Wish()) as plan:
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
    from beast_ledger.claude_code.installer import ensure_constitution
    from beast_ledger.pipelines.judging.run import run_judge
    from beast_ledger.pipelines.judging.status import estimate_text
    from beast_ledger.pipelines.judging.wish import Wish

    job = _own_job()
    wish = Wish(days, limit, over_budget)
    if not (job.config.judge.enabled or dry_run):
        raise LedgerError(
            "The judge is off. `beast judge enable` says what it sends and costs, and turns it on."
        )
    with _planned(job, wish) as plan:
        if dry_run:
            _show_dry_run(plan, as_json)
            return
        if over_budget:
            common.confirm(f"{estimate_text(plan)} Go on?", yes, "This can spend money")
    ensure_constitution(job.home)
    with common.showing_progress(job) as job:
        outcome = dataclasses.asdict(run_judge(job, wish))
    refreshed(job)
    if as_json:
        common.echo_json(outcome)
    else:
        from beast_ledger.reports.judge import outcome_text

        say(outcome_text(outcome))
    sys.exit(bool(outcome["failed"]))


def _show_dry_run(plan: Plan, as_json: bool) -> None:
    from beast_ledger.pipelines.judging import status as planned
    from beast_ledger.reports.text import printable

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
