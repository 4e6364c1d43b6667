"""Draws the turns that the judge will score. Planning calls no model and writes nothing."""

import time
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.judge import prompt
from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.models.judge.sampling import draw, probability_for, spread_probability
from beast_ledger.models.live import constitution
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.features.judge.docket import Docket
from beast_ledger.pipelines.features.judge.history import History
from beast_ledger.pipelines.features.judge.turns import excerpts_of
from beast_ledger.pipelines.features.judge.wish import UNATTENDED_DAYS, Wish, in_last
from beast_ledger.pipelines.features.live.constitution_file import saved_bytes
from beast_ledger.pipelines.llm.budget import STREAM, Spending, likely_cost, price_of
from beast_ledger.pipelines.llm.interface import Request

_MAX_TOKENS = 1_200  # Thinking included.
_TURNS_MEASURED = 40
_TURNS_LOADED = 25
_CALLS_FOR_AN_AVERAGE = 20


class Candidate(NamedTuple):
    turn_id: str
    session_id: str
    draw: float


class Plan:
    def __init__(
        self, context: Context, connection: DuckDBPyConnection, wish: Wish | None, default_text: bytes = b""
    ) -> None:
        self._connection = connection
        self.home, self.config, self.wish = context.home, context.config, wish
        if not (context.home.constitution.exists() or default_text):
            raise LedgerError(
                f"{context.home.constitution} is missing. Run `beast judge enable` to get the default."
            )
        data = saved_bytes(context.home) if context.home.constitution.exists() else default_text
        doctrine = constitution.for_injection(constitution.normalise(data))
        self._system = prompt.system_prompt(str(doctrine["text"]))
        self.key = {
            "model": self.config.judge.model,
            "prompt_version": prompt.PROMPT_VERSION,
            "constitution_hash": doctrine["hash"],
        }
        self.version = "{model}/{prompt_version}/{constitution_hash}".format(**self.key)
        self.price = price_of(self.config, self.config.judge.model)
        rows = journal.read(context.home, STREAM)
        self.history = History(rows, self.version)
        self.spending = Spending.of(rows, datetime.now(self.config.zone))
        self.docket = Docket(self.config, connection, wish, rows)
        self.spending.held_usd, self.spending.held_calls = self.docket.held_back()

        self.turns_per_day = len(self._finished_turns(14)) / 14
        eligible = self._finished_turns(wish.days if wish else UNATTENDED_DAYS)
        done = self.history.judged if wish else self.history.judged_ever
        undone = [each for each in eligible if each.turn_id not in done]
        self.unjudged = [each for each in undone if not self.history.is_given_up(each.turn_id)]
        self.given_up = len(undone) - len(self.unjudged)
        self.request_bytes = self._mean_request_bytes(self.unjudged or eligible)
        self.cost_per_turn = self._cost_per_turn(rows)
        self.probability, offered = self._on_demand(eligible, wish) if wish else self._unattended(eligible)
        self._offered = offered
        self.queue = self._queue({each.turn_id for each in offered})

    def promised_sample(self) -> list[JournalRow]:
        """An unattended run offers each new turn once, and later runs finish what it drew."""
        new = [each for each in self._offered if each.turn_id not in self.history.judged_ever]
        return [] if self.wish else [self._sampled(each, self.probability) for each in new]

    def achieved_sample(self, untried: list[Candidate]) -> list[JournalRow]:
        """A run that stops early has covered the draws only up to the first that it left.

        To record more would take weight from the turns that an earlier, thinner sample judged.
        """
        reached = min([self.probability, *(each.draw for each in untried)])
        known = self.history.probabilities
        return [
            self._sampled(each, reached) for each in self._offered if known.get(each.turn_id, 0) < reached
        ]

    def _sampled(self, turn: Candidate, probability: float) -> JournalRow:
        return journal.new_row(
            "sampled", turn.session_id, turn.turn_id, probability=probability, is_on_demand=bool(self.wish)
        )

    def _finished_turns(self, days: int | None) -> list[Candidate]:
        """In order of draw, so that a run which stops early has still judged a random sample."""
        rows = self._connection.execute(
            "select turn_id, session_id from turns where status = 'finished' and kind != 'shell' "
            f"and {in_last(days)}"
        ).fetchall()
        return sorted((Candidate(row[0], row[1], draw(row[0])) for row in rows), key=lambda each: each.draw)

    def _mean_request_bytes(self, candidates: list[Candidate]) -> float:
        sizes = [request.size for _, _, request in self.requests(candidates[:_TURNS_MEASURED])]
        return sum(sizes) / len(sizes) if sizes else self._request(Excerpt("", [], "x" * 2_500)).size

    def _cost_per_turn(self, rows: list[JournalRow]) -> float:
        paid = [
            row.body["usd"]
            for row in rows
            if row.type == "verdict" and row.body["model"] == self.key["model"]
        ]
        if len(paid) >= _CALLS_FOR_AN_AVERAGE:
            return max(1e-9, float(sum(paid[-200:])) / len(paid[-200:]))
        return max(1e-9, likely_cost(self.price, self.request_bytes))

    @property
    def _affordable(self) -> float:
        return self.spending.left_for_judge(self.config) / self.cost_per_turn

    def _on_demand(self, eligible: list[Candidate], wish: Wish) -> tuple[float, list[Candidate]]:
        limits = [len(self.unjudged), wish.limit or len(self.unjudged)]
        if not wish.is_over_budget:
            limits.append(int(min(self._affordable, self.spending.calls_left_today(self.config))))
        probability = probability_for((each.draw for each in self.unjudged), min(limits))
        return probability, eligible if min(limits) else []

    def _unattended(self, eligible: list[Candidate]) -> tuple[float, list[Candidate]]:
        """Each turn is offered once, at the probability that the budget then allows."""
        offered = self.history.offered_unattended
        new = [each for each in self.unjudged if each.turn_id not in offered]
        probability = spread_probability(
            self._affordable, len(new), self.turns_per_day, self.spending.days_left
        )
        if self.config.judge.backend == "claude":
            cap = self.config.budget.claude_calls_per_day
            probability = min(probability, spread_probability(cap, len(new), self.turns_per_day, 1))
        return probability, [each for each in eligible if each.turn_id not in offered]

    def _queue(self, raised: set[str]) -> list[Candidate]:
        def is_sampled(each: Candidate) -> bool:
            if self.wish:
                return each.draw < self.probability
            before = self.history.probabilities.get(each.turn_id, 0)
            return each.draw < max(before, self.probability if each.turn_id in raised else 0)

        queue = [each for each in self.unjudged if is_sampled(each)]
        if not self.wish:  # Someone who asks now need not wait out a back-off.
            now = time.time()
            is_up = self.history.retry_at() <= now
            queue = [each for each in queue if is_up and self.history.retry_at(each.turn_id) <= now]
        return sorted(queue, key=lambda each: self.history.attempts(each.turn_id))

    def _request(self, excerpt: Excerpt) -> Request:
        judge = self.config.judge
        effort = None if judge.effort == "none" else judge.effort
        return Request(
            judge.model, self._system, prompt.user_message(excerpt), prompt.SCHEMA, _MAX_TOKENS, effort
        )

    def requests(self, candidates: list[Candidate]) -> Iterator[tuple[Candidate, Excerpt, Request]]:
        for start in range(0, len(candidates), _TURNS_LOADED):
            some = candidates[start : start + _TURNS_LOADED]
            excerpts = excerpts_of(self._connection, [each.turn_id for each in some])
            yield from (
                (each, excerpts[each.turn_id], self._request(excerpts[each.turn_id])) for each in some
            )
