"""`beast search`, `sessions` and `compare`."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import click

from beast_ledger.cli import common
from beast_ledger.cli.fresh import fresh_ledger, lack_of_history, stored_ledger
from beast_ledger.cli.output import say
from beast_ledger.reports.browse.wording import COMPARE_METHOD, COMPARED, PLACES, SORTS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from beast_ledger.pipelines.core.context import Context
    from beast_ledger.pipelines.features.browse.lists import Choice

_SESSIONS_SHOWN, _RESULTS_SHOWN, _RESULTS_IN_JSON = 20, 10, 100
_COUNT = click.IntRange(1, 10**9)
_FILTERS = (
    common.project_option,
    click.option("--agent", metavar="NAME", help="Only this agent, such as claude-code or codex."),
    click.option("--model", metavar="NAME", help="Only this model: its name, or a part of it."),
    click.option("--branch", metavar="NAME", help="Only this git branch."),
    click.option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Only the last N days."),
    click.option("--no-refresh", is_flag=True, help="Don't look for new turns first, which is quicker."),
)


def _filters(command: common.Command) -> common.Command:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def _ledger(context: Context, given: dict[str, Any]) -> DuckDBPyConnection:
    return stored_ledger(context) if given["no_refresh"] else fresh_ledger(context)


def _choice(context: Context, connection: DuckDBPyConnection, given: dict[str, Any]) -> Choice:
    from beast_ledger.pipelines.features.browse.lists import Choice, one_called
    from beast_ledger.pipelines.features.browse.sessions import find_session
    from beast_ledger.pipelines.warehouse.projects import match_projects

    return Choice(
        match_projects(connection, *given["projects"]),
        given["agent"] and one_called(connection, "agent", given["agent"]),
        given["model"] and one_called(connection, "model", given["model"]),
        given["branch"],
        given.get("session") and find_session(connection, given["session"]),
        given["days"] and context.today() - timedelta(given["days"] - 1),
        given["days"] and context.today(),
    )


def _show(context: Context, text: str, has_sessions: bool = False) -> None:
    from beast_ledger.pipelines.core.invocation import command_for
    from beast_ledger.reports.shared.text import SYNTHETIC

    click.echo(f"{SYNTHETIC}\n{text}" if context.home.is_synthetic else text)
    if has_sessions:
        click.echo(f"To read or resume one: {command_for(context.home, 'ui')}")


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORDS...")
@click.option(
    "--in",
    "places",
    multiple=True,
    type=click.Choice(list(PLACES)),
    help="Only there. Repeat it for more.",
)
@_filters
@click.option("--session", metavar="ID", help="Every match in one session: its id, or the start of it.")
@click.option("--newest", is_flag=True, help="Put the latest first, and not the best.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help=f"At most N sessions: {_RESULTS_SHOWN}, or {_RESULTS_IN_JSON} with --json.",
)
@common.json_option
def search(
    words: tuple[str, ...],
    places: tuple[str, ...],
    newest: bool,
    limit: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find words in prompts, replies, commands and paths.

    A match holds all of the words, in any case and any script. Put a phrase in double quotes, as in
    '"rate limit"', and put -- before a word that starts with a dash.
    """
    from beast_ledger.pipelines.features.browse import search as searching
    from beast_ledger.pipelines.warehouse.exclusions import excluded_sessions
    from beast_ledger.reports.browse.terminal import search_text

    if not searching.terms_of(query := " ".join(words)):
        raise click.UsageError("Give one or more words to search for.")
    context, limit = common.context_for(), limit or (_RESULTS_IN_JSON if as_json else _RESULTS_SHOWN)
    with _ledger(context, given) as connection:
        chosen = replace(_choice(context, connection, given), without=excluded_sessions(context, connection))
        found = searching.search(connection, query, chosen, places, newest, limit=limit)
        lack = "" if found.hits else lack_of_history(context, connection)
    if as_json:
        common.echo_json(found.hits)
    else:
        _show(context, lack or search_text(found, bool(chosen.session_id)), bool(found.hits))


@click.command()
@_filters
@click.option("--title", default="", metavar="WORDS", help="Only those with these words in their title.")
@click.option("--flagged", is_flag=True, help="Only those with a flag.")
@click.option("--sort", type=click.Choice(SORTS), default="time", metavar="BY", help=f"{', '.join(SORTS)}.")
@click.option("--reverse", is_flag=True, help="Sort the other way.")
@click.option("--limit", type=_COUNT, metavar="N", help=f"At most N: {_SESSIONS_SHOWN}, or all with --json.")
@common.json_option
def sessions(
    title: str, flagged: bool, sort: str, reverse: bool, limit: int | None, as_json: bool, **given: Any
) -> None:
    """List your sessions, the latest first."""
    from beast_ledger.pipelines.features.browse.sessions import list_sessions
    from beast_ledger.reports.browse.terminal import sessions_text

    context, limit = common.context_for(), limit or (None if as_json else _SESSIONS_SHOWN)
    with _ledger(context, given) as connection:
        chosen = _choice(context, connection, given)
        found, total = list_sessions(connection, chosen, title, flagged, sort, reverse, limit=limit)
        lack = "" if found else lack_of_history(context, connection)
    if as_json:
        common.echo_json(found)
    else:
        _show(context, lack or sessions_text(found, total), bool(found))


@click.command()
@click.argument("names", nargs=-1, metavar="[A B]")
@click.option(
    "--by",
    type=click.Choice(COMPARED),
    help="What A and B are. It is guessed from them, and is model without them.",
)
@_filters
@common.json_option
def compare(names: tuple[str, ...], by: str | None, as_json: bool, **given: Any) -> None:
    """Set two models, agents, projects or periods side by side.

    A period is a month, a day or a range: 2026-03, or 2026-03-01..2026-03-14. Without A and B, it takes the
    two busiest, or the latest 30 days and the 30 before.
    """
    if len(names) not in (0, 2):
        raise click.UsageError("Give two things to compare, or none.")
    from beast_ledger.pipelines.features.browse.compare import compare as make_comparison
    from beast_ledger.reports.browse.terminal import comparison_text

    context = common.context_for()
    with _ledger(context, given) as connection:
        made = make_comparison(connection, by, names, _choice(context, connection, given))
    if as_json:
        common.echo_json(made)
        return
    _show(context, comparison_text(made))
    if made.warnings:
        say(f"The work differs, which may explain any gap. {' '.join(made.warnings)}")
    say(f"\n{COMPARE_METHOD}")
