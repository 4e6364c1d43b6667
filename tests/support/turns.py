"""Builds turns for detector tests, through the same redaction and clipping as the archive."""

from itertools import count

from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.text.clipping import keep_input, keep_prose, keep_result
from beast_ledger.models.transcript import tools
from beast_ledger.models.transcript.turn import Call, Event, Message, Turn
from beast_ledger.pipelines.steps.scoring.detectors import all_detectors

_numbers = count(1)


def call(tool, result="", outcome="ok", agent_id=None, task_id=None, **arguments):
    kind = tools.kind_of(tool)
    kept, input_digest = keep_input(arguments)
    text, digest, chars = keep_result(result, kind)
    call_id = f"call-{next(_numbers)}"
    return Call(
        call_id,
        0,
        "",
        agent_id,
        tool,
        kind,
        kept,
        input_digest,
        outcome,
        text,
        digest,
        chars,
        task_id,
        "/app",
    )


def bash(command, result="", **rest):
    rest.setdefault("outcome", "failed" if result.startswith("Exit code") else "ok")
    return call("Bash", result, command=command, **rest)


def read(path, result="1\tcontent", **rest):
    return call("Read", result, file_path=path, **rest)


def edit(path, old="before", new="after", result="The file has been updated.", **rest):
    return call("Edit", result, file_path=path, old_string=old, new_string=new, **rest)


def event(kind, text="", detail="", tool_call_id=None):
    return Event(kind, 0, detail, text, tool_call_id)


def turn(prompt, *steps, kind="human", status="finished", **flags):
    """Each step is an event, or one response: prose, a call, or a list of those sent together."""
    built = Turn(f"turn-{next(_numbers)}", next(_numbers), kind, status, keep_prose(prompt), **flags)
    for step in steps:
        if isinstance(step, Event):
            step.position = next(_numbers)
            built.events.append(step)
            continue
        parts = step if isinstance(step, list) else [step]
        calls = [part for part in parts if isinstance(part, Call)]
        text = keep_prose("\n\n".join(part for part in parts if isinstance(part, str)))
        agent_id = calls[0].agent_id if calls else None
        message = Message(f"message-{next(_numbers)}", next(_numbers), agent_id, text, 100)
        built.messages.append(message)
        for sent in calls:
            sent.position, sent.message_id = next(_numbers), message.id
        built.calls += calls
    return built


def findings(detector_class, *turns, table="score_observations", **settings):
    """Run a detector over a session, and return the last turn's rows for one table."""
    detector = detector_class(DetectorSettings(**settings))
    *_, last = (detector.observe(each) for each in turns)
    return [row for name, row in last if name == table]


def flag_kinds(turns):
    """What any detector holds against the last of a session's turns."""
    detectors = [each(DetectorSettings()) for each in all_detectors()]
    *_, last = ([found for detector in detectors for found in detector.observe(each)] for each in turns)
    named = {"spiral_alerts": "spiral", "correction_readings": "correction"}
    return {
        named.get(table) or row.get("kind") or row.get("signal") or row.get("dimension")
        for table, row in last
        if row.get("is_flagged") or row.get("score") == 0 or table in ("spiral_alerts", "signal_events")
    }
