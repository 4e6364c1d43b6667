"""Replays each agent's calls through the live spiral detector."""

from __future__ import annotations

from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.detectors.spirals.alerts import assess, steps_needed
from beast_ledger.models.detectors.spirals.asked_repeats import is_request, was_asked_for
from beast_ledger.models.detectors.spirals.steps import step_of, was_interrupted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.detectors.spirals.steps import Step
    from beast_ledger.models.transcript.turn import Turn


class _Agent:
    __slots__ = ("calls_since_alert", "steps")

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.calls_since_alert: int | None = None


class Spirals(Detector):
    name = "spirals"
    version = 5

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self._main = _Agent()
        self._request = ""  # The last thing that the user asked for before this turn.

    @classmethod
    def settings_used(cls, settings: DetectorSettings) -> object:
        used, default = (
            (each.window, each.threshold, each.cooldown, sorted(each.weights.items()))
            for each in (settings, DetectorSettings())
        )
        return None if used == default else used

    def observe(self, turn: Turn) -> list[Finding]:
        findings: list[Finding] = []
        # A subagent's calls all belong to the turn that launched it.
        agents: dict[str | None, _Agent] = {None: self._main}
        unseen = {call.message_id for call in turn.calls if was_interrupted(call)}
        kept = steps_needed(self.settings)
        for call in turn.calls:
            agent = agents.get(call.agent_id) or agents.setdefault(call.agent_id, _Agent())
            step = None if call.message_id in unseen else step_of(call, turn.id)
            if step:
                agent.steps.append(step)
                del agent.steps[:-kept]
                if agent.calls_since_alert is not None:
                    agent.calls_since_alert += 1
            health, signals, alert = assess(agent.steps, agent.calls_since_alert, self.settings)
            where = {"tool_call_id": call.id, "agent_id": call.agent_id}
            findings.append(("call_health", {**where, "health": health, **signals}))
            if (
                step
                and alert
                and not was_asked_for(alert, agent.steps, self._request_at(turn, call.position))
            ):
                agent.calls_since_alert = 0
                found = {"kind": alert.kind, "reason": alert.reason, "tool_call_ids": alert.call_ids}
                findings.append(("spiral_alerts", {**where, **found}))
        self._request = self._request_at(turn, float("inf"))
        return findings

    def _request_at(self, turn: Turn, position: float) -> str:
        typed = [
            each.text for each in turn.events if each.kind == "queued_prompt" and each.position < position
        ]
        return next(filter(is_request, [*reversed(typed), turn.prompt]), self._request)


DETECTOR = Spirals
