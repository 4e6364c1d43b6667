"""`beast blocklist`. Its verbs and flags are beast-mode's."""

from __future__ import annotations

import dataclasses
import time
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.commands.loops.blocklist.log import log
from beast_ledger.cli.commands.loops.blocklist.shared import (
    echo_records,
    format_options,
    read_blocklist,
    record_event,
)
from beast_ledger.cli.fresh import refreshed
from beast_ledger.cli.output import say, warn
from beast_ledger.models.blocklist.events import SOURCES, STATUSES, VERBS

if TYPE_CHECKING:
    from datetime import date


_id_argument = click.argument("name", metavar="ID")


@click.group(invoke_without_command=True)
@common.json_option
@click.pass_context
def blocklist(context: click.Context, as_json: bool) -> None:
    """Manage the phrases that go with your agent's faults.

    ID is a phrase's id, the start of it, or its words.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_phrases, as_json=as_json)


@blocklist.command("list")
@click.option("--status", type=click.Choice([*STATUSES, "all"]), help="Only phrases in this state.")
@click.option("--source", type=click.Choice([*SOURCES, "all"]), help="Only phrases found this way.")
@common.as_of_option
@format_options
def list_phrases(
    status: str | None, source: str | None, as_of: date | None, form: str, as_json: bool
) -> None:
    """List the phrases, now or on a past day."""
    from beast_ledger.reports.blocklist.records import phrase_record
    from beast_ledger.reports.blocklist.wording import phrases_text

    _, found = read_blocklist(as_of)
    shown = [
        phrase
        for phrase in found.phrases.values()
        if status in (None, "all", phrase.status) and source in (None, "all", phrase.source)
    ]
    shown.sort(key=lambda p: (p.status != "active", p.status, -p.hits, p.id))
    echo_records(list(map(phrase_record, shown)), phrases_text(shown, found), "json" if as_json else form)


@blocklist.command()
@_id_argument
@common.json_option
def show(name: str, as_json: bool) -> None:
    """Show one phrase, its examples and its latest events."""
    from beast_ledger.pipelines.features.blocklist.moves import find_phrase
    from beast_ledger.reports.blocklist.records import phrase_record
    from beast_ledger.reports.blocklist.wording import phrase_text

    context, found = read_blocklist()
    phrase = find_phrase(found, name)
    if as_json:
        common.echo_json(phrase_record(phrase))
    else:
        events = [event for event in found.events if event.phrase_id == phrase.id]
        say(phrase_text(phrase, events[-10:], context.config.zone))


@blocklist.command()
@click.argument("phrase")
@click.option(
    "--dimension",
    "--dim",
    "dim",
    required=True,
    metavar="NAME",
    help="The fault that it is a sign of, such as scope.",
)
@click.option("--label", help="A name for the habit.")
@click.option("--rationale", help="Why it is listed.")
@common.json_option
def add(phrase: str, dim: str, label: str | None, rationale: str | None, as_json: bool) -> None:
    """Add a candidate of your own."""
    from beast_ledger.models.blocklist.wording import trimmed
    from beast_ledger.models.detectors.dimensions import ALL

    details = {"phrase": trimmed(phrase), "dim_primary": dim, "via": "manual_add"}
    record_event(
        "candidate_added", None, details | {"cluster_label": label, "cluster_rationale": rationale}, as_json
    )
    if dim not in ALL:
        warn(f"nothing is scored as {dim!r}, so only its wording can be followed.")


@blocklist.command()
@_id_argument
@common.json_option
def promote(name: str, as_json: bool) -> None:
    """Make a candidate active now."""
    record_event(VERBS["promote"], name, {}, as_json)


@blocklist.command()
@_id_argument
@click.option("--reason", help="Kept in the log.")
@common.json_option
def retire(name: str, reason: str | None, as_json: bool) -> None:
    """Retire a phrase until you revive it."""
    record_event(VERBS["retire"], name, {"reason": reason}, as_json)


@blocklist.command()
@_id_argument
@common.json_option
def revive(name: str, as_json: bool) -> None:
    """Make a retired phrase a candidate again."""
    record_event(VERBS["revive"], name, {}, as_json)


@blocklist.command(hidden=True)
def seed() -> None:
    """beast-mode needed this first."""
    record_event("seed_initialized", None, {}, as_json=False)


@blocklist.command()
@click.option(
    "--days",
    type=click.IntRange(1, 36_500),
    default=7,
    show_default=True,
    metavar="N",
    help="Count the last N days' events.",
)
@common.json_option
def stats(days: int, as_json: bool) -> None:
    """Count the phrases and their recent events."""
    from beast_ledger.reports.blocklist.records import statistics
    from beast_ledger.reports.blocklist.wording import statistics_text

    found = statistics(read_blocklist()[1], time.time() - days * 86_400, days)
    if as_json:
        common.echo_json(found)
    else:
        say(statistics_text(found))


@blocklist.command()
@click.option(
    "--dry-run", is_flag=True, help="Show what the offline method would do. Nothing is logged or spent."
)
@click.option("--days", type=click.IntRange(1, 365), metavar="N", help="Look at the last N days' flags.")
@click.option(
    "--max-quotes", type=click.IntRange(1, 2_000), metavar="N", help="Show a model at most N quotes."
)
@click.option(
    "--min-cluster-size", type=click.IntRange(1), metavar="N", help="A phrase needs N flagged turns."
)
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

    from beast_ledger.pipelines.features.blocklist.log import current_blocklist
    from beast_ledger.pipelines.features.blocklist.promoter import run_promoter
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
    from beast_ledger.reports.blocklist.records import run_record
    from beast_ledger.reports.blocklist.wording import run_text

    context, dry_run = common.context_for(), dry_run or as_of is not None
    with common.showing_progress(refreshed(context)) as context:
        given = {name: value for name, value in limits.items() if value is not None}
        config = replace(context.config, blocklist=replace(context.config.blocklist, **given))
        context = dataclasses.replace(context, config=config, as_of=as_of)
        outcome = run_promoter(context, dry_run)
    if not dry_run:
        publish_snapshot(context.home)
    if as_json:
        common.echo_json(run_record(outcome, dry_run))
    else:
        say(run_text(outcome, current_blocklist(context), context.config.blocklist.days, dry_run))


blocklist.add_command(log)
blocklist.add_command(
    click.Command("run-promoter", callback=run.callback, params=run.params, help=run.help, hidden=True)
)
