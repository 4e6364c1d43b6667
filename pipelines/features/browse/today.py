"""What needs attention now."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.receipt.model import Receipt
from beast_ledger.models.statistics.intervals import Rate
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.browse.cards import FlagPage, flag_page
from beast_ledger.pipelines.features.browse.lists import SERIOUS, Choice, latest_day, need
from beast_ledger.pipelines.features.browse.rates import rates_of
from beast_ledger.pipelines.features.receipt.gather import make_receipt, work_on_branch

_WEEK_DAYS = 7
_MOST_SHOWN, _MOST_RECEIPTS = 5, 8
_RECEIPT_SECONDS = 600  # Git can change one with no new turn.


class Today(NamedTuple):
    week: Choice
    rates: dict[str, Rate]
    flags: FlagPage


def latest_week(connection: DuckDBPyConnection, today: date) -> Choice | None:
    """The last days or, if they were empty, the last that were not. None with no turns."""
    if (latest := latest_day(connection)) is None:
        return None
    last = latest if (today - latest).days >= _WEEK_DAYS else today
    return Choice(since=last - timedelta(_WEEK_DAYS - 1), until=last)


def gather_today(connection: DuckDBPyConnection, today: date) -> Today | None:
    if not (week := latest_week(connection, today)):
        return None
    return Today(week, rates_of(connection, week), flag_page(connection, week, "", "open", "", _MOST_SHOWN))


def branch_receipt(
    connection: DuckDBPyConnection, context: Context, project: str, branch: str
) -> tuple[Receipt, dict[str, str]]:
    """With the session of each of its turns and calls. Unlike `beast receipt`, it raises no flag."""
    work = work_on_branch(connection, project, branch, project)
    acts = {act.turn.id: act for act in work.acts}.values()
    sessions = {
        key: act.session.id for act in acts for key in (act.turn.id, *(call.id for call in act.turn.calls))
    }
    return make_receipt(context, connection, work, may_write=False), sessions


class Branch(NamedTuple):
    project: str
    name: str
    last_day: date
    work: str  # Changes with its turns and the verdicts on their flags.
    period: int


def recent_receipts(
    connection: DuckDBPyConnection, context: Context, known: Mapping[Branch, Receipt]
) -> dict[Branch, Receipt]:
    """Of the week's branches that may have a finding, the latest first. Known ones are kept."""
    if not (week := latest_week(connection, context.today())):
        return {}
    need(connection, "flag_list")
    rows = connection.execute(
        f"""select project, branch, max(day), concat_ws(' ', count(*), sum(output_tokens), sum(dismissed))
        from turn_list
        left join (
            select turn_id, count(*) filter (verdict = 'dismissed') as dismissed, max(seriousness) as worst
            from flag_list group by turn_id
        ) using (turn_id)
        where {week.condition()} and project is not null and branch is not null
        group by project, branch
        having max(worst) >= {SERIOUS} or bool_or(turn_id in (select turn_id from handbacks where has_edits))
        order by max(started_at) desc, project, branch limit {_MOST_RECEIPTS}"""
    ).fetchall()
    found = {}
    for row in rows:
        branch = Branch._make((*row, int(context.now() // _RECEIPT_SECONDS)))
        with suppress(LedgerError):  # The branch's own page says what is wrong.
            found[branch] = known.get(branch) or branch_receipt(connection, context, *row[:2])[0]
    return found
