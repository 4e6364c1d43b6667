"""The size of the judge's requests for some transcripts, and what they should cost."""

import argparse
import tempfile
from collections.abc import Collection
from pathlib import Path
from statistics import mean, quantiles
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.integration.installer import ensure_constitution
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.judge.docket import Docket
from beast_ledger.pipelines.features.judge.doubts import cost_to_decide, open_doubts
from beast_ledger.pipelines.features.judge.plan import Plan
from beast_ledger.pipelines.features.judge.wish import Wish
from beast_ledger.pipelines.llm.budget import likely_cost, worst_cost
from beast_ledger.pipelines.refresh import refresh
from beast_ledger.pipelines.warehouse.reader import open_ledger, scalar

_TURNS_A_MONTH = 50 * 30


class DecidingCost(NamedTuple):
    """Of having the default model decide uncertain turns."""

    turns: int  # That were finished, or that were asked about.
    sent_turn_ids: set[str]
    calls: int
    bytes_each: float
    usd: float
    worst_usd: float

    @property
    def monthly_usd(self) -> float:
        """At 50 turns a day."""
        return self.usd / max(1, self.turns) * _TURNS_A_MONTH


def deciding_cost(connection: DuckDBPyConnection, turn_ids: Collection[str] | None = None) -> DecidingCost:
    """Build the real batches for a ledger: those that the judge would send, or every doubt in `turn_ids`."""
    docket = Docket(Config(), connection, Wish(), [])
    if turn_ids is None:
        doubts = docket.waiting
        turns = scalar(connection, "select count(*) from turns where status = 'finished' and kind != 'shell'")
    else:
        doubts, turns = [each for each in open_doubts(connection) if each.turn_id in turn_ids], len(turn_ids)
    requests = [batch.request for batch in docket.batches(doubts)]
    size = sum(request.size for request in requests) / max(1, len(doubts))
    return DecidingCost(
        turns,
        {doubt.turn_id for doubt in doubts},
        len(requests),
        size,
        cost_to_decide(docket.price, len(doubts), size),
        sum(worst_cost(docket.price, request, 1) for request in requests),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Claude Code transcripts")
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as scratch:
        context = Context(Home(Path(scratch)), Config())
        refresh(context, RefreshRequest((corpus,)))
        ensure_constitution(context.home)
        with open_ledger(context.home) as connection:
            plan = Plan(context, connection, Wish())
            requests = [request for _, _, request in plan.requests(plan.unjudged)]
            cost = deciding_cost(connection)
    sizes = [request.size for request in requests]
    print(f"{len(sizes)} requests: mean {mean(sizes):.0f} bytes, 95% under {quantiles(sizes, n=20)[-1]:.0f}")
    print(f"the largest is {max(sizes)}")
    likely = likely_cost(plan.price, mean(sizes))
    worst = mean(worst_cost(plan.price, request, 1) for request in requests)
    print(f"50 turns a day: about ${likely * _TURNS_A_MONTH:.2f} a month")
    print(f"and at worst ${worst * _TURNS_A_MONTH:.2f}")
    sent = len(cost.sent_turn_ids)
    print(f"\nuncertain: {sent} of {cost.turns} turns ({sent / cost.turns:.0%}) in {cost.calls} calls")
    print(f"{cost.bytes_each:.0f} bytes each: about ${cost.usd:.3f}, and at worst ${cost.worst_usd:.3f}")
    print(f"50 turns a day: about ${cost.monthly_usd:.3f} a month")


if __name__ == "__main__":
    main()
