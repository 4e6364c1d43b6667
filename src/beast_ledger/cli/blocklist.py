"""`beast blocklist`. Its verbs and flags are beast-mode's."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from beast_ledger.cli import common
from beast_ledger.models.blocklist.events import ACTOR_ALIASES, ACTORS, EVENTS, SOURCES, STATUSES, VERBS

if TYPE_CHECKING:
    from datetime import date

    from beast_ledger.models.blocklist.life_cycle import Blocklist
    from beast_ledger.pipelines.job import Job

_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}
_id_argument = click.argument("name", metavar="ID")


def _format_options(command: Callable[..., None]) -> Callable[..., None]:
    formats = click.Choice(["table", "text", "json", "jsonl", "yaml"])
    option = click.option(
        "--format", "form", type=formats, default="table", help="`--json` is `--format json`."
    )
    return option(common.json_option(command))


def _echo_records(records: list[dict[str, Any]], text: str, form: str) -> None:
    import json

    import yaml

    if form == "json":
        common.echo_json(records)
    elif form == "jsonl":
        click.echo("".join(f"{json.dumps(record)}\n" for record in records), nl=False)
    else:
        click.echo(yaml.safe_dump(records, sort_keys=False).rstrip() if form == "yaml" else text)


def _read(as_of: date | None = None) -> tuple[Job, Blocklist]:
    from beast_ledger.pipelines.blocklist.log import current_blocklist

    job = common.job_for()
    job.as_of = as_of
    return job, current_blocklist(job)


def _record(
    event: str, name: str | None, details: dict[str, Any], as_json: bool, actor: str = "user"
) -> None:
    from beast_ledger.pipelines.blocklist.moves import record
    from beast_ledger.pipelines.snapshot import publish_if_live
    from beast_ledger.reports.blocklist_records import phrase_record
    from beast_ledger.reports.text import printable

    job = common.job_for()
    phrase = record(
        job, event, name, actor, {key: value for key, value in details.items() if value is not None}
    )
    publish_if_live(job)
    if as_json:
        common.echo_json(phrase and phrase_record(phrase))
    elif phrase is None:
        click.echo("Logged.")
    else:
        wait = f" It becomes active in {job.config.blocklist.auto_promote_days} days, or on `promote`."
        state = f"a candidate.{wait}" if phrase.status == "candidate" else f"{phrase.status}."
        click.echo(printable(f'{phrase.id} "{phrase.phrase}" is {state}'))


@click.group(invoke_without_command=True)
@click.pass_context
def blocklist(context: click.Context) -> None:
    """List and manage the phrases that go with your agent's leaks.

    ID is a phrase's id, the start of it, or its words.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_phrases)


@blocklist.command("list")
@click.option("--status", type=click.Choice([*STATUSES, "all"]), help="Only phrases in this state.")
@click.option("--source", type=click.Choice([*SOURCES, "all"]), help="Only phrases found this way.")
@common.as_of_option
@_format_options
def list_phrases(
    status: str | None, source: str | None, as_of: date | None, form: str, as_json: bool
) -> None:
    """List the phrases, now or on a past day."""
    from beast_ledger.reports.blocklist import phrases_text
    from beast_ledger.reports.blocklist_records import phrase_record

    _, found = _read(as_of)
    shown = [
        phrase
        for phrase in found.phrases.values()
        if status in (None, "all", phrase.status) and source in (None, "all", phrase.source)
    ]
    shown.sort(key=lambda p: (p.status != "active", p.status, -p.hits, p.id))
    _echo_records(list(map(phrase_record, shown)), phrases_text(shown, found), "json" if as_json else form)


@blocklist.command()
@_id_argument
@common.json_option
def show(name: str, as_json: bool) -> None:
    """Show one phrase, its examples and its latest events."""
    from beast_ledger.pipelines.blocklist.moves import find_phrase
    from beast_ledger.reports.blocklist import phrase_text
    from beast_ledger.reports.blocklist_records import phrase_record

    job, found = _read()
    phrase = find_phrase(found, name)
    if as_json:
        common.echo_json(phrase_record(phrase))
    else:
        events = [event for event in found.events if event.phrase_id == phrase.id]
        click.echo(phrase_text(phrase, events[-10:], job.config.zone))


@blocklist.command()
@click.argument("phrase")
@click.option(
    "--dim", required=True, metavar="NAME", help="The dimension that it is a sign of, such as scope."
)
@click.option("--label", help="A name for the habit.")
@click.option("--rationale", help="Why it is listed.")
@common.json_option
def add(phrase: str, dim: str, label: str | None, rationale: str | None, as_json: bool) -> None:
    """Add a candidate of your own."""
    from beast_ledger.models.blocklist.wording import trimmed
    from beast_ledger.models.dimensions import ALL

    details = {"phrase": trimmed(phrase), "dim_primary": dim, "via": "manual_add"}
    _record(
        "candidate_added", None, details | {"cluster_label": label, "cluster_rationale": rationale}, as_json
    )
    if dim not in ALL:
        click.echo(f"Warning: nothing is scored as {dim!r}, so only its wording can be followed.", err=True)


@blocklist.command()
@_id_argument
@common.json_option
def promote(name: str, as_json: bool) -> None:
    """Make a candidate active now."""
    _record(VERBS["promote"], name, {}, as_json)


@blocklist.command()
@_id_argument
@click.option("--reason", help="Kept in the log.")
@common.json_option
def retire(name: str, reason: str | None, as_json: bool) -> None:
    """Retire a phrase until you revive it."""
    _record(VERBS["retire"], name, {"reason": reason}, as_json)


