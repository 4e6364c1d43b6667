"""Plans the batches of uncertain turns that the judge will decide. It calls no model and writes nothing.

These turns are chosen, not drawn, so nothing here enters the random sample or its probabilities.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger.models.judge import deciding
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.features.judge.doubts import (
    USUAL_BYTES,
    Doubt,
    cost_to_decide,
    open_doubts,
    within_share,
)
from beast_ledger.pipelines.features.judge.history import MOST_ATTEMPTS, NEWS_SECONDS, retry_time
from beast_ledger.pipelines.features.judge.turns import excerpts_of
from beast_ledger.pipelines.features.judge.wish import UNATTENDED_DAYS, Wish, in_last
from beast_ledger.pipelines.llm.budget import Spending, price_of, worst_cost
from beast_ledger.pipelines.llm.claude_cli import ClaudeBackend
from beast_ledger.pipelines.llm.interface import SERVICE_FAULTS, Request
from beast_ledger.pipelines.warehouse.reader import scalar

PURPOSE = "decide"
_BATCH_SIZES = (8, 3, 1)  # By tries so far, so that one bad turn cannot sink the others.
_MOST_OF_BUDGET = 0.5  # Of the judge's money and daily calls. The rest is the sample's.
_FILLING_SECONDS = 3600  # An unattended run lets a batch fill for so long.
_PACE_DAYS = 14
_MAX_TOKENS = 2_500  # Thinking included.
_FREE_FAULTS = SERVICE_FAULTS.keys() - {"timeout"} | {"bad_request"}


class Batch(NamedTuple):
    doubts: list[Doubt]
    replies: list[str]
    request: Request


class Docket:
    def __init__(
        self, config: Config, connection: DuckDBPyConnection, wish: Wish | None, rows: list[JournalRow]
    ) -> None:
        self.config, self._connection, self.wish = config, connection, wish
        self.price = price_of(config, config.judge.model)
        self.version = f"{config.judge.model}/decide-{deciding.PROMPT_VERSION}"
        calls = {row.id: row for row in rows if row.type == "reserved" and row.body["purpose"] == PURPOSE}
        self.settled = [row for row in rows if row.type == "settled" and row.body["call"] in calls]
        now = datetime.now(config.zone)
        self.spending = Spending.of(rows, now)
        self.own_spending = Spending.of([*calls.values(), *self.settled], now)

        asked = [row for row in rows if row.type == "asked"]
        free = {row.body["call"] for row in self.settled if row.body.get("fault") in _FREE_FAULTS}
        self._tries = Counter(row.body["key"] for row in asked if row.body["batch"] not in free)
        decisions = [row for row in rows if row.type == "decision"]
        self.decided_turns = len({row.turn_id for row in decisions})
        done = {row.body["flag"]["subject_id"] for row in decisions}
        doubts = open_doubts(connection)
        for doubt in doubts:
            doubt.flags = [flag for flag in doubt.flags if flag["subject_id"] not in done]
        doubts = [each for each in doubts if each.flags and self._tries[each.key] < MOST_ATTEMPTS]
        self.undecided_turns = len({doubt.turn_id for doubt in doubts})
        sent = {str(row.turn_id) for row in asked}
        self.waiting = within_share(connection, doubts, sent, wish.days if wish else UNATTENDED_DAYS)
        self.queue = self._affordable(self.waiting[: wish.limit] if wish else self._due())

    def _due(self) -> list[Doubt]:
        now = time.time()
        is_ripe = len(self.waiting) >= _BATCH_SIZES[0] or any(
            doubt.flags[0]["occurred_at"].timestamp() < now - _FILLING_SECONDS for doubt in self.waiting
        )
        return self.waiting if is_ripe and retry_time(self._streak()) <= now else []

    def _affordable(self, doubts: list[Doubt]) -> list[Doubt]:
        """By the estimate. The run also tests each call's worst case."""
        if self.wish and self.wish.is_over_budget:
            return doubts
        by_money = self.usd_left / cost_to_decide(self.price, 1)
        return doubts[: int(min(by_money, self.calls_left * _BATCH_SIZES[0]))]

    @property
    def usd_left(self) -> float:
        budget = self.config.budget
        own = budget.monthly_usd * (1 - budget.share_kept) * _MOST_OF_BUDGET - self.own_spending.usd
        return max(0.0, min(own, self.spending.left_for_judge(self.config)))

    @property
    def calls_left(self) -> float:
        left = self.spending.calls_left_today(self.config)
        own = int(self.config.budget.claude_calls_per_day * _MOST_OF_BUDGET)
        return left if math.isinf(left) else max(0, min(left, own - self.own_spending.claude_calls_today))

    def held_back(self) -> tuple[float, float]:
        """The dollars this month, and the calls today, that the sample must leave for uncertain turns."""
        recent = scalar(
            self._connection,
            f"""select count(*) from turns
            where {in_last(_PACE_DAYS)} and turn_id in (
                select turn_id from internal.claim_readings where is_uncertain
                union select prompt_turn_id from internal.correction_readings where is_uncertain
            )""",
        )
        per_day = recent / _PACE_DAYS
        if not (expected := len(self.waiting) + per_day * self.spending.days_left):
            return 0, 0
        calls = math.ceil(len(self.waiting) / _BATCH_SIZES[0] + per_day / 2)
        # A call is made only if its worst case fits, so there must be room for a large one.
        large = _request(self.config, "x" * 2 * USUAL_BYTES * _BATCH_SIZES[0])
        most_requests = ClaudeBackend.most_requests if self.config.judge.backend == "claude" else 1
        usd = cost_to_decide(self.price, expected) + worst_cost(self.price, large, most_requests)
        return min(self.usd_left, usd), min(self.calls_left, calls)

    def _streak(self) -> list[JournalRow]:
        """The calls that have failed since the last that did not."""
        successes = [number for number, row in enumerate(self.settled, 1) if "fault" not in row.body]
        return self.settled[max(successes, default=0) :]

    def trouble(self) -> tuple[int, str] | None:
        streak = self._streak()
        if streak and streak[-1].at > time.time() - NEWS_SECONDS:
            return len(streak), streak[-1].body["message"]
        return None

    def estimate_usd(self) -> float:
        """The first batch stands for the rest."""
        first = next(self.batches(self.queue), None)
        size = first.request.size / len(first.doubts) if first else USUAL_BYTES
        return cost_to_decide(self.price, len(self.queue), size)

    def batches(self, doubts: Sequence[Doubt]) -> Iterator[Batch]:
        for tries, size in enumerate(_BATCH_SIZES):
            alike = [doubt for doubt in doubts if self._tries[doubt.key] == tries]
            for start in range(0, len(alike), size):
                yield _batch(self._connection, self.config, alike[start : start + size])


def _batch(connection: DuckDBPyConnection, config: Config, doubts: list[Doubt]) -> Batch:
    turn_ids = [doubt.turn_id for doubt in doubts]
    excerpts = excerpts_of(connection, turn_ids)
    records = dict(
        connection.execute(
            "select turn_id, evidence from handbacks where turn_id in (select unnest($ids::varchar[]))",
            {"ids": turn_ids},
        ).fetchall()
    )
    entries = [
        deciding.entry(excerpts[each.turn_id], each.flags, records.get(each.turn_id) or "", each.typed)
        for each in doubts
    ]
    request = _request(config, deciding.user_message(entries))
    return Batch(doubts, [excerpts[each].reply for each in turn_ids], request)


def _request(config: Config, message: str) -> Request:
    effort = None if config.judge.effort == "none" else config.judge.effort
    return Request(config.judge.model, deciding.INSTRUCTIONS, message, deciding.SCHEMA, _MAX_TOKENS, effort)
