"""Fills the `calibration` table, and reads it back with `judge_accuracy` for display."""

from duckdb import DuckDBPyConnection

from beast_ledger.models.statistics.calibration import Estimate, calibrate
from beast_ledger.models.statistics.intervals import Rate
from beast_ledger.pipelines.steps.step import Build
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.judge.trust import Trust

_MISSES_SHOWN = 10


def _columns(name: str, found: Estimate | Rate | None) -> dict[str, float | None]:
    if found is None:
        return dict.fromkeys((name, f"{name}_low", f"{name}_high"))
    value = found.rate if isinstance(found, Rate) else found.value
    return {name: value, f"{name}_low": found.low, f"{name}_high": found.high}


def fill_calibration(build: Build) -> None:
    rows = records(build.staging.connection, catalog.table("calibration").query)
    for row in rows:
        found = calibrate(row.pop("scored"), row.pop("flagged"), row.pop("passed"))
        row |= {
            "leaks": found.raw.hits,
            "applicable": found.raw.total,
            "true_flags": found.flagged.hits,
            "false_flags": found.flagged.total - found.flagged.hits,
            "missed_leaks": found.passed.hits,
            "true_passes": found.passed.total - found.passed.hits,
            "labels_needed": found.labels_needed,
            "is_distrusted": found.is_distrusted,
            **_columns("raw_rate", found.raw),
            **_columns("precision", found.flagged),
            **_columns("corrected_rate", found.corrected),
            **_columns("recall", found.recall),
            **_columns("kappa", found.kappa),
        }
    build.staging.replace_rows("calibration", rows)


def gather_trust(connection: DuckDBPyConnection) -> Trust:
    labelled = "true_flags + false_flags + missed_leaks + true_passes > 0"
    (opinions,) = records(
        connection,
        """select
            count(*) as judged,
            count(*) filter (judge_claim = detector_claim) as same_on_claims,
            count(*) filter (is_correction_by_judge = is_correction_by_detector) as same_on_corrections
        from second_opinions""",
    )
    return Trust(
        records(
            connection,
            f"from calibration where is_current or {labelled} order by source desc, dimension, version",
        ),
        records(
            connection, "from judge_accuracy where corrected > 0 order by dimension != 'any', corrected desc"
        ),
        records(
            connection,
            f"""select turn_id, turns.session_id, min(quote) as quote
            from (
                select unnest(missed_turn_ids[:{_MISSES_SHOWN}]) as turn_id
                from judge_accuracy where dimension = 'any'
            )
            inner join turns using (turn_id)
            inner join corrections on corrected_turn_id = turn_id and source != 'legacy'
            group by turn_id, turns.session_id, started_at order by started_at desc""",
        ),
        opinions,
    )
