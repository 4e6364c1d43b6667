"""The monthly budget. The worst case is journalled before each call, so a crash can only overstate it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.config import Config, Price
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.llm.interface import Request, Usage

STREAM = "models"
_OVERHEAD_TOKENS = 1_500  # What the API or the client adds to our text.
# For estimates only, as nothing here can count tokens. Both err on the dear side.
_BYTES_PER_TOKEN = 3
_USUAL_OUTPUT_TOKENS = 400


def price_of(config: Config, model: str) -> Price:
    if price := config.budget.all_prices.get(model):
        return price
    raise LedgerError(
        f"There is no price for {model}, so its cost cannot be bounded. In config.yaml, under `budget:`, add "
        f"`prices: {{{model}: {{input: …, output: …}}}}` in dollars per million tokens."
    )


def cost(price: Price, usage: Usage) -> float:
    inputs = usage.input_tokens + usage.cache_premium_tokens
    return (inputs * price.input + usage.output_tokens * price.output) / 1e6


def likely_cost(price: Price, request_bytes: float, output_tokens: int = _USUAL_OUTPUT_TOKENS) -> float:
    return cost(price, Usage(round(request_bytes / _BYTES_PER_TOKEN), output_tokens))


def worst_cost(price: Price, request: Request, most_requests: int) -> float:
    """Each further request repeats the answers before it."""
    inputs = sum(
        request.size + _OVERHEAD_TOKENS + number * request.max_tokens for number in range(most_requests)
    )
    return cost(price, Usage(inputs, most_requests * request.max_tokens))


@dataclass
class Spending:
    """This local month's, from the journal. A reservation that was never settled counts in full."""

    usd: float
    claude_calls_today: int
    days_left: float
    held_usd: float = 0  # These two are for uncertain turns, which the judge's sample must not starve.
    held_calls: float = 0

    @classmethod
    def of(cls, rows: list[JournalRow], now: datetime) -> "Spending":
        today = now.replace(hour=0, minute=0, second=0, microsecond=0)
        month = today.replace(day=1)
        calls = {row.id: row for row in rows if row.type == "reserved" and row.at >= month.timestamp()}
        costs = {call_id: row.body["usd"] for call_id, row in calls.items()}
        costs |= {row.body["call"]: row.body["usd"] for row in rows if row.body.get("call") in calls}
        by_claude = [
            row for row in calls.values() if row.body["backend"] == "claude" and row.at >= today.timestamp()
        ]
        next_month = (month + timedelta(32)).replace(day=1)
        return cls(sum(costs.values()), len(by_claude), (next_month - now) / timedelta(1))

    def left_for_judge(self, config: Config) -> float:
        """The rest is kept for the daily and monthly jobs."""
        return max(0.0, config.budget.monthly_usd * (1 - config.budget.share_kept) - self.usd - self.held_usd)

    def calls_left_today(self, config: Config) -> float:
        if config.judge.backend != "claude":
            return float("inf")
        return max(0, config.budget.claude_calls_per_day - self.claude_calls_today - self.held_calls)
