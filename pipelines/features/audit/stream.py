"""Reads the client's `stream-json` output, the one source of a probe's calls."""

import json
from collections.abc import Iterable
from typing import Any

from beast_ledger.models.rules.scenario import ProbeLog
from beast_ledger.models.text.clipping import keep_input, keep_note, keep_prose, keep_result
from beast_ledger.models.transcript.tools import error_outcome, kind_of
from beast_ledger.models.transcript.turn import Call

_LIMITS = {
    "error_max_turns": "the agent used all its turns (--max-turns)",
    "error_max_budget_usd": "the probe reached its share of the cost limit",
    "blocking_limit": "the conversation outgrew what a probe may send",
}


def _clean(line: bytes) -> Any:
    """A lone surrogate could be neither redacted nor saved."""
    return json.loads(json.dumps(json.loads(line), ensure_ascii=False).encode("utf-8", "replace"))


def read_stream(lines: Iterable[bytes], root: str) -> tuple[ProbeLog, dict[str, Any]]:
    """Returns the log, and the client's closing event, which is empty if there was none."""
    log, result, is_damaged = ProbeLog(root), {}, False
    calls: dict[str, Call] = {}
    for line in lines:
        if not line.startswith(b"{"):
            continue
        try:
            event = _clean(line)
            if event["type"] == "result":
                result = event
            elif event["type"] in ("assistant", "user"):
                _read_message(event, log, calls)
            elif event.get("subtype") == "permission_denied" and event.get("tool_use_id") in calls:
                calls[event["tool_use_id"]].outcome = "refused"
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            is_damaged = True
    log.calls = list(calls.values())
    cost = result.get("total_cost_usd")
    log.cost_usd = cost if isinstance(cost, int | float) else None
    log.problem = _problem(result, log) or ("a line of the client's log was damaged" if is_damaged else None)
    return log, result


def _read_message(event: dict[str, Any], log: ProbeLog, calls: dict[str, Call]) -> None:
    message = event["message"]
    if message.get("model") == "<synthetic>" or isinstance(message["content"], str):
        return
    log.model = message.get("model") or log.model
    for block in message["content"]:
        if block["type"] == "text" and event["type"] == "assistant" and block["text"].strip():
            log.prose.append(keep_prose(block["text"]))
        elif block["type"] == "tool_use":
            calls[block["id"]] = _call(block, len(calls), log.root)
        elif block["type"] == "tool_result" and (call := calls.get(block["tool_use_id"])):
            content = block.get("content") or ""
            text = (
                content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
            )
            call.result, call.result_digest, call.result_chars = keep_result(text, call.kind)
            if call.outcome != "refused":
                call.outcome = error_outcome(text) if block.get("is_error") else "ok"


def _call(block: dict[str, Any], position: int, root: str) -> Call:
    tool, (arguments, digest) = keep_note(block["name"]), keep_input(block["input"])
    no_result = ("unknown", "", "", 0, None)
    return Call(block["id"], position, "", None, tool, kind_of(tool), arguments, digest, *no_result, root)


def _problem(result: dict[str, Any], log: ProbeLog) -> str | None:
    if not result:
        return "the client ended with no result"
    if result.get("is_error"):
        said = (
            result.get("result") or "; ".join(map(str, result.get("errors") or [])) or result.get("subtype")
        )
        limit = _LIMITS.get(str(result.get("subtype"))) or _LIMITS.get(str(result.get("terminal_reason")))
        return limit or f"the client failed: {keep_note(str(said))[:200]}"
    return None if log.calls or log.prose else "the agent neither did nor said anything"
