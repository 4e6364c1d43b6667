"""Finds lessons in the ledger. None is stored, so what is forgotten leaves no quote."""

from collections.abc import Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.hooks.repositories import is_excluded, with_aliases
from beast_ledger.models.check_language.check import Check
from beast_ledger.models.lessons.grouping import repeated_lessons, sayings_in, unchecked_lessons
from beast_ledger.models.lessons.lesson import Lesson, Prompt
from beast_ledger.models.lessons.likeness import Gist
from beast_ledger.models.lessons.statements import CUES
from beast_ledger.models.live.guards import Guard, is_at_a_stop
from beast_ledger.models.transcript.projects import is_within
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.guards.store import guards_in_force
from beast_ledger.pipelines.features.lessons.decisions import Decisions
from beast_ledger.pipelines.features.lessons.rule_file import already_in, rule_file_for
from beast_ledger.pipelines.warehouse.reader import records

MOST_SHOWN = 5
_MOST_PROMPTS = 5_000


def lessons(context: Context, connection: DuckDBPyConnection, project: str | None = None) -> list[Lesson]:
    return still_open(context, all_lessons(context, connection), project)


def still_open(context: Context, known: Sequence[Lesson], project: str | None = None) -> list[Lesson]:
    """The best few that are still open: anywhere, or with a quote from one project."""
    decisions = Decisions(context.home)
    found = [
        lesson
        for lesson in known
        if project is None or any(quote.project == project for quote in lesson.quotes)
        if not decisions.verdict_on(lesson) and not _has_a_guard(context, lesson)
    ]
    return [placed(lesson) for lesson in found[:MOST_SHOWN]]


def all_lessons(context: Context, connection: DuckDBPyConnection) -> list[Lesson]:
    """Whatever has been decided about them, and with no look at rule files. The most repeated first."""
    prompts = _prompts(connection, 0)
    unchecked = [Prompt(**row) for row in records(connection, sql.read("queries/lessons/unchecked.sql"))]
    folders = with_aliases(list(context.config.exclude_projects))
    hidden = {name for name in {each.project for each in prompts + unchecked} if is_excluded(name, folders)}
    found = [
        *repeated_lessons([each for each in prompts if each.project not in hidden]),
        *unchecked_lessons([each for each in unchecked if each.project not in hidden]),
    ]
    # A rule in the user's own words comes first, or the same offer for each project could crowd it out.
    return sorted(found, key=lambda each: (each.kind, -each.session_count, -len(each.quotes), each.id))


def placed(lesson: Lesson) -> Lesson:
    return replace(lesson, rule_file=str(rule_file_for(lesson)), already_in=already_in(lesson))


def lesson_named(context: Context, connection: DuckDBPyConnection, name: str) -> Lesson:
    start = name.strip().lower()
    found = [each for each in all_lessons(context, connection) if start and each.id.startswith(start)]
    if len(found) != 1:
        problem = f"`{name}` could be several lessons" if found else f"There is no lesson `{name}`"
        raise LedgerError(f"{problem}. `beast lessons` shows their ids.")
    return placed(found[0])


def times_said(
    connection: DuckDBPyConnection,
    rule_text: str,
    checks: Sequence[Check],
    project: str | None,
    since: float | None,
) -> list[str]:
    """The turns in which the user said a rule after a time, in one project or in any."""
    rule = Gist.of(rule_text, checks)
    prompts = [
        each for each in _prompts(connection, since or 0) if not project or is_within(each.project, [project])
    ]
    return list(dict.fromkeys(each.prompt.turn_id for each in sayings_in(prompts) if each.gist.is_like(rule)))


def _prompts(connection: DuckDBPyConnection, since: float) -> list[Prompt]:
    values = {"since": since, "cues": CUES, "most": _MOST_PROMPTS}
    return [Prompt(**row) for row in records(connection, sql.read("queries/lessons/prompts.sql"), values)]


def _has_a_guard(context: Context, lesson: Lesson) -> bool:
    """Each project that it was said in has one."""
    gist = Gist.of(lesson.line, lesson.checks)

    def covers(guard: Guard) -> bool:
        is_a_check = lesson.kind == "unchecked_work" and any(map(is_at_a_stop, guard.checks))
        return is_a_check or gist.is_like(Gist.of(guard.rule, guard.checks))

    projects = {quote.project for quote in lesson.quotes}
    return all(any(map(covers, guards_in_force(context, project))) for project in projects)
