"""The checks that never stop a refresh. They read the published ledger."""

from collections.abc import Iterator

import dagster as dg

from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.features.upkeep.quality import (
    EXPECTATIONS,
    CheckOutcome,
    advisory_checks,
    run_checks,
)

_WARNINGS = {(check.table, check.name) for check in EXPECTATIONS}


def evaluation_of(outcome: CheckOutcome) -> dg.AssetCheckEvaluation:
    is_warning = (outcome.table, outcome.check) in _WARNINGS
    return dg.AssetCheckEvaluation(
        dg.AssetKey(outcome.table),
        outcome.check,
        outcome.has_passed,
        {} if outcome.has_passed else {"problems": outcome.problems, "remedy": outcome.remedy},
        severity=dg.AssetCheckSeverity.WARN if is_warning else dg.AssetCheckSeverity.ERROR,
    )


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(
            check.name, asset=check.table, description=check.description, additional_deps=["ledger"]
        )
        for check in advisory_checks()
    ],
    can_subset=True,
    op_tags={"dagster/priority": "1"},  # Before the digest, which names any that fail.
)
def data_quality(
    context: dg.AssetCheckExecutionContext, ledger: dg.ResourceParam[Ledger]
) -> Iterator[dg.AssetCheckResult]:
    keys = context.selected_asset_check_keys
    ledger.settle()
    outcomes = run_checks(
        ledger.context,
        [each for each in advisory_checks() if dg.AssetCheckKey(dg.AssetKey(each.table), each.name) in keys],
    )
    for each in map(evaluation_of, outcomes):
        yield dg.AssetCheckResult(
            asset_key=each.asset_key,
            check_name=each.check_name,
            passed=each.passed,
            metadata=each.metadata,
            severity=each.severity,
        )
    failed = [
        f"{each.table}.{each.check}: {each.problems}. {each.remedy}" for each in outcomes if each.problems
    ]
    if failed and not ledger.steps_seen:  # The run was for its checks alone.
        raise dg.Failure("\n".join(failed))
