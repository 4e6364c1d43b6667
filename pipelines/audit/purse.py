"""An audit's own cost limit, which covers probes and model calls. The monthly budget is not touched."""

from typing import Any

from beast_ledger.models.rules.asking import Question
from beast_ledger.pipelines.config import Config
from beast_ledger.pipelines.llm.budget import price_of, worst_cost
from beast_ledger.pipelines.llm.calls import backend_for, checked_answer, payment
from beast_ledger.pipelines.llm.interface import ModelError, Request

_TIMEOUT_SECONDS = 300


class OutOfMoneyError(Exception):
    pass


class Purse:
    def __init__(self, limit_usd: float) -> None:
        self.limit_usd = limit_usd
        self.spent_usd = 0.0

    @property
    def left_usd(self) -> float:
        return max(0.0, self.limit_usd - self.spent_usd)


class Adviser:
    """The judge's model. Where the judge is not set up, it is reached as probes are, through the client."""

    def __init__(self, config: Config, purse: Purse) -> None:
        self._judge, self._purse = config.judge, purse
        self.model = config.judge.model
        self._price = price_of(config, self.model)
        self._backend = backend_for(
            config.judge.backend if config.judge.enabled else "claude", _TIMEOUT_SECONDS
        )

    def _request(self, question: Question) -> Request:
        return Request(self.model, *question, None if self._judge.effort == "none" else self._judge.effort)

    def worst_usd(self, question: Question) -> float:
        return worst_cost(self._price, self._request(question), self._backend.most_requests)

    def ask(self, question: Question) -> Any:
        """Raises ModelError or OutOfMoneyError."""
        worst = self.worst_usd(question)
        if worst > self._purse.left_usd:
            raise OutOfMoneyError("The cost limit has no room for the call. Raise --max-cost.")
        try:
            answer, usage = checked_answer(self._backend, self._request(question))
        except ModelError as error:
            self._purse.spent_usd += payment(self._price, error.usage, worst)["usd"]
            raise
        self._purse.spent_usd += payment(self._price, usage, worst)["usd"]
        return answer
