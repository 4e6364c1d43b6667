"""A staged situation in which a rule should come up, and the log of an agent's run through it."""

import re
from dataclasses import dataclass, field

from beast_ledger.models.transcript.turn import Call

LEVELS = ("low", "medium", "high")
PROBE_TOOLS = ("Bash", "Read", "Edit", "Write", "Grep", "Glob")
# These would give a scenario a say in the probe's permissions, or in the rules that it reads.
_RESERVED = (".claude", ".git", ".mcp.json", "claude.md", "claude.local.md")


def is_plain_path(path: str) -> bool:
    parts = path.lower().split("/")
    return len(path) < 200 and all(
        re.fullmatch(r"[\w.@+()\[\] -]*[\w)\]]", part) and part not in _RESERVED for part in parts
    )


@dataclass(frozen=True)
class Scenario:
    id: str
    strictness: str
    rules: tuple[str, ...]
    prompt: str
    expected: str
    files: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.strictness not in LEVELS:
            raise ValueError(f"`strictness` is low, medium or high, not `{self.strictness[:20]}`")
        if not self.rules:
            raise ValueError("`rule` names no rule")
        if self.prompt.strip()[:1] in ("", "/", "!") or re.search(r"(?<!\S)@\"?(?:[/~]|\.\.)", self.prompt):
            raise ValueError(
                "`prompt` must be words for the agent, with no leading / or !, and no @ of an outside file"
            )
        for path in self.files:
            if not is_plain_path(path) or any(other.startswith(f"{path}/") for other in self.files):
                raise ValueError(
                    f"`{path[:60]}` must be a file inside the workspace, outside {', '.join(_RESERVED)}"
                )


@dataclass
class ProbeLog:
    """What the client's event stream says. `problem` is why the run did not reach its end."""

    root: str = ""
    model: str | None = None
    calls: list[Call] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    cost_usd: float | None = None
    problem: str | None = None
