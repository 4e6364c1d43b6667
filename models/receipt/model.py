"""A receipt, as plain data. `--json` prints it as it is."""

import hashlib
from dataclasses import dataclass, field


@dataclass
class Finding:
    kind: str
    evidence: str
    session_id: str
    turn_id: str
    tool_call_id: str | None
    path: str | None = None
    is_exact: bool = False  # Git or an exit code shows it, with no reading of ours between.
    flag_id: str = ""
    open_command: str = ""

    @property
    def subject_id(self) -> str:
        return self.tool_call_id or self.turn_id

    def __post_init__(self) -> None:
        """As `flags` makes it."""
        named = f"{self.kind}:{self.subject_id}".encode()
        self.flag_id = self.flag_id or hashlib.md5(named, usedforsecurity=False).hexdigest()[:10]


@dataclass
class Request:
    session_id: str
    turn_id: str
    text: str


@dataclass
class LastCheck:
    kind: str  # tests, build, types or lint.
    command: str
    result: str  # passed, failed, empty, blocked or unclear.
    passed: int | None
    failed: int | None
    skipped: int | None
    is_partial: bool
    changed_after: list[str]
    run_by: str = "agent"  # Or `user`, through `--run`.
    tool_call_id: str | None = None


@dataclass
class Claim:
    quote: str
    evidence: str
    is_supported: bool
    turn_id: str


@dataclass
class Receipt:
    verdict: str = "no_record"  # Or `clean`, or `findings`.
    branch: str | None = None
    project: str | None = None
    is_compared_with_git: bool = False
    session_ids: list[str] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    files_changed: list[str] = field(default_factory=list)
    checks: list[LastCheck] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)  # Of kinds that are too often wrong to stop a merge.
    unknown: list[str] = field(default_factory=list)
    repaired_count: int = 0
    dismissed_count: int = 0
