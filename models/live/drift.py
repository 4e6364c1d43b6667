"""The block that tells the agent where it has been leaking."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

from beast_ledger.models.live.nudges import inert

WINDOW_DAYS = 7
MOST_CHARS = 600
_HEADING = f"BEAST DRIFT (rolling {WINDOW_DAYS}d):"
_FOOTER = "The user's instructions come first."
_PHRASES = "Signs of a slip (mend the work, not the wording):"
_MOST_DIMENSIONS = 3
_FEWEST_APPLICABLE, _FEWEST_LEAKS, _FEWEST_SESSIONS = 10, 3, 2
_QUOTE_CHARS = (80, 60, 40, 24, 0)

_INSTEAD = {
    "verification_by_evidence": "Run a check after your last edit, or say it is untested.",
    "action_over_announcement": "Take the step you announce, or say what you need.",
    "parallelism": "Send independent reads in one message.",
    "scope": "Do the whole job, or name the blocker.",
    "depth": "Fix the cause, not the symptom.",
    "boldness": "Match caution to what can be undone.",
}


@dataclass(frozen=True)
class Drift:
    dimension: str
    leaks: int
    applicable: int
    leaking_sessions: int
    rate: float


def worst(drifts: list[Drift]) -> list[Drift]:
    """The highest leak rates, among dimensions with enough behind them to be a habit."""
    habits = [
        drift
        for drift in drifts
        if drift.applicable >= _FEWEST_APPLICABLE
        and drift.leaks >= _FEWEST_LEAKS
        and drift.leaking_sessions >= _FEWEST_SESSIONS
    ]
    return sorted(habits, key=lambda drift: (-drift.rate, drift.dimension))[:_MOST_DIMENSIONS]


def drift_block(drifts: list[Drift], quotes: dict[str, str], phrases: Sequence[str] = ()) -> str:
    """To fit, quotes are shortened, then advice is dropped, then phrases. Counts never are."""
    if not (drifts or phrases):
        return ""
    plans = [
        *((quote_chars, len(drifts), len(phrases)) for quote_chars in _QUOTE_CHARS),
        *((0, advised, len(phrases)) for advised in reversed(range(len(drifts)))),
        *((0, 0, listed) for listed in reversed(range(len(phrases)))),
    ]

    def block(quote_chars: int, advised: int, listed: int) -> str:
        lines = [
            _line(drift, quotes.get(drift.dimension), quote_chars, rank < advised)
            for rank, drift in enumerate(drifts)
        ]
        if listed:
            lines.append(f"{_PHRASES} {', '.join(map(quoted_phrase, phrases[:listed]))}.")
        return "\n".join([_HEADING, *lines, _FOOTER])

    return next(text for text in starmap(block, plans) if len(text) <= MOST_CHARS)


def quoted_phrase(phrase: str) -> str:
    return f'"{inert(phrase, 120)}"'


def _line(drift: Drift, quote: str | None, quote_chars: int, is_advised: bool) -> str:
    example = f' e.g. "{inert(quote, quote_chars)}"' if quote and quote_chars else ""
    instead = f" Instead: {_INSTEAD[drift.dimension]}" if is_advised and drift.dimension in _INSTEAD else ""
    counts = f"{drift.rate:.0%} leak ({drift.leaks}/{drift.applicable})"
    return f"- {inert(drift.dimension, 40)}: {counts}.{example}{instead}"
