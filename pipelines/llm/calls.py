"""One paid call: reserved in the journal, made, checked against its schema, and settled."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from beast_ledger import LedgerError
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.config import Config, Price
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.llm.budget import STREAM, Spending, cost, price_of, worst_cost
from beast_ledger.pipelines.llm.interface import Backend, ModelError, Request, Usage


def backend_for(config: Config, timeout_seconds: float) -> Backend:
    if config.judge.backend == "claude":
        from beast_ledger.pipelines.llm.claude_cli import ClaudeBackend

        return ClaudeBackend(config, timeout_seconds)
    from beast_ledger.pipelines.llm.api import ApiBackend

    return ApiBackend(timeout_seconds)


def checked_answer(backend: Backend, request: Request) -> tuple[Any, Usage]:
    answer, usage = backend.ask(request)
    import jsonschema  # Takes 3 seconds where Jupyter has installed its extras.

    if not jsonschema.Draft202012Validator(request.schema).is_valid(answer):
        raise ModelError("malformed", usage=usage)
    return answer, usage


def payment(price: Price, usage: Usage | None, reserved_usd: float) -> dict[str, Any]:
    """Where we were not told what was used, the reservation stands."""
    return {"usd": cost(price, usage), **asdict(usage)} if usage else {"usd": reserved_usd}


def ask_within_budget(context: Context, purpose: str, request: Request, timeout_seconds: float) -> Any:
    """Ask the judge's back end, out of the monthly budget. Raises ModelError, whatever stops it."""
    config, backend = context.config, backend_for(context.config, timeout_seconds)
    # The judge's lock, as two spenders could each see room for a call that only one can have.
    with locked(context.home.spending_lock):
        try:
            price = price_of(config, request.model)
        except LedgerError:
            raise ModelError("no_price", request.model) from None
        worst = worst_cost(price, request, backend.most_requests)
        _check_room(context, config, worst)
        reserved = journal.new_row(
            "reserved", usd=worst, purpose=purpose, backend=config.judge.backend, model=request.model
        )
        journal.append(context.home, STREAM, reserved)
        try:
            answer, usage = checked_answer(backend, request)
        except ModelError as error:
            paid = payment(price, error.usage, worst) | {"fault": error.fault}
            journal.append(context.home, STREAM, journal.new_row("settled", call=reserved.id, **paid))
            raise
        paid = payment(price, usage, worst)
        journal.append(context.home, STREAM, journal.new_row("settled", call=reserved.id, **paid))
        return answer


def _check_room(context: Context, config: Config, worst: float) -> None:
    now = datetime.now(config.zone)
    spending = Spending.of(journal.read(context.home, STREAM), now)
    left = max(0.0, config.budget.monthly_usd - spending.usd)
    if worst > left:
        raise ModelError("no_budget", f"{left:.2f} dollars are left, and it could cost {worst:.2f}")
    if spending.calls_left_today(config) < 1:
        raise ModelError("no_calls_left")
