"""`beast flags`: list, dismiss, confirm and reopen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger, lack_of_history, refreshed

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.features.flags.finding import Flag

_SHOWN = 20
_FILTERS = (
    click.option(
        "--kind", "kinds", multiple=True, metavar="KIND", help="Only this kind. Repeat it for more."
    ),
    common.project_option,
    click.option("--session", metavar="ID", help="Only one session: its id, or the start of it."),
    click.option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Only the last N days."),
)


def _filters(command: common.Command) -> common.Command:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


@click.group(invoke_without_command=True)
@_filters
@click.option("--dismissed", is_flag=True, help="List the dismissed flags instead.")
@click.option("--all", "is_all", is_flag=True, help="List the dismissed flags too.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help=f"At most N: {_SHOWN}, or all with --json."
)
@common.json_option
@click.pass_context
def flags(
    group: click.Context, /, dismissed: bool, is_all: bool, limit: int | None, as_json: bool, **filters: Any
) -> None:
    """List what is held against the agent, most serious first, and overrule it."""
    if name := group.invoked_subcommand:
        if dismissed or is_all or limit or as_json or any(filters.values()):
            raise click.UsageError(f"Put the options after `{name}`.")
        return
    from beast_ledger.pipelines.core.invocation import command_for
    from beast_ledger.pipelines.features.flags.cures import find_cure
    from beast_ledger.pipelines.features.flags.finding import Filter, flags_matching
    from beast_ledger.reports.browse import flags as words
    from beast_ledger.reports.shared.console import open_console
    from beast_ledger.reports.shared.text import printable

    context = common.context_for()
    with fresh_ledger(context) as connection:
        found, cure = flags_matching(connection, Filter(**filters)), find_cure(context, connection)
        lack = "" if found else lack_of_history(context, connection)
    listed = [flag for flag in found if is_all or (flag["verdict"] == "dismissed") == dismissed]
    if as_json:
        common.echo_json([_as_json(flag) for flag in listed[:limit]])
        return
    console, shown = open_console(context.home.is_synthetic), listed[: limit or _SHOWN]
    words.print_flags(console, shown)
    console.print(
        "\n" * bool(shown) + words.tally(listed, len(shown), (len(found) - len(listed)) * (not dismissed))
    )
    if shown:
        when, verb = (
            ("To bring one back", "reopen") if dismissed and not is_all else ("If one is wrong", "dismiss")
        )
        console.print(printable(f"{when}: {command_for(context.home, f'flags {verb} ID')}"), soft_wrap=True)
    elif not found and (elsewhere := _elsewhere(context.home, "flags") or lack):
        console.print(printable(elsewhere), soft_wrap=True)
    if cure:
        words.print_cure(console, cure)


def _as_json(flag: Flag) -> Flag:
    return {
        name: value.isoformat() if value and name.endswith("_at") else value for name, value in flag.items()
    }


def _elsewhere(home: Home, arguments: str) -> str:
    """The flags of `beast report PATH` and of the demo are easily looked for in the wrong home."""
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.core.invocation import command_for

    pages = home.root.glob("side/*/reports/latest.html")
    if latest := max(pages, key=lambda page: page.stat().st_mtime, default=None):
        return (
            f"For your last report on a PATH or the demo:\n{command_for(Home(latest.parents[1]), arguments)}"
        )
    return ""


def _marking(name: str, verdict: str | None, meaning: str) -> None:
    @flags.command(name, help=f"{meaning}\n\nGive each ID or the start of it, or else a filter.")
    @click.argument("ids", nargs=-1, metavar="[ID]...")
    @_filters
    @common.json_option
    def command(ids: tuple[str, ...], as_json: bool, **filters: Any) -> None:
        if bool(ids) == any(filters.values()):
            raise click.UsageError("Give either ids, or a filter such as --kind. `beast flags` lists both.")
        context = common.context_for()
        chosen = _named(context, ids, name) if ids else _filtered(context, filters, verdict)
        _mark(context, chosen, verdict, as_json)


_marking(
    "dismiss", "dismissed", "Say that flags are wrong. They leave the rates, reports and feedback at once."
)
_marking("confirm", "confirmed", "Say that flags are right. They then stand, whatever a later detector says.")
_marking("reopen", None, "Take back your marks on flags.")


def _named(context: Context, ids: tuple[str, ...], verb: str) -> list[Flag]:
    from contextlib import suppress

    import duckdb

    from beast_ledger import LedgerError
    from beast_ledger.pipelines.features.flags.finding import UnknownFlagError, flags_named
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    # A refresh follows the marks, so one before them is needed only for an id that the ledger lacks.
    with (
        suppress(LedgerError, duckdb.Error),
        open_ledger(context.home, context.config.timezone) as connection,
    ):
        return flags_named(connection, ids)
    with fresh_ledger(context) as connection:
        try:
            return flags_named(connection, ids)
        except UnknownFlagError as error:
            elsewhere = _elsewhere(context.home, f"flags {verb} ID")
            raise LedgerError(f"{error} `beast flags --all` lists them. {elsewhere}".strip()) from None


def _filtered(context: Context, filters: dict[str, Any], verdict: str | None) -> list[Flag]:
    """A sweep never overturns a mark that says the opposite."""
    from beast_ledger.pipelines.features.flags.finding import Filter, flags_matching

    with fresh_ledger(context) as connection:
        found = flags_matching(connection, Filter(**filters))
    return [flag for flag in found if verdict is None or flag["verdict"] in (None, verdict)]


def _mark(context: Context, chosen: list[Flag], verdict: str | None, as_json: bool) -> None:
    from beast_ledger.pipelines.features.flags.cures import find_cure
    from beast_ledger.pipelines.features.flags.marks import record_marks
    from beast_ledger.pipelines.outputs.republish import republish
    from beast_ledger.pipelines.warehouse.reader import open_ledger
    from beast_ledger.reports.browse import flags as words
    from beast_ledger.reports.shared.console import open_console

    changed = record_marks(context.home, chosen, verdict)
    if chosen:  # Even with no change, which finishes a command that was cut short.
        with common.showing_progress(refreshed(context)) as context:
            republish(context, chosen)
    with open_ledger(context.home, context.config.timezone) as connection:
        cure = find_cure(context, connection) if verdict == "dismissed" else None
    if as_json:
        common.echo_json(
            {"verdict": verdict, "flag_ids": [flag["flag_id"] for flag in changed], "cure": cure}
        )
        return
    console = open_console(context.home.is_synthetic)
    console.print(words.marked_text(changed, len(chosen) - len(changed), verdict))
    if cure:
        words.print_cure(console, cure)
