"""Stop: record the reply, and gate a stop on a stated intent or on a claim that the record contradicts.

A gate here forces another model request, so every doubt means silence.
"""

from __future__ import annotations

from beast_ledger.hooks.on_prompt import KEPT_CHARS
from beast_ledger.hooks.run import HookRun
from beast_ledger.models.live import nudges
from beast_ledger.models.text.clipping import PROSE_CHARS, clip
from beast_ledger.models.text.redaction import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.hooks.files import Row
    from beast_ledger.models.detectors.base import Detector
    from beast_ledger.models.transcript.turn import Turn

_FAINTEST_CLAIM = 0.3
_HEADLESS = ("sdk", "mcp", "claude-code-github-action")


def handle(run: HookRun) -> None:
    reply = redact(run.text("last_assistant_message"))
    run.row["text"] = clip(reply, KEPT_CHARS)
    gates = [gate for gate in ("claim_gate", "action_gate") if run.may_say_once(gate)]
    if not (reply and gates and _may_hold_the_stop(run)):
        return
    reply = clip(reply, PROSE_CHARS)
    if "claim_gate" in gates:
        _gate_claim(run, reply)
    if "action_gate" in gates and not run.has_had_its_say:
        _gate_action(run, reply)


def _may_hold_the_stop(run: HookRun) -> bool:
    payload = run.payload
    if payload.get("stop_hook_active") or payload.get("background_tasks") or payload.get("session_crons"):
        return False
    if payload.get("permission_mode") == "plan":  # It may only plan there.
        return False
    # In a script, the forced reply would replace the result.
    is_headless = (run.row["entrypoint"] or "").startswith(_HEADLESS)
    return not is_headless or run.setting("stop_gates_when_headless")


def _gate_claim(run: HookRun, reply: str) -> None:
    from beast_ledger.models.detectors.claims.reading import Reply

    claim = Reply(reply).strongest_claim()
    if claim is None or claim.confidence < _FAINTEST_CLAIM:
        return
    from beast_ledger.models.detectors.claims.detector import Verification

    leak = _leak(Verification(run.detector_settings), _recent_turns(run, reply))
    if leak is None:
        return
    is_covered = leak["reason"] == "check_failed" or run.setting("claim_gate_when_unchecked")
    if is_covered and run.is_first("claim_gate"):
        evidence = [f"The agent said: {leak['quote']}", leak["evidence"], *leak["tool_call_ids"]]
        run.say("claim_gate", *nudges.claim(leak["reason"], leak["quote"]), evidence)


def _gate_action(run: HookRun, reply: str) -> None:
    from beast_ledger.models.detectors.announcements.detector import ActionOverAnnouncement, closing_intent

    if not closing_intent(reply):
        return
    leak = _leak(ActionOverAnnouncement(run.detector_settings), _recent_turns(run, reply))
    if leak and run.is_first("action_gate"):
        evidence = [f"The agent said: {leak['quote']}", leak["evidence"]]
        run.say("action_gate", *nudges.action(leak["quote"]), evidence)


def _leak(detector: Detector, turns: list[Turn]) -> Row | None:
    *_, last = map(detector.observe, turns)
    return next((row for _, row in last if row.get("score") == 0), None)


def _recent_turns(run: HookRun, reply: str) -> list[Turn]:
    """Only the last is marked finished, so that no other is scored."""
    from beast_ledger.hooks.turns import recent_turns
    from beast_ledger.models.transcript.turn import Event, Message

    turns, position = recent_turns(run.path)
    last = turns[-1]
    if last.id not in ("", run.prompt_id):
        last.events.append(Event("gap", position + 1, "", "", None))
    last.status = "finished"
    last.messages.append(Message("reply", position + 2, None, reply, 0))
    return turns
