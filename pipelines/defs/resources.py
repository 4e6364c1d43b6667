"""What the ops of one run share."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

import dagster as dg

from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.failures import recording_failure
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.refresh import TABLE_STEPS
from beast_ledger.pipelines.steps.draft import Built, Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.steps.step import TableStep


class Ledger:
    """The home, and the staged copy that the run's first table op opens."""

    def __init__(self) -> None:
        self.steps_seen: set[str] = set()

    @cached_property
    def context(self) -> Context:
        """Read on first use, so that a bad setting fails an op, which the UI explains."""
        return Context.of(Home.from_environment())

    @cached_property
    def draft(self) -> Draft:
        return Draft(TABLE_STEPS, self.context, look_at(self.context, RefreshRequest()))

    def run(self, step: TableStep) -> Built:
        self.steps_seen.add(step.name)
        with recording_failure(self.context.home, "refresh", is_last=False):
            return self.draft.run(step)

    def publish(self, is_full: bool) -> None:
        if not self.draft.is_published:
            with recording_failure(self.context.home, "refresh"):
                self.draft.publish(is_full)

    def settle(self) -> None:
        """Publish what this run has begun, with all that depends on it."""
        if self.steps_seen:
            self.publish(is_full=True)

    def close(self) -> None:
        if "draft" in vars(self):
            self.draft.close()


@dg.resource(description="The home named by `BEAST_HOME`. A copy that no op has published is thrown away.")
def ledger_resource() -> Iterator[Ledger]:
    with closing(Ledger()) as ledger:
        yield ledger
