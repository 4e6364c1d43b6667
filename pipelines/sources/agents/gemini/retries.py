"""Finds the prompts that a hook sent to make the agent go on. The client files them as the user's."""

from itertools import pairwise
from pathlib import Path

from beast_ledger.models.reading.dialects.gemini import without_hook_context
from beast_ledger.pipelines.sources.agents.gemini.project import chats_folder
from beast_ledger.pipelines.sources.agents.gemini.records import Parts, Record, parts_in, text_of
from beast_ledger.pipelines.sources.entry import microseconds
from beast_ledger.pipelines.sources.recorder import OUR_FEEDBACK

_QUICKEST_PERSON_US = 2_000_000


def retries_in(
    messages: list[Record], resumed_at: set[object], path: Path, header: Record
) -> set[str | None]:
    spoken = [
        each for each in messages if each.type == "gemini" or (each.type == "user" and _own(each.content))
    ]
    # The terminal sends what was typed ahead as quickly as a hook would. It also marks every retry.
    may_be_unmarked = header.messages is None and not _is_terminal(messages, path, header.session_id)
    found: set[str | None] = set()
    typed = spoken[0] if spoken and spoken[0].type == "user" else None
    for before, message in pairwise(spoken):
        if message.type != "user":
            continue
        has_stopped = before.type == "gemini" and not before.tool_calls and message.id not in resumed_at
        is_quick = 0 <= microseconds(message.timestamp) - microseconds(before.timestamp) < _QUICKEST_PERSON_US
        is_unmarked = may_be_unmarked and is_quick and not message.display_content
        is_ours = OUR_FEEDBACK.match(_own(message.content))
        if typed and has_stopped and (is_ours or is_unmarked or _is_marked(message, typed)):
            found.add(message.id)
        else:
            typed = message
    return found


def _own(content: Parts) -> str:
    return without_hook_context(text_of(content).strip())[0].strip()


def _is_marked(message: Record, typed: Record) -> bool:
    """`displayContent` is what was typed, where that differs from what was sent. A retry inherits it."""
    sent, shown = _own(message.content), _own(message.display_content)
    if any(part.function_response for part in parts_in(message.display_content)):
        return True
    if shown:
        is_inherited = shown == _own(typed.display_content or typed.content)
        return is_inherited and shown not in sent and sent != _own(typed.content)
    # A typed prompt to which a hook added would have one, as the last had.
    return bool(typed.display_content) and sent != text_of(message.content).strip()


def _is_terminal(messages: list[Record], path: Path, session_id: str | None) -> bool:
    """Only the terminal writes notices, and lists its sessions in `logs.json`."""
    if any(each.type in ("info", "warning", "error") for each in messages):
        return True
    if not (chats := chats_folder(path)) or not session_id or not chats.with_name("logs.json").is_file():
        return False
    try:
        return session_id.encode(errors="replace") in chats.with_name("logs.json").read_bytes()
    except OSError:
        return False
