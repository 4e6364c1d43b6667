"""An audit's own cost limit, which covers probes and model calls. The monthly budget is not touched."""

from typing import Any

from msgspec.structs import replace

from beast_ledger.models.rules.asking import Question
from beast_ledger.pipelines import journal
from beast_ledger.pipelines.audit.records import STREAM
from beast_ledger.pipelines.config import Config
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.llm.budget import price_of, worst_cost
from beast_ledger.pipelines.llm.calls import backend_for, checked_answer, payment
from beast_ledger.pipelines.llm.interface import ModelError, Request

TIMEOUT_SECONDS = 300
_PROBE_SHARE = 0.25  # Of the limit, so that one runaway leaves room for the rest.
_LEAST_USD = 0.001


class OutOfMoneyError(Exception):
    pass


class Purse:
    def __init__(self, limit_usd: float) -> None:
        self.limit_usd = limit_usd
        self.spent_usd = 0.0
        self._dearest_run_usd = 0.0
        self._most_over_usd = 0.0  # By which a run has passed its allowance.

    @property
    def left_usd(self) -> float:
        return max(0.0, self.limit_usd - self.spent_usd)

    @property
    def has_room_for_a_run(self) -> bool:
        """The client stops only after a request has passed its allowance, so a small one is no bound."""
        return self.left_usd >= max(self._dearest_run_usd, _LEAST_USD)

    @property
    def allowance_usd(self) -> float:
        return max(_LEAST_USD, min(self.left_usd - self._most_over_usd, self.limit_usd * _PROBE_SHARE))

    def pay_for_run(self, cost_usd: float) -> None:
        self._most_over_usd = max(self._most_over_usd, cost_usd - self.allowance_usd)
        self._dearest_run_usd = max(self._dearest_run_usd, cost_usd)
        self.spent_usd += cost_usd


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
