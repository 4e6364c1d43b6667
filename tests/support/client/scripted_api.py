"""A scripted model on loopback, for real clients. It speaks the Messages API, and those in `dialects`.

It plays back assistant turns in order and records every request (never the
credential headers). Standard library only.

A script is a list of turns. A turn is a string (one text block), a list of
blocks (see text, tool), or a dict with any of these keys:

    content      a string or a list of blocks
    when         serve only if this text is in the request's first user message;
                 gives a subagent or a side call its own queue of turns
    repeat       true: never used up
    status       answer with this HTTP error (also: message, headers)
    delay        seconds to wait before answering
    block_delay  seconds to wait between blocks, as a real model would
    usage        overrides for the token counts
    stop_reason  overrides tool_use / end_turn

Once the script is used up, the answer is EXHAUSTED.
"""

from __future__ import annotations

import json
import threading
import time
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.client.dialects import dialect_of

EXHAUSTED = "[script exhausted]"
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
USAGE = {
    "input_tokens": 100,
    "cache_creation_input_tokens": 0,
    "cache_read_input_tokens": 0,
    "output_tokens": 20,
}


def text(value: str) -> dict:
    return {"type": "text", "text": value}


def tool(name: str, /, **arguments) -> dict:
    return {"type": "tool_use", "name": name, "input": arguments}


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _is_for_the_model(path: str) -> bool:
    return path == "/v1/messages" or dialect_of(path) is not None


def _first_user_text(body: dict) -> str:
    for message in body.get("messages", []):
        if message.get("role") == "user":
            content = message["content"]
            if isinstance(content, str):
                return content
            return "\n".join(block.get("text", "") for block in content)
    return ""


def _message(turn: dict, model: str) -> dict:
    content = turn.get("content", [])
    blocks = [text(content)] if isinstance(content, str) else content
    blocks = [{"id": _new_id("toolu"), **b} if b["type"] == "tool_use" else b for b in blocks]
    calls_tools = any(b["type"] == "tool_use" for b in blocks)
    return {
        "id": _new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": blocks,
        "stop_reason": turn.get("stop_reason", "tool_use" if calls_tools else "end_turn"),
        "stop_sequence": None,
        "usage": {**USAGE, **turn.get("usage", {})},
    }


def _block_events(index: int, block: dict):
    if block["type"] == "tool_use":
        empty = {**block, "input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    else:
        empty = text("")
        deltas = [{"type": "text_delta", "text": block["text"]}]
    yield {"type": "content_block_start", "index": index, "content_block": empty}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args) -> None:
        pass

    def _head(self, status: int, content_type: str, headers: dict | None = None) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("request-id", _new_id("req"))
        for key, value in (headers or {}).items():
            self.send_header(key, str(value))
        self.end_headers()

    def _json(self, status: int, value: dict, headers: dict | None = None) -> None:
        self._head(status, "application/json", headers)
        if self.command != "HEAD":
            self.wfile.write(json.dumps(value).encode())

    def _error(self, status: int, message: str, headers: dict | None = None) -> None:
        error = {"type": ERROR_TYPES.get(status, "api_error"), "message": message}
        self._json(status, {"type": "error", "error": error}, headers)

    def _event(self, event: dict) -> None:
        self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def _stream(self, message: dict, block_delay: float) -> None:
        self._head(200, "text/event-stream")
        usage = message["usage"]
        opening = {**message, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
        self._event({"type": "message_start", "message": opening})
        for index, block in enumerate(message["content"]):
            if index:
                time.sleep(block_delay)
            for event in _block_events(index, block):
                self._event(event)
        self._event(
            {
                "type": "message_delta",
                "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
                "usage": {"output_tokens": usage["output_tokens"]},
            }
        )
        self._event({"type": "message_stop"})

    def _stream_data(self, events) -> None:
        self._head(200, "text/event-stream")
        for event in events:
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def _serve(self) -> None:
        api = self.server.api
        raw = self.rfile.read(int(self.headers.get("content-length") or 0))
        try:
            body = json.loads(raw) if raw else {}
        except ValueError:
            return self._error(400, "body is not JSON")
        path = self.path.split("?")[0]
        api.record({"time": time.time(), "method": self.command, "path": self.path, "body": body})
        if path == "/v1/messages/count_tokens":
            return self._json(200, {"input_tokens": len(raw) // 4})
        if not _is_for_the_model(path) or self.command != "POST":
            return self._error(404, "not scripted")
        turn = api.next_turn(body)
        time.sleep(turn.get("delay", 0))
        if "status" in turn:
            return self._error(turn["status"], turn.get("message", "scripted error"), turn.get("headers"))
        message = _message(turn, body.get("model", "scripted"))
        if dialect := dialect_of(path):
            return self._stream_data(dialect(message))
        if body.get("stream"):
            return self._stream(message, turn.get("block_delay", 0))
        return self._json(200, message)

    def do_POST(self) -> None:
        with suppress(BrokenPipeError, ConnectionResetError):  # The client was interrupted.
            self._serve()

    do_GET = do_HEAD = do_POST


class ScriptedAPI:
    def __init__(self, script: list):
        self.turns = [dict(t) if isinstance(t, dict) else {"content": t} for t in script]
        self.log: list[dict] = []
        self._markers = list(dict.fromkeys(t["when"] for t in self.turns if "when" in t))
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def requests(self) -> list[dict]:
        """The bodies of the model requests, in order of arrival."""
        return [e["body"] for e in self.log if _is_for_the_model(e["path"].split("?")[0])]

    def record(self, entry: dict) -> None:
        with self._lock:
            self.log.append(entry)

    def next_turn(self, body: dict) -> dict:
        # Codex opens every request with the same context, so there the last message tells.
        opening = json.dumps(body["input"][-1]) if "input" in body else _first_user_text(body)
        marker = next((m for m in self._markers if m in opening), None)
        with self._lock:
            for index, turn in enumerate(self.turns):
                if turn.get("when") == marker:
                    return turn if turn.get("repeat") else self.turns.pop(index)
        return {"content": EXHAUSTED}

    def __enter__(self) -> ScriptedAPI:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exc) -> None:
        self._server.shutdown()
        self._server.server_close()
