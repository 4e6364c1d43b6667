"""A lesson, and the prompts that it comes from."""

from dataclasses import dataclass
from datetime import datetime

from beast_ledger.models.check_language.check import Check


@dataclass(frozen=True)
class Prompt:
    """Words of the user's: a prompt, or what they typed during a turn."""

    turn_id: str
    session_id: str
    project: str
    agent: str
    said_at: datetime
    text: str
    output_tokens: int = 0  # Of the turn, if these words opened it.
    is_first: bool = False  # Of its session.
    is_headless: bool = False
    is_correction: bool = False


@dataclass(frozen=True)
class Quote:
    text: str
    turn_id: str
    session_id: str
    project: str
    said_at: datetime


@dataclass(frozen=True)
class Lesson:
    id: str
    kind: str  # `repeated`, or `unchecked_work`.
    project: str | None  # None where it was said in several, and is the user's own.
    agent: str  # The one that it was most often said to.
    line: str
    checks: tuple[Check, ...]  # Those of its guard, if it can have one.
    quotes: tuple[Quote, ...]  # The oldest first.
    output_tokens: int  # Of the turns that did nothing but put it right.
    rule_file: str = ""  # Where the line would go.
    already_in: str | None = None  # The file and line that say it now.

    @property
    def turn_ids(self) -> list[str]:
        return list(dict.fromkeys(quote.turn_id for quote in self.quotes))

    @property
    def session_count(self) -> int:
        return len({quote.session_id for quote in self.quotes})

    def as_data(self) -> dict[str, object]:
        quotes = [vars(quote) | {"said_at": quote.said_at.isoformat()} for quote in self.quotes]
        counts = {"turns": len(self.turn_ids), "sessions": self.session_count}
        return vars(self) | counts | {"checks": [each.as_data() for each in self.checks], "quotes": quotes}
