"""The blocklist's log: a closed vocabulary of events and actors, and the moves that are legal."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

STATUSES = ("candidate", "active", "retired")
SOURCES = ("offline", "haiku", "manual")
ACTORS = ("promoter", "user", "agent", "manager", "pre-turn-hook")
ACTOR_ALIASES = {"adrian": "user"}  # beast-mode's name for anyone at the keyboard.

# Each move, with the states that it may leave and the one that it reaches.
MOVES = {
    "auto_promoted": (("candidate",), "active"),
    "manual_promoted": (("candidate",), "active"),
    "auto_retired": (("active",), "retired"),
    "manual_retired": (("candidate", "active"), "retired"),
    "revived": (("retired",), "candidate"),
}
EVENTS = ("seed_initialized", "candidate_added", "hits_updated", "triggered", *MOVES)
VERBS = {"promote": "manual_promoted", "retire": "manual_retired", "revive": "revived"}


@dataclass(frozen=True)
class Event:
    at: float
    event: str
    phrase_id: str | None
    actor: str
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Equal for two records of one happening. A turn triggers a phrase once, however often it is read."""
        moment = self.details.get("turn_id") or f"{self.at:.6f}"
        identity = (self.event, self.phrase_id, self.actor, moment)
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:24]


def legal_verbs(status: str) -> list[str]:
    return [verb for verb, event in VERBS.items() if status in MOVES[event][0]]


def phrase_id(phrase: str, taken: set[str]) -> str:
    while (found := f"ph_{hashlib.sha1(phrase.encode()).hexdigest()[:6]}") in taken:
        phrase += " "
    return found
