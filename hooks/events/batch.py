"""PostToolBatch: record the calls, then nudge on a shortcut, a spiral or reads sent one by one.

It is the only event that sees every call, failed edits and denials included, in order and one at a time.
"""

from __future__ import annotations

from beast_ledger.hooks.calls import Recent, as_row, call_from_payload, calls_in, is_asked_for, is_same_call
from beast_ledger.hooks.files import safe_name
from beast_ledger.hooks.run import HookRun, number_from, row_prefix
from beast_ledger.models.detectors.spirals.alerts import assess, steps_needed
from beast_ledger.models.detectors.spirals.steps import step_of, was_interrupted
from beast_ledger.models.live import nudges
from beast_ledger.models.live.shortcut_gates import may_be_shortcut, shortcuts_among

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.shapes import Alert
    from beast_ledger.models.transcript.turn import Call

_MOST_CALLS = 200
_SHORTEST_RUN = 3  # Hooks don't see the agent's prose, so two in a row are too often dependent.
_PROMPT_SEARCH_BYTES = 1024 * 1024


def handle(run: HookRun) -> None:
    recent = Recent(run, steps_needed(run.detector_settings))
    sent = [each for each in run.payload["tool_calls"][:_MOST_CALLS] if isinstance(each, dict)]
    calls = [call_from_payload(run, each, recent.failed_ids) for each in sent]
    calls = [call for call in calls if call.id not in recent.seen_ids]
    run.row["calls"] = [as_row(call) for call in calls]
    run.row["calls_since_alert"] = recent.calls_since_alert
    if not run.client.hears_before_a_call:
        _say_what_waited(run, calls)
    if not calls or any(map(was_interrupted, calls)):
        return
    alert = _follow_spiral(run, recent, calls)
    if all(map(_is_look, calls)):
        run.row["only_looks"] = True  # Last in the row, where `turns.py` finds it without parsing.
    _gate_shortcuts(run, calls)
    if alert and not run.why_silent("spiral") and run.is_first(f"spiral.{safe_name(alert[0].id)}"):
        call, found = alert
        evidence = [found.reason, *recent.describe(found.call_ids, run.row)]
        run.say("spiral", *nudges.spiral(found), evidence, call.id)
    elif (
        len(calls) == 1
        and run.client.has_batches
        and run.agent_id is None
        and run.may_say_once("parallelism_gate")
    ):
        _gate_parallelism(run, recent, calls[0])


def _say_what_waited(run: HookRun, calls: list[Call]) -> None:
    for row in run.earlier_rows(_PROMPT_SEARCH_BYTES, row_prefix("PreToolUse", run.agent_id)):
        if row["prompt_id"] != run.row["prompt_id"]:
            return
        is_for_it = any(is_same_call(row.get("intended"), call) for call in calls)
        if is_for_it and row.get("waiting") and run.is_first(f"waited.{row['id']}"):
            run.said += row["waiting"]
            return


def _gate_shortcuts(run: HookRun, calls: list[Call]) -> None:
    gates = [gate for gate in ("test_gate", "bypass_gate") if not run.why_silent(gate)]
    wanted = {call.id for call in calls if gates and may_be_shortcut(call)}
    if not wanted:
        return
    from beast_ledger.hooks.turns import whole_record, with_expansion

    turns = with_expansion(run, whole_record(run, run.row).turns)
    for gate, call, how in shortcuts_among(wanted, turns, run.detector_settings.check_commands):
        if gate in gates and run.is_first(f"{gate}.{safe_name(call.id)}"):
            gates.remove(gate)
            run.say(gate, *nudges.shortcut(gate, how), [how, call.id], call.id)


def _follow_spiral(run: HookRun, recent: Recent, calls: list[Call]) -> tuple[Call, Alert] | None:
    """Fold the calls in as the replay does, whether or not anything will be said."""
    settings, steps, since = run.detector_settings, recent.steps, recent.calls_since_alert
    interval = int(number_from("AUTOHEALTH_INTERVAL", 1, 1, 10_000))
    count = recent.batches[-1].get("call_count", 0) if recent.batches else 0
    first = None
    for call, kept in zip(calls, run.row["calls"], strict=True):
        kept["step"] = step_of(call, run.prompt_id)
        if kept["step"] is None:
            continue
        steps.append(kept["step"])
        count, since = count + 1, None if since is None else since + 1
        kept["health"], run.row["signals"], alert = assess(steps[-steps_needed(settings) :], since, settings)
        if alert and count % interval == 0 and not is_asked_for(run, alert, steps):
            kept["alert_kind"], since = alert.kind, 0
            first = first or (call, alert)
    run.row["calls_since_alert"], run.row["call_count"] = since, count
    return first


def _gate_parallelism(run: HookRun, recent: Recent, call: Call) -> None:
    batches = [batch for batch in recent.batches if batch["prompt_id"] == run.row["prompt_id"]]
    earlier = [calls_in(batch) for batch in batches[1 - _SHORTEST_RUN :]]
    if len(earlier) < _SHORTEST_RUN - 1 or not all(map(_is_lone_look, [*earlier, [call]])):
        return
    prompt = next(run.earlier_rows(_PROMPT_SEARCH_BYTES, row_prefix("UserPromptSubmit")), None)
    # Words typed among the calls may have asked for them.
    if prompt is None or prompt["at"] > batches[1 - _SHORTEST_RUN]["at"]:
        return
    from beast_ledger.models.detectors.parallelism.detector import describe_run
    from beast_ledger.models.detectors.parallelism.independence import sent_one_by_one

    for reads in sent_one_by_one(prompt.get("text", ""), [*map(calls_in, batches), [call]]):
        if len(reads) >= _SHORTEST_RUN and reads[-1] is call and run.is_first("parallelism_gate"):
            evidence = recent.describe([read.id for read in reads], run.row)
            run.say("parallelism_gate", *nudges.parallelism(describe_run(reads)), evidence, call.id)


def _is_lone_look(batch: list[Call]) -> bool:
    return len(batch) == 1 and _is_look(batch[0])


def _is_look(call: Call) -> bool:
    if call.kind != "shell":  # Spares importing the reading of commands.
        return call.kind in ("read", "search")
    from beast_ledger.models.reading.commands.calls import is_read_only

    return is_read_only(call)
