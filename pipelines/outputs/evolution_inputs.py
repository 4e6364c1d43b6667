"""Assembles the evolution's inputs from the ledger, with no model."""

from datetime import date, timedelta
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.detectors.dimensions import JUDGED, STRUCTURAL
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.features.live.constitution_file import current_text
from beast_ledger.pipelines.features.trial.results import latest_results
from beast_ledger.pipelines.steps.scoring.rates import scores_between
from beast_ledger.pipelines.warehouse.exclusions import open_shareable
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.evolution.inputs import Inputs, inputs_document
from beast_ledger.reports.trial.wording import sentence

_WEEKS = 5  # Longer than a month, so that no day falls between two runs.
WINDOW_DAYS = 7 * _WEEKS
_DAYS_AROUND_AMENDMENT = 28


def publish_inputs(context: Context) -> tuple[Inputs, Path]:
    with open_shareable(context) as connection:
        inputs = _gather(context, connection, context.today())
    path = context.home.proposals / f"{inputs.last_day}-inputs.md"
    write_private(path, inputs_document(inputs))
    return inputs, path


def _gather(context: Context, connection: DuckDBPyConnection, today: date) -> Inputs:
    first_day = today - timedelta(WINDOW_DAYS - 1)
    connection.execute(f"set variable first_day = date '{first_day}'; set variable last_day = date '{today}'")
    connection.execute(sql.read("queries/evolution/evidence.sql"))
    ends = [today - timedelta(weeks=back) for back in reversed(range(_WEEKS))]
    (cases,) = records(
        connection,
        """select count(distinct turn_id) as cases, count(distinct session_id) as sessions, exists (
            from internal.dated_scores
            where score = 0 and turn_id is null
                and day between getvariable('first_day') and getvariable('last_day')
        ) as has_uncitable
        from (from citable_leaks union all by name from citable_corrections)""",
    )
    return Inputs(
        first_day=first_day,
        last_day=today,
        constitution=current_text(context.home),
        weeks={end: scores_between(connection, end - timedelta(6), end) for end in ends},
        window=scores_between(connection, first_day, today),
        cases=cases,
        # The latest of each session first, so that no one session speaks for a dimension.
        leaks=records(
            connection,
            """from (
                select *, count(*) over (partition by dimension) as of_dimension, row_number() over (
                    partition by dimension, session_id order by occurred_at desc, turn_id
                ) as rank from citable_leaks
            )
            qualify row_number() over (partition by dimension order by rank, occurred_at desc, turn_id) <= 4
            order by of_dimension desc, dimension, occurred_at desc limit 20""",
        ),
        corrections=records(
            connection,
            """select *, count(*) over (partition by reason) as of_reason from citable_corrections
            order by row_number() over (partition by reason order by occurred_at desc, turn_id), reason
            limit 10""",
        ),
        calibration=records(connection, "from calibration where is_current order by dimension"),
        phrases=records(
            connection, "from blocklist_phrases order by status = 'retired', hits desc, phrase_id limit 10"
        ),
        applying=[_applying(connection, dimension) for dimension in (*STRUCTURAL, *JUDGED)],
        earlier=_earlier(connection, today),
        trials=list(map(sentence, latest_results(context, connection))),
    )


def _applying(connection: DuckDBPyConnection, dimension: str) -> dict[str, Any]:
    seen = (
        "status = 'finished'"
        if dimension in STRUCTURAL
        else "turn_id in (select turn_id from judge_verdicts)"
    )
    (row,) = records(
        connection,
        f"""select $dimension as dimension, count(*) as examined, count(score) as applicable
        from recent_turns
        left join (from scores where dimension = $dimension and source != 'legacy') using (turn_id)
        where {seen}""",
        {"dimension": dimension},
    )
    return row


def _earlier(connection: DuckDBPyConnection, today: date) -> list[dict[str, Any]]:
    rows = records(
        connection,
        """from (
            select *, decided_at::date as day,
                lead(day) over (partition by proposal_id order by decided_at) as until
            from amendments
        )
        where day <= $today order by decided_at desc limit 12""",
        {"today": today},
    )
    around = timedelta(_DAYS_AROUND_AMENDMENT)
    for row in (row for row in rows if row["decision"] == "accepted"):
        day, row["is_index"] = row["day"], row["dimension"] not in (*STRUCTURAL, *JUDGED)
        sides = {
            "before": scores_between(connection, day - around, day - timedelta(1)),
            "after": scores_between(
                connection, day + timedelta(1), min(today, day + around, row["until"] or today)
            ),
        }
        row |= {
            side: each.index if row["is_index"] else each.leaks.get(row["dimension"])
            for side, each in sides.items()
        }
    return rows[::-1]
