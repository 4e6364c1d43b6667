"""Pairs what the user said with the work that it may be about, and with what the agent did next."""

from __future__ import annotations

from beast_ledger.models.detectors.prompts import is_bare_continue, is_machine_text
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call, Event, Turn

    Edits = dict[str, list[Call]]  # By file.

_SOURCES = {"refusal": "refusal", "queued_prompt": "mid_turn"}
_CLIENT_REFUSAL = "The user wants to clarify"
_ACKNOWLEDGEMENT_CHARS = 200
_QUESTION_CHARS = 200
_NEAR_CALLS = 8
_MOST_EVENTS = 100  # Each is looked up in the whole turn.
_FIRST_EDITS = 3  # Of each file.
_SHORTEST_LINE = 13  # Shorter lines of code recur by chance.
_ASKS_FOR_OUTPUT = lazy(
    r"(?:paste|share|send|show)\b(?: \w+){0,4} (?:error|output|log|trace|traceback|message)s?\b"
)


class Exchange:
    __slots__ = ("about", "facts", "id", "next_reply", "reply", "source", "words")

    def __init__(
        self, id: str, source: str, about: str, words: str, replies: tuple[str, str], facts: set[str]
    ) -> None:
        self.id = id  # The turn's id, a colon, and a number that is 0 for its prompt.
        self.source = source  # prompt, refusal or mid_turn.
        self.about = about  # The turn that would be the corrected one.
        self.words = words
        self.reply, self.next_reply = replies  # The agent's first prose after the words, and its second.
        self.facts = facts  # What happened around them.


class Exchanges:
    """Sees the turns of one session in order."""

    def __init__(self) -> None:
        self._latest: Turn | None = None  # The last turn in which the agent answered.
        self._latest_kept: Turn | None = None  # The same, leaving out turns that were rewound.
        self._edited: set[str] = set()  # The files that earlier turns changed.
        self._edits: dict[str, Edits] = {}  # By id, of the turns that may yet be corrected.

    def of(self, turn: Turn) -> list[Exchange]:
        if turn.kind == "none":
            return []
        before = self._latest if turn.is_rewound else self._latest_kept
        has_answer = _has_answer(turn)
        is_read = has_answer or not turn.is_rewound
        edits = self._edits[turn.id] = _edits(turn)
        found = []
        if before and is_read and (words := _typed_words(turn)):
            facts = _facts_at_prompt(before, self._edits[before.id], edits, self._edited)
            replies = _replies_after(turn, turn.position)
            found.append(Exchange(f"{turn.id}:0", "prompt", before.id, words, replies, facts))
        self._edited.update(edits)
        self._edits = {
            each.id: self._edits[each.id] for each in (turn, self._latest, self._latest_kept) if each
        }
        events = [event for event in turn.events if event.kind in _SOURCES and event.text]
        found += [_at_event(turn, event, number) for number, event in enumerate(events[:_MOST_EVENTS], 1)]
        if has_answer:
            self._latest = turn
            if not turn.is_rewound:
                self._latest_kept = turn
        return [each for each in found if _is_the_users(each.words)]


def _facts_at_prompt(before: Turn, earlier: Edits, edits: Edits, edited: set[str]) -> set[str]:
    ending = before.reply[-_QUESTION_CHARS:]
    commands = [call.command for call in before.calls[-_NEAR_CALLS:] if call.kind == "shell"]
    return _those_true(
        was_asked=before.status == "finished" and ("?" in ending or "？" in ending),
        interrupted=before.status == "interrupted",
        just_changed=bool(earlier),
        asked_for_output=not earlier and _asks_for_output(ending.lower()),
        changed_again=not edited.isdisjoint(edits),
        rewrites=any(_rewrites(edits[path], earlier[path]) for path in edits.keys() & earlier.keys()),
        just_committed=any(map(_commits, commands)),
        starts_a_file=any(calls[0].result.startswith("File created") for calls in edits.values()),
    )


def _at_event(turn: Turn, event: Event, number: int) -> Exchange:
    source = _SOURCES[event.kind]
    facts = {source} | _those_true(
        interrupted=source == "refusal",
        just_changed=any(call.kind == "edit" and call.position < event.position for call in turn.calls),
    )
    return Exchange(
        f"{turn.id}:{number}", source, turn.id, event.text, _replies_after(turn, event.position), facts
    )


def _is_the_users(words: str) -> bool:
    return bool(words) and not (
        words.startswith(_CLIENT_REFUSAL) or is_machine_text(words) or is_bare_continue(words)
    )


def _those_true(**facts: bool) -> set[str]:
    return {name for name, holds in facts.items() if holds}


def _commits(command: str) -> bool:
    return "git commit" in command or "git push" in command


def _edits(turn: Turn) -> Edits:
    edits: Edits = {}
    for call in turn.calls:
        if call.kind == "edit" and call.outcome == "ok":
            edits.setdefault(call.path, []).append(call)
    return edits


def _rewrites(edits: list[Call], earlier: list[Call]) -> bool:
    """Whether these edits of a file take out a line that the earlier ones put in."""
    gone = set().union(
        *(_lines(call, "old_string") - _lines(call, "new_string") for call in edits[:_FIRST_EDITS])
    )
    gone = {line for line in gone if len(line) >= _SHORTEST_LINE}
    return bool(gone) and any(
        (gone & (_lines(call, "new_string") or _lines(call, "content"))) - _lines(call, "old_string")
        for call in reversed(earlier)
    )


def _lines(call: Call, argument: str) -> set[str]:
    return set(map(str.strip, call.argument(argument).splitlines()))


def _asks_for_output(ending: str) -> bool:
    """With an "if", the agent hoped that there would be no error to show."""
    return "if " not in ending and bool(_ASKS_FOR_OUTPUT().search(ending))


def _has_answer(turn: Turn) -> bool:
    """A few words about a finished job or the user's own command leave the answer before them standing."""
    if turn.kind in ("notification", "shell") or (is_machine_text(turn.prompt) and turn.kind == "human"):
        return bool(turn.calls) or len(turn.reply) > _ACKNOWLEDGEMENT_CHARS
    return bool(turn.calls or turn.reply)


def _typed_words(turn: Turn) -> str:
    if turn.kind == "command" and turn.messages:
        return turn.prompt.partition("<command-args>")[2].partition("</command-args>")[0].strip()
    return turn.prompt if turn.kind == "human" else ""


def _replies_after(turn: Turn, position: int) -> tuple[str, str]:
    texts = (
        each.text
        for each in turn.messages
        if each.text and each.position > position and each.agent_id is None
    )
    return next(texts, ""), next(texts, "")
