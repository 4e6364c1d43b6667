"""The Anthropic SDK as a back end. It honours `ANTHROPIC_BASE_URL` and the SDK's usual credentials."""

import json
from typing import Any, get_args

import anthropic
from anthropic.types import Message, Model

from beast_ledger.pipelines.llm.interface import ModelError, Request, Usage, api_body, http_fault

_STOP_FAULTS = {"refusal": "refusal", "max_tokens": "truncated", "model_context_window_exceeded": "truncated"}


def known_models() -> tuple[str, ...]:
    return get_args(get_args(Model)[0])


class ApiBackend:
    most_requests = 1

    def __init__(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._client: anthropic.Anthropic | None = None

    def ask(self, request: Request) -> tuple[Any, Usage]:
        message = self._send(request)
        if not isinstance(message, Message) or not message.usage or message.content is None:
            raise ModelError("malformed", "the response is not a message", None)
        counted = message.usage
        cached = (counted.cache_creation_input_tokens or 0) + (counted.cache_read_input_tokens or 0)
        usage = Usage(counted.input_tokens + cached, counted.output_tokens)
        if message.stop_reason in _STOP_FAULTS:
            raise ModelError(_STOP_FAULTS[message.stop_reason], usage=usage)
        try:
            return json.loads("".join(block.text for block in message.content if block.type == "text")), usage
        except (ValueError, RecursionError):
            raise ModelError("malformed", "it is not JSON", usage) from None

    def _send(self, request: Request) -> object:
        try:
            # Our own back-off does the retrying, so that each request is reserved and journalled.
            self._client = self._client or anthropic.Anthropic(max_retries=0, timeout=self._timeout_seconds)
            return self._client.messages.create(**api_body(request))
        except anthropic.APITimeoutError:
            raise ModelError("timeout", usage=None) from None
        except anthropic.APIConnectionError as error:
            was_never_sent = type(error.__cause__).__name__ == "ConnectError"
            raise ModelError("connection", usage=Usage() if was_never_sent else None) from None
        except anthropic.APIStatusError as error:
            raise ModelError(
                http_fault(error.status_code, error.message), f"HTTP {error.status_code}"
            ) from None
        except (anthropic.APIResponseValidationError, ValueError):
            raise ModelError("malformed", "the response is not a message", None) from None
        except anthropic.CredentialsError:
            raise ModelError("no_key") from None
        except TypeError as error:
            if "authentication" not in str(error):
                raise
            raise ModelError("no_key") from None
