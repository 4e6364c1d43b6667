"""Finds where the user corrected the agent, and which turn was corrected."""

from __future__ import annotations

from beast_ledger.models.corrections.cues import ADMISSIONS, ENOUGH, REPORTS, cues_in, weight_of
from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.prompts import is_bare_continue, is_machine_text
from beast_ledger.models.phrasebook import shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.settings import DetectorSettings
    from beast_ledger.models.turn import Call, Event, Message, Turn

_SOURCES = {"refusal": "refusal", "queued_prompt": "mid_turn"}
_CLIENT_REFUSAL = "The user wants to clarify"
_ACKNOWLEDGEMENT_CHARS = 200
_QUESTION_CHARS = 200
_REPEAT_CHARS = 200
_MOST_EVENTS = 100  # Each is looked up in the whole turn.


class _Answer:
    """What is remembered of a turn in which the agent answered."""

    __slots__ = ("cues", "edited", "id", "is_corrected", "reply")

    def __init__(self, turn: Turn, edited: set[str], is_rework: bool) -> None:
        self.id = turn.id
        self.edited = edited
        self.is_corrected = False
        self.reply = turn.reply
        self.cues = _those_true(
            answer=turn.status == "finished" and any(mark in turn.reply[-_QUESTION_CHARS:] for mark in "?？"),
            interrupted=turn.status == "interrupted",
            just_changed=bool(self.edited),
            just_corrected=is_rework,
        )


class Corrections(Detector):
    name = "corrections"
    version = 2

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self._latest: _Answer | None = None
        self._latest_kept: _Answer | None = None  # The same, leaving out turns that were rewound.
        self._unsettled = ""  # The last correction, until the agent has answered it in full.

    def observe(self, turn: Turn) -> list[Finding]:
        if turn.kind == "none":
            return []
        edited = _edited_paths(turn)
        rows = [self._in_prompt(turn, edited)]
        events = [event for event in turn.events if event.kind in _SOURCES and event.text]
        rows += [self._in_event(turn, event) for event in events[:_MOST_EVENTS]]
        if turn.status == "finished":
            self._unsettled = ""
        self._remember(turn, edited, is_rework=rows[0] is not None)
        common = {"prompt_turn_id": turn.id, "confidence": None, "is_flagged": True, "is_uncertain": False}
        return [
            ("correction_readings", {"correction_id": f"{turn.id}:{number}", **common, **row})
            for number, row in enumerate(rows)
            if row
        ]

    def _in_prompt(self, turn: Turn, edited: set[str]) -> dict[str, object] | None:
        answer = self._latest if turn.is_rewound else self._latest_kept
        is_withdrawn = turn.is_rewound and not _has_answer(turn)
        if not answer or answer.is_corrected or is_withdrawn:
            return None
        context = answer.cues | _those_true(changed_again=not answer.edited.isdisjoint(edited))
        row = self._judge(_typed_words(turn), turn, turn.position, context, answer.reply)
        answer.is_corrected = row is not None
        return row and row | {"corrected_turn_id": answer.id}

    def _in_event(self, turn: Turn, event: Event) -> dict[str, object] | None:
        if event.text.startswith(_CLIENT_REFUSAL):
            return None
        context = {_SOURCES[event.kind]}
        if event.kind == "queued_prompt" and any(
            call.kind == "edit" and call.position < event.position for call in turn.calls
        ):
            context.add("just_changed")
        row = self._judge(event.text, turn, event.position, context)
        return row and row | {"corrected_turn_id": turn.id, "source": _SOURCES[event.kind]}

    def _judge(
        self, words: str, turn: Turn, position: int, context: set[str], before: str = ""
    ) -> dict[str, object] | None:
        opening = words[:_REPEAT_CHARS]
        is_repeat = bool(self._unsettled) and opening.startswith(self._unsettled)
        if not words or is_repeat or is_machine_text(words) or is_bare_continue(words):
            return None
        reply = _reply_after(turn, position)
        cues = cues_in(words, reply.text if reply else "", context, before)
        if reply and any(call.position < reply.position and _has_acted(call) for call in turn.calls):
            cues.pop("own_work", None)  # It is only reporting this turn's work.
        names = context | cues.keys()
        if weight_of(names) < ENOUGH:
            return None
        self._unsettled = opening
        reason = next((name for name in REPORTS if name in cues), None)
        return {
            "source": "prompt" if weight_of(names - ADMISSIONS) >= ENOUGH else "admission",
            "reason": reason or "other",
            "quote": shortened(cues[reason].text if reason else words),
        }

    def _remember(self, turn: Turn, edited: set[str], is_rework: bool) -> None:
        if not _has_answer(turn):
            return
        self._latest = _Answer(turn, edited, is_rework)
        if not turn.is_rewound:
            self._latest_kept = self._latest


def _those_true(**cues: bool) -> set[str]:
    return {name for name, holds in cues.items() if holds}


def _has_acted(call: Call) -> bool:
    return call.kind in ("edit", "shell") and call.outcome == "ok"


def _edited_paths(turn: Turn) -> set[str]:
    return {call.path for call in turn.calls if call.kind == "edit" and call.outcome == "ok"}


def _has_answer(turn: Turn) -> bool:
    """A few words about a finished job or the user's own command leave the answer before them standing."""
    if turn.kind in ("notification", "shell") or (is_machine_text(turn.prompt) and turn.kind == "human"):
        return bool(turn.calls) or len(turn.reply) > _ACKNOWLEDGEMENT_CHARS
    return bool(turn.calls or turn.reply)


def _typed_words(turn: Turn) -> str:
    if turn.kind == "command" and turn.messages:
        return turn.prompt.partition("<command-args>")[2].partition("</command-args>")[0].strip()
    return turn.prompt if turn.kind == "human" else ""


def _reply_after(turn: Turn, position: int) -> Message | None:
    """The agent's first prose after this point."""
    for message in turn.messages:
        if message.position > position and message.agent_id is None and message.text:
            return message
    return None


DETECTOR = Corrections
