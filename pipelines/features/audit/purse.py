"""An audit's own cost limit, which covers probes and model calls. The monthly budget is not touched."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from beast_ledger.models.rules.asking import Question
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.config import Config, Price
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.audit.records import STREAM
from beast_ledger.pipelines.features.rules.targets import Target
from beast_ledger.pipelines.llm.budget import cost, price_of, worst_cost
from beast_ledger.pipelines.llm.calls import backend_for, checked_answer, payment
from beast_ledger.pipelines.llm.interface import ModelError, Request, Usage

TIMEOUT_SECONDS = 300
_PROBE_SHARE = 0.25  # Of the limit, so that one runaway leaves room for the rest.
_MOST_CONTEXT_TOKENS, _MOST_OUTPUT_TOKENS = 80_000, 16_000
_LEAST_CONTEXT_TOKENS = 16_000  # The client's own prompt, and room for a few calls.
_DEAREST_CACHE_WRITE = 2  # Times the price of input.


class OutOfMoneyError(Exception):
    pass


class Allowance(NamedTuple):
    """The client stops only after a request has passed `usd`, so the size of that request is bounded too."""

    usd: float
    context_tokens: int
    output_tokens: int
    most_usd: float


class Purse:
    def __init__(self, limit_usd: float, price: Price, opening_tokens: int) -> None:
        """The client sends the opening, which holds the target, whatever its size."""
        self.limit_usd = limit_usd
        self.spent_usd = 0.0
        self._request_usd = cost(
            price, Usage(_MOST_CONTEXT_TOKENS * _DEAREST_CACHE_WRITE, _MOST_OUTPUT_TOKENS)
        )
        self._least_share = (_LEAST_CONTEXT_TOKENS + opening_tokens) / _MOST_CONTEXT_TOKENS
        self._dearest_run_usd = 0.0

    @property
    def left_usd(self) -> float:
        return max(0.0, self.limit_usd - self.spent_usd)

    def allowance(self) -> Allowance | None:
        """For the next run, if there is room. Up to half of what is left is kept for its last request."""
        share = min(max(1, self._least_share), self.left_usd / 2 / self._request_usd)
        if share < self._least_share or self.left_usd < self._dearest_run_usd:
            return None
        last_usd = share * self._request_usd
        usd = min(self.left_usd - last_usd, self.limit_usd * _PROBE_SHARE)
        return Allowance(
            usd, int(share * _MOST_CONTEXT_TOKENS), int(share * _MOST_OUTPUT_TOKENS), usd + last_usd
        )

    def pay_for_run(self, cost_usd: float) -> None:
        self._dearest_run_usd = max(self._dearest_run_usd, cost_usd)
        self.spent_usd += cost_usd


def purse_for(config: Config, target: Target, model: str | None, limit_usd: float) -> Purse:
    """`model` may be an alias. One that we cannot tell is taken to be the dearest that has a price."""
    prices, model = config.budget.all_prices, None if "model" in target.front_matter else model
    named = [price for name, price in prices.items() if model and (model in name or name in model)]
    size = len(target.text.encode()) + sum(path.stat().st_size for path in target.imports)
    return Purse(limit_usd, max(named or prices.values(), key=lambda price: price.output), size // 3)


def reachable(config: Config) -> Config:
    """Where the judge is not set up, its model is reached as probes are, through the client."""
    return config if config.judge.enabled else replace(config, judge=replace(config.judge, backend="claude"))


def request_for(config: Config, question: Question) -> Request:
    effort = config.judge.effort
    return Request(config.judge.model, *question, None if effort == "none" else effort)


class Adviser:
    """The judge's model. Each call is journalled, though not where the monthly budget is counted."""

    def __init__(self, home: Home, config: Config, purse: Purse) -> None:
        self._home, self._config, self._purse = home, reachable(config), purse
        self.model = config.judge.model
        self._price = price_of(config, self.model)
        self._backend = backend_for(self._config, TIMEOUT_SECONDS)

    def worst_usd(self, question: Question) -> float:
        return worst_cost(self._price, request_for(self._config, question), self._backend.most_requests)

    def ask(self, question: Question) -> Any:
        """Raises ModelError or OutOfMoneyError."""
        worst = self.worst_usd(question)
        if worst > self._purse.left_usd:
            raise OutOfMoneyError("The cost limit has no room for the call. Raise --max-cost.")
        backend = self._config.judge.backend
        reserved = journal.new_row("reserved", usd=worst, purpose="audit", backend=backend, model=self.model)
        self._home.create()
        journal.append(self._home, STREAM, reserved)
        try:
            answer, usage = checked_answer(self._backend, request_for(self._config, question))
        except ModelError as error:
            self._settle(reserved.id, payment(self._price, error.usage, worst) | {"fault": error.fault})
            raise
        self._settle(reserved.id, payment(self._price, usage, worst))
        return answer

    def _settle(self, call_id: str, paid: dict[str, Any]) -> None:
        self._purse.spent_usd += paid["usd"]
        journal.append(self._home, STREAM, journal.new_row("settled", call=call_id, **paid))
