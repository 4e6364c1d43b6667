"""PreToolUse: the user's guards, the question before the agent clears itself, and the blocker."""

from __future__ import annotations

from beast_ledger.hooks.run import HookRun, name_of
from beast_ledger.models.live.clearing import clearing_by
from beast_ledger.models.transcript.tools import kind_of
from beast_ledger.models.transcript.turn import Call

_REPEATS_ALLOWED = 4


def handle(run: HookRun) -> None:
    run.is_recorded = False  # The batch records the call.
    call = _intended(run)
    if not run.why_silent("blocker"):
        _block_repeat(run)
    if not run.why_silent("ask_before_clearing") and (deed := clearing_by(call, run.home)):
        from beast_ledger.models.live import nudges

        can_ask = run.client.can_ask
        words = nudges.clearing(deed, can_ask)
        run.say(
            "ask_before_clearing", *words, [f"It tried to {deed}."], call.id, "ask" if can_ask else "deny"
        )
    is_needed_later = call.kind == "shell" and run.client.may_not_report_a_command
    if run.snapshot and run.snapshot.get("guards") and not run.why_silent("guards"):
        from beast_ledger.hooks import guarding

        is_needed_later |= guarding.at_call(run, run.snapshot, call)
    if denials := [each for each in run.said if each["action"] == "deny"]:
        run.said = denials
    elif run.said and not run.client.hears_before_a_call:
        run.row["waiting"], run.said, is_needed_later = run.said, [], True
    if is_needed_later and not denials:
        from beast_ledger.hooks.calls import as_row, call_from_payload

        run.row["intended"] = as_row(call_from_payload(run, run.payload | {"outcome": "unknown"}, set()))
    run.is_recorded = run.has_had_its_say or "intended" in run.row


def _intended(run: HookRun) -> Call:
    """Whole and unredacted, as a guard must see all of it. It is never stored."""
    tool, arguments = name_of(run.payload.get("tool_name")) or "unknown", run.payload.get("tool_input")
    where = (name_of(run.payload.get("tool_use_id")) or run.row["id"], 0, run.row["id"], run.agent_id)
    given = arguments if isinstance(arguments, dict) else {}
    return Call(*where, tool, kind_of(tool), given, "", "unknown", "", "", 0, None, run.row["cwd"])


def _block_repeat(run: HookRun) -> None:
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
        run.say(
            "blocker",
            *nudges.blocked(alert),
            [alert.reason, *recent.describe(alert.call_ids, run.row)],
            call.id,
            "deny",
        )
