"""`beast blocklist log`."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING, Any

import click

from beast_ledger.cli.commands.loops.blocklist.shared import (
    echo_records,
    format_options,
    read_blocklist,
    record_event,
)
from beast_ledger.models.blocklist.events import ACTOR_ALIASES, ACTORS, EVENTS

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.context import Context

_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}


def _since(text: str | None, context: Context) -> float:
    from datetime import datetime

    if not text:
        return 0
    if span := re.fullmatch(r"(\d{1,9})\s*([smhd])", text.strip().lower()):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=context.config.zone)).timestamp()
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


@click.command()
@click.argument("action", type=click.Choice(["tail", "append"]), default="tail")
@click.option(
    "--n", "-n", "count", type=click.IntRange(1), default=20, metavar="N", help="Show the last N, or else 20."
)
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
@format_options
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
    from beast_ledger.pipelines.features.blocklist.moves import find_phrase
    from beast_ledger.reports.blocklist.records import event_record
    from beast_ledger.reports.blocklist.wording import events_text

    if action == "append":
        if not (event and actor):
            raise click.UsageError("`log append` needs --event and --actor.")
        record_event(event, name, _json_object(details), as_json, ACTOR_ALIASES.get(actor, actor))
        return
    context, found = read_blocklist()
    key, start = name and find_phrase(found, name).id, _since(since, context)
    shown = [
        e for e in found.events if event in (None, e.event) and key in (None, e.phrase_id) and e.at >= start
    ]
    shown = shown[-count:]
    echo_records(
        list(map(event_record, shown)), events_text(shown, context.config.zone), "json" if as_json else form
    )
