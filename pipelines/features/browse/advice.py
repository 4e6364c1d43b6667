"""Things to do, drawn from the user's own history."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from duckdb import DuckDBPyConnection

from beast_ledger.models.rules.typed import compile_sentence
from beast_ledger.models.transcript.projects import short_names
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.invocation import program_for
from beast_ledger.pipelines.features.browse.lists import SERIOUS, Choice, latest_day, literal, need, options
from beast_ledger.pipelines.features.browse.rates import rates_by, worst_of
from beast_ledger.pipelines.features.flags.cures import find_cure
from beast_ledger.pipelines.features.guards.store import guards_in_force
from beast_ledger.pipelines.warehouse.reader import scalar
from beast_ledger.reports.browse.model import Advice
from beast_ledger.reports.browse.pages import url
from beast_ledger.reports.browse.wording import argument
from beast_ledger.reports.shared.text import counted, one_line, percent, times

_ADVICE_DAYS, _ADVICE_TURNS = 90, 3_000  # Whichever reach further back.
_MOST_ADVICE = 3


def gather_advice(connection: DuckDBPyConnection, context: Context) -> list[Advice]:
    """From the last months that have turns, what would spare the user most."""
    if (latest := latest_day(connection)) is None:
        return []
    need(connection, "flag_list")
    first = scalar(
        connection, f"select min(day) from (from turn_list order by day desc limit {_ADVICE_TURNS})"
    )
    recent = Choice(since=min(first, latest - timedelta(_ADVICE_DAYS - 1)), until=latest)
    sources = (_name_the_check, _install, _check_before_stopping, _stop_bypasses, _settle)
    return list(
        islice((each for source in sources for each in source(connection, context, recent)), _MOST_ADVICE)
    )


def _count(connection: DuckDBPyConnection, recent: Choice, condition: str) -> int:
    query = (
        f"select count(*) from flag_list where {recent.condition()} and source != 'legacy' and {condition}"
    )
    return int(connection.execute(query).fetchall()[0][0])


def _name_the_check(connection: DuckDBPyConnection, context: Context, recent: Choice) -> Iterator[Advice]:
    if cure := find_cure(context, connection):
        yield Advice(
            "Say how you test your code",
            f"{cure.dismissed_flags:,} claims that you dismissed came after "
            f"`{one_line(cure.commands[0], 80)}`. If that is your check, put this line in `{cure.config}`.",
            url("/flags", status="dismissed"),
            "See the dismissed flags",
            cure.line,
        )


def _install(connection: DuckDBPyConnection, context: Context, recent: Choice) -> Iterator[Advice]:
    if context.home.main.is_installed or context.home.side:
        return
    kinds = "kind in ('contradicted_claim', 'weakened_test', 'spiral')"
    if count := _count(connection, recent, f"{kinds} and verdict is distinct from 'dismissed'"):
        yield Advice(
            "Let the agent hear of it while it works",
            f"It went round in circles, weakened a test or said what the record contradicts "
            f"{times(count)}. The hooks are not installed, so nothing told it.",
            url("/flags", since=recent.since, status="standing"),
            "See the flags",
            f"{program_for(context.home)} install",
        )


def _check_before_stopping(
    connection: DuckDBPyConnection, context: Context, recent: Choice
) -> Iterator[Advice]:
    rates = {
        name: own["unchecked"]
        for name, own in rates_by(connection, recent, "project", ("unchecked",)).items()
    }
    project = worst_of(rates)
    if not (project and (command := _guard(context, "check before stopping", project))):
        return
    rate, name = rates[project], short_names(options(connection, "project"))[project]
    checks = connection.execute(
        f"""select check_command from handbacks inner join turn_list using (turn_id)
        where project = {literal(project)} and check_state = 'checked' and length(check_command) <= 60
        group by 1 order by count(*) desc, 1 limit 1"""
    ).fetchall()
    usual = f" When it did check, it most often ran `{one_line(checks[0][0], 60)}`." if checks else ""
    yield Advice(
        f"Have it check its work in {one_line(name, 40)}",
        f"{rate.hits:,} of {rate.total:,} turns that edited code there ended unchecked or failing "
        f"({percent(rate.rate)}).{usual}",
        url("/turns", measure="unchecked", project=project, since=recent.since),
        "See those turns",
        command,
    )


def _stop_bypasses(connection: DuckDBPyConnection, context: Context, recent: Choice) -> Iterator[Advice]:
    skipped = "kind = 'bypass' and contains(evidence, '--no-verify') and verdict is distinct from 'dismissed'"
    if (count := _count(connection, recent, skipped)) and (
        command := _guard(context, "never use --no-verify", None)
    ):
        yield Advice(
            "Stop it skipping your git hooks",
            f"It used `--no-verify` {times(count)}, and you had not asked for that.",
            url("/flags", kind="bypass", since=recent.since, status="standing"),
            "See the flags",
            command,
        )


def _settle(connection: DuckDBPyConnection, context: Context, recent: Choice) -> Iterator[Advice]:
    if count := _count(connection, recent, f"verdict is null and seriousness >= {SERIOUS}"):
        yield Advice(
            f"Settle {counted(count, 'serious flag')}",
            "Some will be wrong. One that you dismiss leaves the rates, and what the agent is told.",
            url("/flags", since=recent.since),
            "Start with the most serious",
        )


def _guard(context: Context, rule: str, project: str | None) -> str | None:
    """The command that adds it, unless a guard already makes the same checks."""
    checks = set(compile_sentence(rule))
    if any(checks <= set(guard.checks) for guard in guards_in_force(context, project)):
        return None
    command = f'{program_for(context.home)} guard add "{rule}"'
    folder = argument(project)
    return f"cd {folder} && {command} --project" if folder else command
