"""A turn as detectors see it, whether it comes from the archive or from a live hook.

These are plain classes because hooks import them, and `dataclasses` takes longer to import than a hook
may run. `position` orders everything in a session, subagents included.
"""

from __future__ import annotations


class Call:
    """One tool call and its result. Text is redacted and clipped; digests are of the unclipped text."""

    __slots__ = (
        "agent_id",
        "cwd",
        "id",
        "input",
        "input_digest",
        "kind",
        "message_id",
        "outcome",
        "position",
        "result",
        "result_chars",
        "result_digest",
        "task_id",
        "tool",
    )

    def __init__(
        self,
        id: str,
        position: int,
        message_id: str,
        agent_id: str | None,
        tool: str,
        kind: str,
        input: dict[str, object],
        input_digest: str,
        outcome: str,
        result: str,
        result_digest: str,
        result_chars: int,
        task_id: str | None,
        cwd: str,
    ) -> None:
        self.id = id
        self.position = position
        self.message_id = message_id  # Calls sent together share it.
        self.agent_id = agent_id  # None on the main thread.
        self.tool = tool
        self.kind = kind  # See `tools.kind_of`.
        self.input = input
        self.input_digest = input_digest
        self.outcome = outcome  # ok, failed, refused, cancelled or unknown.
        self.result = result
        self.result_digest = result_digest
        self.result_chars = result_chars  # Before clipping.
        self.task_id = task_id  # The background job or subagent that the call started.
        self.cwd = cwd

    def argument(self, name: str) -> str:
        """Return a text argument, or "" where it is absent or not text."""
        value = self.input.get(name)
        return value if isinstance(value, str) else ""

    @property
    def command(self) -> str:
        value = self.input.get("command")  # Asked too often to go through `argument`.
        return value if isinstance(value, str) else ""

    @property
    def path(self) -> str:
        return self.argument("file_path") or self.argument("notebook_path") or self.argument("path")


class Message:
    """One model response. `text` is its prose, without thinking or tool calls."""

    __slots__ = ("agent_id", "id", "output_tokens", "position", "text")

    def __init__(self, id: str, position: int, agent_id: str | None, text: str, output_tokens: int) -> None:
        self.id = id
        self.position = position
        self.agent_id = agent_id
        self.text = text
        self.output_tokens = output_tokens


class Event:
    """Something else that happened on the main thread. `sql/tables/facts/turn_events.sql` lists the kinds."""

    __slots__ = ("detail", "kind", "position", "text", "tool_call_id")

    def __init__(self, kind: str, position: int, detail: str, text: str, tool_call_id: str | None) -> None:
        self.kind = kind
        self.position = position
        self.detail = detail
        self.text = text
        self.tool_call_id = tool_call_id


class Turn:
    """A main-thread prompt and all that answers it, each list in order of position.

    A background subagent's calls belong to the turn that launched it, so they can lie after later turns.
    """

    __slots__ = (
        "calls",
        "events",
        "has_end_marker",
        "id",
        "is_rewound",
        "kind",
        "messages",
        "position",
        "prompt",
        "status",
    )

    def __init__(
        self,
        id: str,
        position: int,
        kind: str,
        status: str,
        prompt: str,
        has_end_marker: bool = True,
        is_rewound: bool = False,
    ) -> None:
        self.id = id
        self.position = position
        self.kind = kind  # human, command, plan, notification or shell.
        self.status = status  # finished, interrupted, unfinished, unanswered or damaged.
        self.prompt = prompt
        self.has_end_marker = has_end_marker  # False where the end is only inferred.
        self.is_rewound = is_rewound  # The user later went back to before this turn.
        self.messages: list[Message] = []
        self.calls: list[Call] = []
        self.events: list[Event] = []

    @property
    def last_message(self) -> Message | None:
        """The main thread's last response that has prose."""
        for message in reversed(self.messages):
            if message.agent_id is None and message.text:
                return message
        return None

    @property
    def reply(self) -> str:
        message = self.last_message
        return message.text if message else ""
