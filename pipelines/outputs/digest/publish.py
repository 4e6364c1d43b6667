"""Writes `digests/<date>.md` and `LATEST.md`."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from beast_ledger.models.statistics.days import day_end, day_of
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import failures
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.live.health import hook_problems
from beast_ledger.pipelines.outputs.digest.gather import gather_digest
from beast_ledger.pipelines.outputs.digest.headline import add_headline
from beast_ledger.pipelines.outputs.digest.news import news_of
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.digest import Digest, document

HAS_TURNS_TODAY = """select exists (from turns where started_at::date = current_date)
    or exists (from internal.dated_scores where day = current_date)"""
_MOST_DAYS_MADE_UP = 31


def path_of(home: Home, day: date) -> Path:
    return home.digests / f"{day}.md"


def days_between(first: date, last: date) -> list[date]:
    return [first + timedelta(number) for number in range((last - first).days + 1)]


def _days_written(home: Home) -> list[date]:
    days = []
    for path in home.digests.glob("????-??-??.md"):
        with suppress(ValueError):
            days.append(date.fromisoformat(path.stem))
    return sorted(days)


def days_missed(context: Context, day: date) -> list[date]:
    """Those before this one that have no digest, or one made before they ended, as after a holiday."""
    written = _days_written(context.home)
    first = max(written[0], day - timedelta(_MOST_DAYS_MADE_UP)) if written else day
    return [
        each
        for each in days_between(first, day - timedelta(1))
        if each not in written
        or path_of(context.home, each).stat().st_mtime < day_end(each, context.config.zone)
    ]


def make_digests(context: Context, days: Sequence[date], why_no_model: str | None = None) -> Iterator[Digest]:
    """Only the last day may cost a model call, and only a recent one is told of today's problems."""
    with open_ledger(context.home, context.config.timezone) as connection:
        for done, day in enumerate(days):
            context.progress("Writing digests", done, len(days))
            digest = gather_digest(context, connection, day)
            if day >= context.today() - timedelta(1) and not context.as_of:
                digest.problems = failures(context.home) + hook_problems(context.home)
            if not digest.is_idle:
                digest.news = news_of(context, connection, day)
                add_headline(
                    context, digest, why_no_model or (None if day == days[-1] else "this day was backfilled.")
                )
            yield digest


def publish_digests(context: Context, days: Sequence[date], why_no_model: str | None = None) -> list[Digest]:
    digests = []
    for digest in make_digests(context, days, why_no_model):
        write_private(path_of(context.home, digest.day), document(digest))
        digests.append(digest)
    today = day_of(time.time(), context.config.zone)
    latest = max((day for day in _days_written(context.home) if day <= today), default=days[-1])
    write_private(context.home.digests / "LATEST.md", path_of(context.home, latest).read_bytes())
    return digests
