"""A scripted message as the other makers' APIs stream it. Each function yields the events' data."""

import json


def _calls(message):
    return [block for block in message["content"] if block["type"] == "tool_use"]


def _counts(message):
    """These APIs count cached tokens among the input."""
    usage = message["usage"]
    cached = usage["cache_read_input_tokens"]
    return usage["input_tokens"] + cached, cached, usage["output_tokens"]


def _response_item(block):
    if block["type"] == "text":
        content = [{"type": "output_text", "text": block["text"]}]
        return {"type": "message", "role": "assistant", "content": content}
    call = {"call_id": block["id"], "name": block["name"]}
    if set(block["input"]) == {"input"}:  # A tool that takes free text.
        return {"type": "custom_tool_call", **call, **block["input"]}
    return {"type": "function_call", **call, "arguments": json.dumps(block["input"])}


def responses(message):
    given, cached, made = _counts(message)
    usage = {
        "input_tokens": given,
        "input_tokens_details": {"cached_tokens": cached},
        "output_tokens": made,
        "total_tokens": given + made,
    }
    yield {"type": "response.created", "response": {"id": message["id"]}}
    for block in message["content"]:
        yield {"type": "response.output_item.done", "item": _response_item(block)}
    yield {"type": "response.completed", "response": {"id": message["id"], "usage": usage}}


def generated_content(message):
    given, cached, made = _counts(message)
    parts = [
        {"text": block["text"]}
        if block["type"] == "text"
        else {"functionCall": {"name": block["name"], "args": block["input"]}}
        for block in message["content"]
    ]
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": given,
            "cachedContentTokenCount": cached,
            "candidatesTokenCount": made,
            "totalTokenCount": given + made,
        },
    }


def chat_completion(message):
    given, cached, made = _counts(message)
    chunk = {"id": message["id"], "object": "chat.completion.chunk", "created": 1, "model": message["model"]}
    delta = {"role": "assistant", "content": "".join(block.get("text", "") for block in message["content"])}
    if calls := _calls(message):
        delta["tool_calls"] = [
            {
                "index": index,
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": json.dumps(call["input"])},
            }
            for index, call in enumerate(calls)
        ]
    yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield chunk | {
        "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {
            "prompt_tokens": given,
            "prompt_tokens_details": {"cached_tokens": cached},
            "completion_tokens": made,
            "total_tokens": given + made,
        },
    }


BY_PATH_END = {
    "/responses": responses,
    ":streamGenerateContent": generated_content,
    "/chat/completions": chat_completion,
}


def dialect_of(path):
    return next((each for end, each in BY_PATH_END.items() if path.endswith(end)), None)
