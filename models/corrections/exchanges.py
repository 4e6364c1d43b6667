"""Pairs what the user said with the work that it may be about, and with what the agent did next."""

from __future__ import annotations

from beast_ledger.models.detectors.prompts import is_bare_continue, is_machine_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.turn import Event, Turn

_SOURCES = {"refusal": "refusal", "queued_prompt": "mid_turn"}
_CLIENT_REFUSAL = "The user wants to clarify"
_ACKNOWLEDGEMENT_CHARS = 200
_QUESTION_CHARS = 200
_NEAR_CALLS = 8
_MOST_EVENTS = 100  # Each is looked up in the whole turn.


class Exchange:
    __slots__ = ("about", "facts", "id", "reply", "source", "words")

    def __init__(self, id: str, source: str, about: str, words: str, reply: str, facts: set[str]) -> None:
        self.id = id  # The turn's id, a colon, and a number that is 0 for its prompt.
        self.source = source  # prompt, refusal or mid_turn.
        self.about = about  # The turn that would be the corrected one.
        self.words = words
        self.reply = reply  # The agent's first prose after the words.
        self.facts = facts  # What happened around them, in no language.


class Exchanges:
    """Sees the turns of one session in order."""

    def __init__(self) -> None:
        self._latest: Turn | None = None  # The last turn in which the agent answered.
        self._latest_kept: Turn | None = None  # The same, leaving out turns that were rewound.

    def of(self, turn: Turn) -> list[Exchange]:
        if turn.kind == "none":
            return []
        before = self._latest if turn.is_rewound else self._latest_kept
        has_answer = _has_answer(turn)
        found = [_at_prompt(turn, before)] if before and (has_answer or not turn.is_rewound) else []
        events = [event for event in turn.events if event.kind in _SOURCES and event.text]
        found += [_at_event(turn, event, number) for number, event in enumerate(events[:_MOST_EVENTS], 1)]
        if has_answer:
            self._latest = turn
            if not turn.is_rewound:
                self._latest_kept = turn
        return [each for each in found if _is_the_users(each.words)]


def _at_prompt(turn: Turn, before: Turn) -> Exchange:
    edited = _edited_paths(before)
    facts = _those_true(
        was_asked=before.status == "finished"
        and any(mark in before.reply[-_QUESTION_CHARS:] for mark in "?？"),
        interrupted=before.status == "interrupted",
        just_changed=bool(edited),
        changed_again=bool(edited) and not edited.isdisjoint(_edited_paths(turn)),
        just_committed=any(_commits(call.command) for call in before.calls[-_NEAR_CALLS:]),
        starts_a_file=any(
            call.result.startswith("File created") for call in turn.calls if call.kind == "edit"
        ),
    )
    return Exchange(
        f"{turn.id}:0", "prompt", before.id, _typed_words(turn), _reply_after(turn, turn.position), facts
    )


def _at_event(turn: Turn, event: Event, number: int) -> Exchange:
    source = _SOURCES[event.kind]
    facts = {source} | _those_true(
        interrupted=source == "refusal",
        just_changed=any(call.kind == "edit" and call.position < event.position for call in turn.calls),
    )
    return Exchange(
        f"{turn.id}:{number}", source, turn.id, event.text, _reply_after(turn, event.position), facts
    )


def _is_the_users(words: str) -> bool:
    return bool(words) and not (
        words.startswith(_CLIENT_REFUSAL) or is_machine_text(words) or is_bare_continue(words)
    )


def _those_true(**facts: bool) -> set[str]:
    return {name for name, holds in facts.items() if holds}


def _commits(command: str) -> bool:
    return "git commit" in command or "git push" in command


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


def _reply_after(turn: Turn, position: int) -> str:
    texts = (each.text for each in turn.messages if each.position > position and each.agent_id is None)
    return next(filter(None, texts), "")
