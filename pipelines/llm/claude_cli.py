"""`claude -p` as a back end, for subscribers. It fires no hook and leaves no transcript."""

import json
import os
import shutil
import subprocess
import tempfile
from typing import Any

from beast_ledger.pipelines.core.config import Config, Price
from beast_ledger.pipelines.llm.budget import price_of, worst_cost
from beast_ledger.pipelines.llm.interface import BUSY_RETRIES, ModelError, Request, Usage, http_fault

_OF_THE_CALLING_SESSION = (
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_PROJECT_DIR",
)
_UNCHECKED = 8  # Requests that two turns can take, if every answer is cut off.
_IN_NPM = "@anthropic-ai/claude-code/bin/claude.exe"
_WORDED_FAULTS = {
    "output token maximum": "truncated",
    "/login": "auth",
    "timed out": "timeout",
    "limit": "quota",
    "credit": "quota",
    "connect": "connection",
}


def _allowance_usd(price: Price, request: Request) -> float:
    """The client stops once it has passed this, so it is the reservation less the dearest request."""
    reserved, all_but_one, every = (
        worst_cost(price, request, count)
        for count in (ClaudeBackend.most_requests, _UNCHECKED - 1, _UNCHECKED)
    )
    return max(1e-6, reserved - (every - all_but_one))


def arguments(request: Request, price: Price) -> list[str]:
    """The message goes on standard input. In its second turn the client mends a slip in the schema."""
    return [
        *("-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--max-turns", "2"),
        *("--max-budget-usd", f"{_allowance_usd(price, request):.6f}"),
        *("--output-format", "json", "--model", request.model),
        *("--system-prompt", request.system, "--json-schema", json.dumps(request.schema)),
    ]


def client_program() -> str:
    own_folder = os.path.expanduser("~/.local/bin")
    named = os.environ.get("CLAUDE_BIN")
    program = shutil.which(named or "claude") or (None if named else shutil.which("claude", path=own_folder))
    if program is None:
        raise ModelError("no_client")
    if program.lower().endswith((".cmd", ".bat")):
        # npm's shim runs through cmd.exe, which cuts an argument at a line break and obeys its `&`.
        folder = os.path.dirname(program)
        behind = (os.path.join(folder, modules, _IN_NPM) for modules in ("node_modules", os.pardir))
        if not (program := next(filter(os.path.isfile, behind), None)):
            raise ModelError("no_client", "it is a batch file: name claude.exe itself")
    return os.path.abspath(program)


def client_environment() -> dict[str, str]:
    """For a client that we start: it is no part of the session that started us, and our hooks stand down."""
    environment = {name: value for name, value in os.environ.items() if name not in _OF_THE_CALLING_SESSION}
    return environment | {"BEAST_DISABLED": "1"}


class ClaudeBackend:
    most_requests = 4  # The client goes on by itself after a truncated answer, or a slip in the schema.

    def __init__(self, config: Config, timeout_seconds: float) -> None:
        self._config, self._timeout_seconds = config, timeout_seconds

    def ask(self, request: Request) -> tuple[Any, Usage]:
        done = self._run(request)
        try:
            result = json.loads(done.stdout)
            result = result[-1] if isinstance(result, list) else result  # With the `verbose` setting.
            usage = Usage.of(result["usage"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError("no_client", done.stderr.strip() or f"exit code {done.returncode}") from None
        if "structured_output" in result and not result.get("is_error"):
            return result["structured_output"], usage
        raise ModelError(fault_in(result), usage=usage)

    def _run(self, request: Request) -> subprocess.CompletedProcess[str]:
        environment = client_environment() | {
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or it sends any file that a quote names after an @.
            "CLAUDE_CODE_EFFORT_LEVEL": request.effort or "unset",
            "CLAUDE_CODE_MAX_RETRIES": str(BUSY_RETRIES),  # It reads Retry-After itself.
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(request.max_tokens),
            "DISABLE_PROMPT_CACHING": "1",  # A write costs extra, and no other request would read it.
        }
        try:
            with tempfile.TemporaryDirectory(
                prefix="beast-judge-", ignore_cleanup_errors=True
            ) as empty_folder:
                return subprocess.run(
                    [client_program(), *arguments(request, price_of(self._config, request.model))],
                    input=request.message,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    cwd=empty_folder,
                    env=environment,
                    timeout=self._timeout_seconds,
                )
        except subprocess.TimeoutExpired:
            raise ModelError("timeout", usage=None) from None
        except OSError as error:
            raise ModelError("no_client", error.strerror or "") from None


def fault_in(result: dict[str, Any]) -> str:
    text = str(result.get("result") or "")
    if isinstance(status := result.get("api_error_status"), int):
        return http_fault(status, text)
    if result.get("stop_reason") == "refusal":
        return "refusal"
    if result.get("stop_reason") == "max_tokens":
        return "truncated"
    if result.get("is_error") and text:
        return next((fault for words, fault in _WORDED_FAULTS.items() if words in text.lower()), "connection")
    return "malformed"
