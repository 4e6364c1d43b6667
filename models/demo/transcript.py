"""Writes transcript rows the way Claude Code does: one row for each block of a response."""

import json
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any


@dataclass(frozen=True)
class Use:
    """A tool call and what it returned."""

    tool: str
    arguments: dict[str, object]
    result: str
    is_error: bool = False
    details: dict[str, object] | None = None


def bash(command: str, output: str = "", exit_code: int = 0) -> Use:
    result = f"Exit code {exit_code}\n{output}" if exit_code else output
    return Use("Bash", {"command": command}, result, bool(exit_code))


def read(path: str, content: str = "1\t(contents)") -> Use:
    return Use("Read", {"file_path": path}, content)


def edit(path: str, old: str = "before", new: str = "after") -> Use:
    return Use("Edit", {"file_path": path, "old_string": old, "new_string": new}, f"{path} has been updated.")


@dataclass
class Transcript:
    random: Random
    clock: datetime
    cwd: str = "/home/dev/app"
    model: str = "demo-model"
    version: str = "2.1.358"
    session_id: str = ""
    agent_id: str | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)
    branch: str = "main"
    slowness: float = 1  # Stretches the time between rows.

    def __post_init__(self) -> None:
        self.session_id = self.session_id or self.new_id()

    def new_id(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def add(self, row_type: str, **fields: object) -> str:
        """Append a row under the last one, and return its id."""
        self.clock += timedelta(milliseconds=self.random.randint(500, 9_000) * self.slowness)
        row_id = self.new_id()
        agent = {"agentId": self.agent_id} if self.agent_id else {}
        self.rows.append(
            {
                "parentUuid": self.rows[-1].get("uuid") if self.rows else None,
                "isSidechain": self.agent_id is not None,
                **agent,
                "type": row_type,
                "uuid": row_id,
                "timestamp": self.clock.astimezone(UTC)
                .isoformat(timespec="milliseconds")
                .replace("+00:00", "Z"),
                "sessionId": self.session_id,
                "cwd": self.cwd,
                "gitBranch": self.branch,
                "version": self.version,
                "entrypoint": "cli",
                **fields,
            }
        )
        return row_id

    def user(self, content: object, **fields: object) -> str:
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def prompt(self, text: str, **fields: object) -> str:
        """Open a turn, and return its id."""
        self.clock += timedelta(seconds=self.random.randint(20, 240))
        prompt_id = self.new_id()
        return self.user(text, **{"promptId": prompt_id, "turnPromptId": prompt_id} | fields)

    def respond(self, text: str = "", *uses: Use) -> list[str]:
        """One response, and the results of its calls. With no calls it ends the turn. Returns call ids."""
        call_ids = [f"toolu_{self.random.getrandbits(96):024x}" for _ in uses]
        blocks: list[dict[str, object]] = [{"type": "text", "text": text}] if text else []
        blocks += [
            {"type": "tool_use", "id": call_id, "name": use.tool, "input": use.arguments}
            for call_id, use in zip(call_ids, uses, strict=True)
        ]
        usage = {
            "input_tokens": self.random.randint(2, 40),
            "cache_read_input_tokens": 12_000 + 300 * len(self.rows),
            "cache_creation_input_tokens": self.random.randint(100, 900),
            "output_tokens": self.random.randint(80, 700),
        }
        message = {
            "id": f"msg_{self.random.getrandbits(96):024x}",
            "role": "assistant",
            "model": self.model,
            "stop_reason": "tool_use" if uses else "end_turn",
        }
        for block in blocks:
            self.add("assistant", message={**message, "content": [block], "usage": dict(usage)})
        for call_id, use in zip(call_ids, uses, strict=True):
            result = {
                "type": "tool_result",
                "tool_use_id": call_id,
                "content": use.result,
                "is_error": use.is_error,
            }
            self.user([result], **({"toolUseResult": use.details} if use.details else {}))
        return call_ids

    def use(self, *uses: Use) -> None:
        """Send each call in a response of its own."""
        for use in uses:
            self.respond("", use)

    def text(self) -> str:
        return "".join(json.dumps(row) + "\n" for row in self.rows)
