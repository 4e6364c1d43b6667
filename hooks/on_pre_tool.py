"""PreToolUse: the blocker, which is off by default, denies a call that keeps giving the same result."""

from __future__ import annotations

from beast_ledger.hooks.run import HookRun

_REPEATS_ALLOWED = 4


def handle(run: HookRun) -> None:
    run.is_recorded = False  # The batch records the call.
    if run.why_silent("blocker"):
        return
    from beast_ledger.hooks.calls import Recent, call_from_payload, is_asked_for
    from beast_ledger.models.detectors.spirals.alerts import assess, steps_needed
    from beast_ledger.models.detectors.spirals.steps import CALL, ID, PROMPT, step_of
    from beast_ledger.models.live import nudges

    settings = run.detector_settings
    recent = Recent(run, steps_needed(settings))
    call = call_from_payload(run, run.payload, set())
    intended = step_of(call, run.prompt_id)
    # Our own denials must not pass for a new result.
    denied = {
        kept["id"] for batch in recent.batches for kept in batch["calls"] if kept["outcome"] == "refused"
    }
    steps = [step for step in recent.steps if step[ID] not in denied]
    if not intended or not steps or any(steps[-1][part] != intended[part] for part in (CALL, PROMPT)):
        return
    _, _, alert = assess(steps, None, settings)
    if not alert or alert.kind != "repeated_call" or len(alert.call_ids) < _REPEATS_ALLOWED:
        return
    if not is_asked_for(run, alert, steps):
        run.is_recorded = True
        run.say(
            "blocker",
            *nudges.blocked(alert),
            [alert.reason, *recent.describe(alert.call_ids, run.row)],
            call.id,
        )
