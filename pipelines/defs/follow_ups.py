"""The steps after publishing, as assets."""

import inspect
from collections.abc import Iterator
from typing import Any

import dagster as dg

from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.refresh import FOLLOW_UPS, follow_up
from beast_ledger.pipelines.steps.step import FollowUp


def _asset(step: FollowUp) -> dg.AssetsDefinition:
    @dg.asset(
        name=step.name,
        deps=["ledger", *step.inputs],
        description=inspect.getdoc(step.run),
        group_name=step.subject,
        output_required=False,
    )
    def run(
        context: dg.AssetExecutionContext, ledger: dg.ResourceParam[Ledger]
    ) -> Iterator[dg.MaterializeResult[Any]]:
        ledger.settle()
        if (metadata := follow_up(ledger.context, step)) is None:
            context.log.info("Skipped, as it is switched off or does not apply to this home.")
        else:
            yield dg.MaterializeResult(metadata=metadata)

    return run


follow_up_assets = [_asset(step) for step in FOLLOW_UPS.values()]
