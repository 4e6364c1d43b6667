"""Scores whether the main thread sent its independent read-only calls together."""

from __future__ import annotations

from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.parallelism.independence import sent_one_by_one, sent_together
from beast_ledger.models.transcript.excerpts import label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.transcript.turn import Call, Turn

_NAMED_CALLS = 3
_MOST_CALL_IDS = 50


def describe_run(run: list[Call]) -> str:
    """Say in one sentence which calls could have shared a message."""
    names = ", ".join(f"`{label(call)}`" for call in run[:_NAMED_CALLS])
    more = f" and {len(run) - _NAMED_CALLS} more" if len(run) > _NAMED_CALLS else ""
    return f"{len(run)} independent read-only calls were sent one per message: {names}{more}."


class Parallelism(Detector):
    name = "parallelism"
    version = 2

    def observe(self, turn: Turn) -> list[Finding]:
        if turn.status != "finished" or len(turn.calls) < 2:
            return []
        by_message: dict[str, list[Call]] = {}
        for call in turn.calls:
            if call.agent_id is None:
                by_message.setdefault(call.message_id, []).append(call)
        batches = list(by_message.values())
        together = sent_together(batches)
        # What follows words typed mid-turn may be the answer to them.
        typed_at = next((event.position for event in turn.events if event.kind == "queued_prompt"), None)
        if typed_at is not None:
            batches = [batch for batch in batches if batch[0].position < typed_at]
        runs = sent_one_by_one(turn.prompt, batches, {message.id: message.text for message in turn.messages})
        alone = [call for run in runs for call in run]
        if len(alone) > len(together):
            return [self.score(False, "one_by_one", describe_run(max(runs, key=len)), call_ids=_ids(alone))]
        if together:
            total = len(together) + len(alone)
            evidence = f"{len(together)} of {total} independent read-only calls were sent together."
            return [self.score(True, "batched", evidence, call_ids=_ids(together))]
        return []


def _ids(calls: list[Call]) -> list[str]:
    return [call.id for call in calls[:_MOST_CALL_IDS]]


DETECTOR = Parallelism