@blocklist.command()
@_id_argument
@common.json_option
def revive(name: str, as_json: bool) -> None:
    """Make a retired phrase a candidate again."""
    _record(VERBS["revive"], name, {}, as_json)


@blocklist.command(hidden=True)
def seed() -> None:
    """beast-mode needed this first."""
    _record("seed_initialized", None, {}, as_json=False)


def _since(text: str | None, job: Job) -> float:
    from datetime import datetime

    if not text:
        return 0
    if span := re.fullmatch(r"(\d{1,9})\s*([smhd])", text.strip().lower()):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=job.config.zone)).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "give a span such as 90m, 12h or 7d, or an ISO time.", param_hint="--since"
        ) from None


def _json_object(text: str | None) -> dict[str, Any]:
    import json

    try:
        details = json.loads(text or "{}", parse_constant=str)
    except (ValueError, RecursionError):
        details = None
    if not isinstance(details, dict):
        raise click.BadParameter('give a JSON object, such as {"reason": "…"}.', param_hint="--details")
    return details


@blocklist.command()
@click.argument("action", type=click.Choice(["tail", "append"]), default="tail")
@click.option("--n", "-n", "count", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@click.option("--event", type=click.Choice(EVENTS), metavar="EVENT", help=f"One of: {', '.join(EVENTS)}.")
@click.option("--id", "name", metavar="ID", help="The phrase.")
@click.option("--since", metavar="WHEN", help="A span such as 12h or 7d, or an ISO time.")
@click.option(
    "--actor",
    type=click.Choice([*ACTORS, *ACTOR_ALIASES]),
    metavar="ACTOR",
    help=f"For `append`. One of: {', '.join(ACTORS)}.",
)
@click.option("--details", metavar="JSON", help="For `append`.")
@_format_options
def log(
    action: str,
    count: int,
    event: str | None,
    name: str | None,
    since: str | None,
    actor: str | None,
    details: str | None,
    form: str,
    as_json: bool,
) -> None:
    """Show the latest events, or append one."""
    from beast_ledger.pipelines.blocklist.moves import find_phrase
    from beast_ledger.reports.blocklist import events_text
    from beast_ledger.reports.blocklist_records import event_record

    if action == "append":
        if not (event and actor):
            raise click.UsageError("`log append` needs --event and --actor.")
        _record(event, name, _json_object(details), as_json, ACTOR_ALIASES.get(actor, actor))
        return
    job, found = _read()
    key, start = name and find_phrase(found, name).id, _since(since, job)
    shown = [
        e for e in found.events if event in (None, e.event) and key in (None, e.phrase_id) and e.at >= start
    ]
    shown = shown[-count:]
    _echo_records(
        list(map(event_record, shown)), events_text(shown, job.config.zone), "json" if as_json else form
    )


@blocklist.command()
@click.option("--days", type=click.IntRange(1, 36_500), default=7, show_default=True, help="For the events.")
@common.json_option
def stats(days: int, as_json: bool) -> None:
    """Count the phrases and their recent events."""
    from beast_ledger.reports.blocklist import statistics_text
    from beast_ledger.reports.blocklist_records import statistics

    found = statistics(_read()[1], time.time() - days * 86_400, days)
    if as_json:
        common.echo_json(found)
    else:
        click.echo(statistics_text(found))


@blocklist.command()
@click.option(
    "--dry-run", is_flag=True, help="Show what the offline method would do. Nothing is logged or spent."
)
@click.option("--days", type=click.IntRange(1, 365), metavar="N", help="Look at the last N days' leaks.")
@click.option(
    "--max-quotes", type=click.IntRange(1, 2_000), metavar="N", help="Show a model at most N quotes."
)
@click.option("--min-cluster-size", type=click.IntRange(1), metavar="N", help="A phrase needs N leaks.")
@click.option("--auto-promote-days", type=click.IntRange(0, 3_650), metavar="N", help="Promote after N days.")
@click.option("--decay-days", type=click.IntRange(1, 3_650), metavar="N", help="Retire after N silent days.")
@click.option("--once", is_flag=True, hidden=True, expose_value=False)
@common.as_of_option
@common.json_option
def run(dry_run: bool, as_of: date | None, as_json: bool, **limits: int | None) -> None:
    """Look for new phrases now, and log the moves that are due.

    The limits hold for this run; config.yaml has the lasting ones. `--as-of` makes it a dry run.
    """
    from msgspec.structs import replace

    from beast_ledger.pipelines.blocklist.log import current_blocklist
    from beast_ledger.pipelines.blocklist.promoter import run_promoter
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.pipelines.snapshot import publish_if_live
    from beast_ledger.reports.blocklist import run_text
    from beast_ledger.reports.blocklist_records import run_record

    job, dry_run = common.job_for(), dry_run or as_of is not None
    with common.showing_progress(job):
        refresh(job)
        given = {name: value for name, value in limits.items() if value is not None}
        job.config, job.as_of = replace(job.config, blocklist=replace(job.config.blocklist, **given)), as_of
        outcome = run_promoter(job, dry_run)
    if not dry_run:
        publish_if_live(job)
    if as_json:
        common.echo_json(run_record(outcome, dry_run))
    else:
        click.echo(run_text(outcome, current_blocklist(job), job.config.blocklist.days, dry_run))


blocklist.add_command(
    click.Command("run-promoter", callback=run.callback, params=run.params, help=run.help, hidden=True)
)
