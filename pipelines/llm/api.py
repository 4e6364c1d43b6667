"""The Anthropic SDK as a back end. It honours `ANTHROPIC_BASE_URL` and the SDK's usual credentials."""

import json
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any, get_args

import anthropic
from anthropic.types import Message, Model

from beast_ledger.pipelines.llm.interface import (
    BUSY_RETRIES,
    ModelError,
    Request,
    Usage,
    api_body,
    http_fault,
)

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 60  # Seconds. A longer one is left to a later run.
_STOP_FAULTS = {"refusal": "refusal", "max_tokens": "truncated", "model_context_window_exceeded": "truncated"}


def known_models() -> tuple[str, ...]:
    return get_args(get_args(Model)[0])


def _seconds_until(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(moment) - time.time()) if moment else 0.0


class ApiBackend:
    most_requests = 1

    def __init__(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._client: anthropic.Anthropic | None = None

    def ask(self, request: Request) -> tuple[Any, Usage]:
        message = self._send_patiently(request)
        if not isinstance(message, Message) or not message.usage or message.content is None:
            raise ModelError("malformed", "the response is not a message", None)
        usage = Usage.of(message.usage.model_dump(warnings=False))
        if message.stop_reason in _STOP_FAULTS:
            raise ModelError(_STOP_FAULTS[message.stop_reason], usage=usage)
        try:
            return json.loads("".join(block.text for block in message.content if block.type == "text")), usage
        except (ValueError, RecursionError):
            raise ModelError("malformed", "it is not JSON", usage) from None

    def _send_patiently(self, request: Request) -> object:
        """The SDK would also repeat a request that timed out, and may have been charged."""
        for attempt in range(BUSY_RETRIES):
            try:
                return self._send(request)
            except ModelError as error:
                if error.fault not in ("rate_limit", "overloaded") or error.wait_seconds > _LONGEST_WAIT:
                    raise
                time.sleep(error.wait_seconds or _FIRST_WAIT * 2**attempt)
        return self._send(request)

    def _send(self, request: Request) -> object:
        try:
            self._client = self._client or anthropic.Anthropic(max_retries=0, timeout=self._timeout_seconds)
            return self._client.messages.create(**api_body(request))
        except anthropic.APITimeoutError:
            raise ModelError("timeout", usage=None) from None
        except anthropic.APIConnectionError as error:
            was_never_sent = type(error.__cause__).__name__ == "ConnectError"
            raise ModelError("connection", usage=Usage() if was_never_sent else None) from None
        except anthropic.APIStatusError as error:
            fault = http_fault(error.status_code, error.message)
            wait = _seconds_until(error.response.headers.get("retry-after", ""))
            raise ModelError(fault, f"HTTP {error.status_code}", wait_seconds=wait) from None
        except (anthropic.APIResponseValidationError, ValueError):
            raise ModelError("malformed", "the response is not a message", None) from None
        except anthropic.CredentialsError:
            raise ModelError("no_key") from None
        except TypeError as error:
            if "authentication" not in str(error):
                raise
            raise ModelError("no_key") from None
