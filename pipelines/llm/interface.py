"""What every back end takes, gives and raises."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

# Faults of the service, which every turn would meet. Any other is of one request.
SERVICE_FAULTS = {
    "no_key": "There is no API key. Set ANTHROPIC_API_KEY, or run `beast judge enable --backend claude`.",
    "no_client": "Claude Code was not found, or would not run. Put `claude` on PATH, or set CLAUDE_BIN.",
    "auth": "The key or login was refused. Check ANTHROPIC_API_KEY, or log in to Claude Code again.",
    "quota": "The credit or quota is used up. Add credit, or wait for it to renew.",
    "rate_limit": "The API is limiting requests (429). It will be tried again later.",
    "overloaded": "The API is overloaded or failing (5xx). It will be tried again later.",
    "unknown_model": "The API does not know that model. Check `judge.model` in config.yaml.",
    "connection": "The API could not be reached. Check the network and ANTHROPIC_BASE_URL.",
    "timeout": "The model did not answer in time. It will be tried again later.",
}
REQUEST_FAULTS = {
    "refusal": "The model refused to answer.",
    "truncated": "The model's answer was cut off.",
    "malformed": "The model's answer did not fit the schema.",
    "unfounded": "The model's answer was rejected.",
    "bad_request": "The API rejected the request. Check `judge.model` and `judge.effort` in config.yaml.",
}
_OUR_LIMITS = {
    "no_budget": "The monthly budget has no room for the call. Raise `budget.monthly_usd`, or wait.",
    "no_calls_left": "Today's calls are used up. Raise `budget.claude_calls_per_day`, or wait.",
    "no_price": "The model's price is not known. Add it to `budget.prices` in config.yaml.",
}
BUSY_RETRIES = 3  # After a 429 or 5xx, which costs nothing.
_QUOTA_WORDS = ("credit balance", "usage limit", "spend limit", "quota", "hit your limit", "billing")


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    message: str
    schema: dict[str, object]
    max_tokens: int
    effort: str | None

    @property
    def size(self) -> int:
        """In bytes, which no tokeniser exceeds."""
        return len(f"{self.system}{self.message}{json.dumps(self.schema)}".encode())


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # Cached ones included.
    output_tokens: int = 0
    cache_premium_tokens: float = 0  # What the cache added to their price, as so many more. Reads lower it.

    @classmethod
    def of(cls, counted: Mapping[str, Any]) -> "Usage":
        """From the API's `usage` object."""
        written, read = (counted.get(f"cache_{way}_input_tokens") or 0 for way in ("creation", "read"))
        for_an_hour = (counted.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
        premium = 0.25 * (written - for_an_hour) + for_an_hour - 0.9 * read
        return cls(counted["input_tokens"] + written + read, counted["output_tokens"], premium)


class ModelError(Exception):
    """`usage` is None where the request may have been charged, but we were not told how much."""

    def __init__(
        self, fault: str, detail: str = "", usage: Usage | None = Usage(), wait_seconds: float = 0
    ) -> None:
        message = (SERVICE_FAULTS | REQUEST_FAULTS | _OUR_LIMITS)[fault]
        super().__init__(message + (f" ({detail[:200]})" if detail else ""))
        self.fault = fault
        self.usage = usage
        self.wait_seconds = wait_seconds  # As the service asked, in Retry-After.

    @property
    def record(self) -> dict[str, Any]:
        """What the journal keeps of it."""
        return {"fault": self.fault, "message": str(self), "wait_seconds": self.wait_seconds}


class Backend(Protocol):
    most_requests: int  # That one call can turn into.

    def ask(self, request: Request) -> tuple[Any, Usage]:
        """Return the answer as parsed JSON, or raise ModelError."""
        ...


def http_fault(status: int, message: str) -> str:
    if status == 402 or any(word in message.lower() for word in _QUOTA_WORDS):
        return "quota"
    named = {401: "auth", 403: "auth", 404: "unknown_model", 408: "timeout", 429: "rate_limit"}
    return named.get(status, "overloaded" if status >= 500 else "bad_request")


def api_body(request: Request) -> dict[str, Any]:
    effort = {"effort": request.effort} if request.effort else {}
    return {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.message}],
        "output_config": {**effort, "format": {"type": "json_schema", "schema": request.schema}},
    }
