"""What the `beast blocklist` commands share: reading the list, logging an event, and `--format`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import say

if TYPE_CHECKING:
    from datetime import date

    from beast_ledger.models.blocklist.life_cycle import Blocklist
    from beast_ledger.pipelines.core.context import Context


def format_options(command: Callable[..., None]) -> Callable[..., None]:
    formats = click.Choice(["table", "text", "json", "jsonl", "yaml"])
    option = click.option(
        "--format", "form", type=formats, default="table", help="`--json` is `--format json`."
    )
    return option(common.json_option(command))


def echo_records(records: list[dict[str, Any]], text: str, form: str) -> None:
    import json

    import yaml

    if form == "json":
        common.echo_json(records)
    elif form == "jsonl":
        click.echo("".join(f"{json.dumps(record)}\n" for record in records), nl=False)
    elif form == "yaml":
        click.echo(yaml.safe_dump(records, sort_keys=False).rstrip())
    else:
        say(text)


def read_blocklist(as_of: date | None = None) -> tuple[Context, Blocklist]:
    from beast_ledger.pipelines.features.blocklist.log import current_blocklist

    context = common.context_for(as_of=as_of)
    return context, current_blocklist(context)


def record_event(
    event: str, name: str | None, details: dict[str, Any], as_json: bool, actor: str = "user"
) -> None:
    from beast_ledger.pipelines.features.blocklist.moves import record
    from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
    from beast_ledger.reports.blocklist.records import phrase_record

    context = common.context_for()
    phrase = record(
        context, event, name, actor, {key: value for key, value in details.items() if value is not None}
    )
    publish_snapshot(context.home)
    if as_json:
        common.echo_json(phrase and phrase_record(phrase))
    elif phrase is None:
        say("Logged.")
    else:
        wait = f" It becomes active in {context.config.blocklist.auto_promote_days} days, or on `promote`."
        state = f"a candidate.{wait}" if phrase.status == "candidate" else f"{phrase.status}."
        say(f'{phrase.id} "{phrase.phrase}" is {state}')
