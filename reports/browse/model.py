"""What browsing shows, as plain data. `--json` prints `Session`, `Hit` and `Comparison` as they are."""

from datetime import datetime
from typing import Any

import msgspec

from beast_ledger.models.statistics.intervals import Difference
from beast_ledger.reports.shared.share import Share


class Session(msgspec.Struct):
    session_id: str
    title: str | None
    project: str | None
    cwd: str | None
    branch: str | None
    agent: str
    model: str | None
    started_at: datetime
    ended_at: datetime
    turn_count: int
    tool_call_count: int
    tokens: int
    flag_count: int  # Without the dismissed.
    resume_command: str | None


class Hit(msgspec.Struct):
    session_id: str
    turn_id: str | None
    passage_id: str
    kind: str
    title: str | None
    project: str | None
    agent: str | None
    occurred_at: datetime
    snippet: str
    session_hit_count: int


class Found(msgspec.Struct):
    terms: list[str]
    hits: list[Hit]
    hit_count: int
    group_count: int  # Sessions or, within one session, hits.


class Step(msgspec.Struct):
    """One thing in a conversation: a `prompt`, `reply`, `call` or `event`."""

    index: int
    passage_id: str
    kind: str
    label: str  # The kind of prompt or event, or the tool.
    occurred_at: datetime
    turn_number: int | None = None
    opens_turn: bool = False
    is_subagent: bool = False
    text: str = ""  # For a call, its result.
    tool_kind: str | None = None
    arguments: dict[str, Any] = {}
    outcome: str | None = None
    cwd: str | None = None
    skipped: int = 0  # How many steps before it are left out.


class Mark(msgspec.Struct):
    """A flag, at the step where it is read. The fields after `index` are columns of `flag_list`."""

    index: int
    flag_id: str | None
    kind: str
    reason: str | None
    quote: str | None
    evidence: str | None
    verdict: str | None
    rank: int
    tool_call_ids: list[str]


class Excerpt(msgspec.Struct):
    """The steps around one example of a report."""

    anchor: str
    finding: str
    session_id: str
    title: str | None
    project: str
    steps: list[Step]
    mark: Mark


class Shared(msgspec.Struct):
    title: str
    project: str
    agent: str | None
    models: list[str]
    turns: tuple[int, int]
    turn_count: int
    steps: list[Step]
    marks: list[Mark]
    masked: dict[str, int]


class Side(msgspec.Struct):
    name: str
    label: str
    sessions: int
    turns: int


class Contrast(msgspec.Struct):
    measure: str
    first: Share
    second: Share
    difference: Difference | None  # The second less the first.
    verdict: str  # `first_higher`, `second_higher` or `cant_tell`. Higher is worse.


class Comparison(msgspec.Struct):
    by: str
    sides: list[Side]
    measures: list[Contrast]
    warnings: list[str]


class Advice(msgspec.Struct):
    """One thing to do, with the command that does it or the page on which to."""

    title: str
    why: str
    link: str
    link_label: str
    command: str | None = None
