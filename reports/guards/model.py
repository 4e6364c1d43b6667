"""How a guard would have fared, and how it did, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime

from beast_ledger.models.rules.history import Cited


@dataclass(frozen=True)
class Backtest:
    sessions: int
    turns: int
    is_cut: bool  # Only the latest sessions were read.
    fired: int
    fired_turn_ids: list[str]
    fired_sessions: int
    asked: int  # Times that it would have kept silent, as the user had asked for the act.
    examples: list[Cited]


@dataclass
class Effect:
    fired: int
    last_fired_at: datetime | None
    next: dict[str, int]  # Turns, by what followed the first firing in each.
    said_again: list[str] = field(default_factory=list)  # The turns in which the user repeated the rule.
