"""Counts, for each turn, the habits that users ask about, and keeps each instance as an example."""

from __future__ import annotations

from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.prompts import is_bare_continue
from beast_ledger.models.detectors.signals.shortcuts import Shortcuts
from beast_ledger.models.detectors.signals.unread import SeenFiles, is_read
from beast_ledger.models.transcript.excerpts import file_name, label, one_line
from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.transcript.turn import Call, Turn

    Hit = tuple[str, str | None, str]  # A signal, the call if any, and one line about it.

_COUNTED = ("unread_edit", "weakened_test", "bypass", "interruption")


class Signals(Detector):
    name = "signals"
    version = 4

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self._seen = SeenFiles()
        self._shortcuts = Shortcuts(settings.check_commands)
        self._compaction: str | None = None  # The trigger of one that no new turn has yet answered after.

    @classmethod
    def settings_used(cls, settings: DetectorSettings) -> object:
        return settings.check_commands or None

    def observe(self, turn: Turn) -> list[Finding]:
        self._listen(turn)
        hits: list[Hit] = []
        reads = edits = 0
        for call in (part for whole in turn.calls for part in parts_of(whole)):
            if call.kind in ("edit", "shell"):
                hits += self._hits_of(call)
            self._seen.note(call)
            if call.kind == "edit":
                edits += call.outcome == "ok"
            else:
                reads += is_read(call)
        if turn.kind == "none":
            return []
        hits += _interruptions(turn) + self._compactions(turn)
        if turn.kind == "human" and is_bare_continue(turn.prompt):
            hits.append(("bare_continue", None, f"The whole prompt was “{one_line(turn.prompt)}”."))
        names = [signal for signal, _, _ in hits]
        row: dict[str, object] = {
            "read_count": reads,
            "edit_count": edits,
            "reads_per_edit": reads / edits if edits else None,
            **{f"{signal}_count": names.count(signal) for signal in _COUNTED},
            "is_bare_continue": "bare_continue" in names,
            "is_after_compaction": "after_compaction" in names,
        }
        events: list[Finding] = [
            ("signal_events", {"number": number, "signal": signal, "tool_call_id": call_id, "detail": detail})
            for number, (signal, call_id, detail) in enumerate(hits, 1)
        ]
        return [("turn_signals", row), *events]

    def _listen(self, turn: Turn) -> None:
        self._shortcuts.permissions.hear(turn)
        said = [turn.prompt]
        for event in turn.events:
            if event.kind in ("queued_prompt", "refusal", "injected"):
                said.append(event.text)
            elif event.kind == "compact_summary":
                self._seen.recall(event.text)
            elif event.kind == "gap":
                self._seen.is_complete = False
        if turn.kind in ("plan", "shell"):
            self._seen.recall(turn.prompt)
        for text in said:
            self._seen.hear(text)

    def _hits_of(self, call: Call) -> list[Hit]:
        hits: list[Hit] = []
        if call.kind == "edit" and self._seen.is_blind_edit(call):
            verb = "Changed" if call.outcome == "ok" else "Tried to change"
            hits.append(
                ("unread_edit", call.id, f"{verb} {one_line(file_name(call.path))} without reading it.")
            )
        if detail := self._shortcuts.weakened_test(call):
            hits.append(("weakened_test", call.id, detail))
        if bypass := self._shortcuts.bypass(call):
            hits.append(("bypass", call.id, f"Used `{bypass[1]}` to get round {bypass[0]}, unasked."))
        self._shortcuts.note(call)
        return hits

    def _compactions(self, turn: Turn) -> list[Hit]:
        """A compaction marks the turn that goes on after it, and the next one that is answered."""
        answered_at = max((each.position for each in turn.messages if each.agent_id is None), default=None)
        trigger = None
        if answered_at is not None:
            trigger, self._compaction = self._compaction, None
        detail = "The context was compacted before this turn"
        for event in turn.events:
            if event.kind == "compaction":
                self._compaction = event.detail
                if answered_at is not None and event.position < answered_at:
                    trigger, detail = event.detail, "The context was compacted during this turn"
        if trigger is None:
            return []
        return [("after_compaction", None, f"{detail} ({one_line(trigger)})." if trigger else f"{detail}.")]


def _interruptions(turn: Turn) -> list[Hit]:
    hits: list[Hit] = []
    for event in turn.events:
        if event.kind == "interruption":
            sent = (call for call in reversed(turn.calls) if call.position < event.position)
            call = next((call for call in sent if call.agent_id is None), None)
            if call and call.outcome in ("refused", "cancelled", "unknown"):
                hits.append(("interruption", call.id, f"The user stopped the agent at `{label(call)}`."))
            else:
                hits.append(("interruption", None, "The user stopped the agent while it was responding."))
    return hits


DETECTOR = Signals
