"""What the report shows of the blocklist, and of imported scores."""

from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.report.model import Decay, Imported

_MOST_WEEKS = 26


def gather_decays(connection: DuckDBPyConnection, today: date) -> list[Decay]:
    rows = records(connection, "from blocklist_decay where first_day <= $1 order by week", [today])
    decays = []
    for key, *about in connection.execute(
        """select phrase_id, phrase, dimension, status, outcome from blocklist_phrases
        where outcome is not null and promoted_at::date <= $1
        order by status != 'active', hits desc, phrase_id""",
        [today],
    ).fetchall():
        own = [row for row in rows if row["phrase_id"] == key]
        before, after = (next(row for row in own if row["period"] == side) for side in ("before", "after"))
        weeks = [row for row in own if row["period"] == "week"]
        # Past half a year, the weeks before the listing stay and the earliest after it go.
        shown = [row for row in weeks if row["week"] < 0 or row["week"] > weeks[-1]["week"] - _MOST_WEEKS]
        phrase, dimension, status, outcome = about
        decays.append(Decay(phrase, dimension, status, outcome, before, after, shown))
    return decays


def gather_imported(connection: DuckDBPyConnection, today: date, condition: str) -> Imported | None:
    methods = connection.execute(
        f"""select if(source = 'legacy', version, null) as method, count(*), min(day), max(day)
        from internal.dated_scores where day <= '{today}' and {condition} group by method"""
    ).fetchall()
    theirs = [method for method in methods if method[0]]
    if not theirs:
        return None
    first_day, last_day = min(method[2] for method in theirs), max(method[3] for method in theirs)
    changes = {method[2] for method in methods} - {min(method[2] for method in methods)}
    if any(method[2] < last_day < method[3] for method in methods):  # The two overlapped, and ours went on.
        changes.add(last_day + timedelta(1))
    return Imported(sum(method[1] for method in theirs), first_day, last_day, sorted(changes))
