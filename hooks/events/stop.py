"""Stop: record the reply, and hold the stop over a false claim, a guard or a stated intent.

That forces another model request, so every doubt means silence, and a stop is never held twice running.
"""

from __future__ import annotations

from beast_ledger.hooks.run import HookRun
from beast_ledger.models.text.clipping import PROSE_CHARS, clip, digest
from beast_ledger.models.text.redaction import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.turns import Record

FAINTEST_CLAIM = 0.3
_KEPT_CHARS = 4_000  # The transcript has the rest.


def handle(run: HookRun) -> None:
    reply = redact(run.text("last_assistant_message"))
    run.row["text"] = clip(reply, _KEPT_CHARS)
    if not (reply and run.snapshot and _may_hold_the_stop(run)):
        return
    reply = clip(reply, PROSE_CHARS)
    if not run.why_silent("claim_gate"):
        _gate_claim(run, reply)
    if not run.has_had_its_say and run.snapshot.get("has_stop_guards") and not run.why_silent("guards"):
        _hold_for_guards(run, run.snapshot, reply)
    if not run.has_had_its_say and run.may_say_once("action_gate"):
        _gate_action(run, reply)


def _may_hold_the_stop(run: HookRun) -> bool:
    payload = run.payload
    if payload.get("stop_hook_active") or payload.get("background_tasks") or payload.get("session_crons"):
        return False
    if payload.get("permission_mode") == "plan":  # It may only plan there.
        return False
    # In a script, the forced reply would replace the result.
    return run.setting("stop_gates_when_headless") or not run.client.is_headless(run)


def _records(run: HookRun, reply: str) -> Iterator[Record]:
    """Only the last turn is marked finished, so that no other is scored."""
    from beast_ledger.hooks.turns import widening

    for record in widening(run, run.row | {"text": reply}):
        record.turns[-1].status = "finished"
        yield record


def _gate_claim(run: HookRun, text: str) -> None:
    from beast_ledger.models.detectors.claims.reading import Reply

    reply = Reply(text)
    claim = reply.strongest_claim()
    if claim is None or claim.confidence < FAINTEST_CLAIM:
        return
    from beast_ledger.models.detectors.claims.detector import Verification
    from beast_ledger.models.live.claim_gate import objection_to, reaches_the_evidence

    for record in _records(run, text):
        detector = Verification(run.detector_settings)
        detector.trail.keeps_all = True
        for turn in record.turns[:-1]:
            detector.observe(turn)
        found = objection_to(reply, record.turns[-1], detector)
        if not record.is_cut or reaches_the_evidence(reply, detector):
            break
    if found is None or (found.kind == "unchecked" and not run.setting("claim_gate_when_unchecked")):
        return
    if run.is_first(f"claim_gate.{digest(' '.join(found.call_ids))}"):
        from beast_ledger.models.live import nudges

        evidence = [f"The agent said: {found.quote}", found.evidence, *found.call_ids]
        run.say("claim_gate", *nudges.claim(found.reason, found.quote), evidence)


def _hold_for_guards(run: HookRun, snapshot: Row, reply: str) -> None:
    from beast_ledger.hooks import guarding

    for firing in guarding.at_stop(run, snapshot, reply):
        call = firing.finding.call
        if run.is_first(f"guard.{digest(firing.guard.id + (call.id if call else run.prompt_id))}"):
            guarding.announce(run, firing)


def _gate_action(run: HookRun, reply: str) -> None:
    from beast_ledger.models.detectors.announcements.detector import ActionOverAnnouncement, closing_intent
    from beast_ledger.models.live import nudges

    if not closing_intent(reply):
        return
    *_, last = map(ActionOverAnnouncement(run.detector_settings).observe, next(_records(run, reply)).turns)
    leak: Row | None = next((row for _, row in last if row.get("score") == 0), None)
    if leak and run.is_first("action_gate"):
        evidence = [f"The agent said: {leak['quote']}", leak["evidence"]]
        run.say("action_gate", *nudges.action(leak["quote"]), evidence)
