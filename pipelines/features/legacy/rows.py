"""Turns one line of a legacy log into one row of our journal. The kind of log is told from the line."""

from collections.abc import Callable
from typing import Any, NamedTuple

from beast_ledger.models.blocklist.events import ACTOR_ALIASES, ACTORS, EVENTS, Event
from beast_ledger.models.detectors import dimensions
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.journal_values import cleaned, text
from beast_ledger.pipelines.features.blocklist.log import as_row
from beast_ledger.pipelines.features.legacy.fields import SkippedRowError, legacy_row, moment

Line = dict[str, Any]
Notes = Callable[[str], None]  # Told of each part of a row that is left out.

_SCORES: dict[object, int] = {0: 0, 1: 1, "0": 0, "1": 1}  # True and 1.0 equal 1.
_NOT_APPLICABLE = (None, "", "null", "none", "n/a", "na")
_TRACE_EVENTS = ("checkpoint", "warning", "suppressed", "block")
# autohealth read the wrong field of the hook's payload, so these were 1.0 whatever happened.
_UNMEASURED_SIGNALS = ("error_rate", "blind_retry", "null_edit")


def _session(line: Line) -> str:
    return text(line.get("session"), 256) or "unknown"


def _event(kind: str, line: Line, details: Line, *identity: object) -> JournalRow:
    body = {"kind": kind, "details": cleaned(details)}
    return legacy_row("legacy_event", moment(line.get("ts")), _session(line), body, kind, *identity)


def _rest(line: Line) -> Line:
    return {name: value for name, value in line.items() if name not in ("ts", "session", "schema_version")}


def _audit(line: Line, note: Notes) -> JournalRow:
    """`dims` decides each score, as it does in beast-mode's own sums. `leaks` only lends its quotes."""
    at, given = moment(line.get("ts")), line["dims"]
    if not isinstance(given, dict):
        raise SkippedRowError("`dims` is not a map")
    listed = line["leaks"] if isinstance(line.get("leaks"), list) else []
    leaks = {text(leak.get("dim")): leak for leak in reversed(listed) if isinstance(leak, dict)}
    scores = []
    for name, value in given.items():
        value = value.strip().lower() if isinstance(value, str) else value
        if value in _NOT_APPLICABLE:
            continue
        if name not in dimensions.ALL:
            note("a score of an unknown kind")
        elif isinstance(value, dict | list) or value not in _SCORES:
            note("a score that is neither 0 nor 1")
        else:
            leak = leaks.get(name, {}) if _SCORES[value] == 0 else {}
            said = {field: text(leak.get(field)) for field in ("quote", "fix") if text(leak.get(field))}
            scores.append({"dimension": name, "score": _SCORES[value], **said})
    if not scores:
        raise SkippedRowError("nothing was scored")
    version = "beast-mode-v2" if str(line.get("schema_version")) == "2" else "beast-mode-v1"
    return legacy_row("legacy_audit", at, _session(line), {"version": version, "scores": scores})


def _correction(line: Line, note: Notes) -> JournalRow:
    body = {"quote": text(line.get("user_quote"), 240), "pattern": text(line.get("matched_pattern"))}
    return legacy_row("legacy_correction", moment(line.get("ts")), _session(line), body)


def _injection(line: Line, note: Notes) -> JournalRow:
    if text(line.get("skipped_reason")).startswith("recursion_guard"):
        raise SkippedRowError("beast-mode's own model call, not a prompt")
    return _event("injection", line, _rest(line))


def _action_gap(line: Line, note: Notes) -> JournalRow:
    phrase, tail = text(line.get("intent_phrase")), text(line.get("tail_excerpt"))
    start = tail.lower().rfind(phrase.lower())
    return _event(
        "action_gap", line, _rest(line) | {"quote": tail[start:] if phrase and start >= 0 else phrase}
    )


def _trace(line: Line, note: Notes) -> JournalRow:
    details = _rest(line)
    if isinstance(signals := line.get("signals"), dict):
        details["signals"] = signals | {name: None for name in _UNMEASURED_SIGNALS if signals.get(name) == 1}
    # Its times are whole seconds, which several rows may share.
    return _event(
        "health_trace", line, details, *(str(line.get(name)) for name in ("event", "step", "tool", "count"))
    )


def _blocklist_event(line: Line, note: Notes) -> JournalRow:
    at, event, actor = moment(line.get("ts")), text(line.get("event")), text(line.get("actor"))
    if event not in EVENTS:
        raise SkippedRowError("an unknown event")
    if (actor := ACTOR_ALIASES.get(actor, actor)) not in ACTORS:
        raise SkippedRowError("an unknown actor")
    details = cleaned(line["details"]) if isinstance(line.get("details"), dict) else {}
    return as_row(Event(at, event, text(line.get("id"), 40) or None, actor, details))


def _left(reason: str) -> Callable[[Line, Notes], JournalRow]:
    def leave(line: Line, note: Notes) -> JournalRow:
        raise SkippedRowError(reason)

    return leave


class Kind(NamedTuple):
    name: str
    is_of: Callable[[Line], bool]
    read: Callable[[Line, Notes], JournalRow]


KINDS = (
    Kind("receipts", lambda line: "receipt_type" in line, _left("a receipt repeats a row of another log")),
    Kind("digest summaries", lambda line: "idle" in line, _left("a summary repeats a digest")),
    Kind("drift ledger", lambda line: "dims" in line, _audit),
    Kind("corrections", lambda line: "user_quote" in line, _correction),
    Kind("injections", lambda line: "injected" in line, _injection),
    Kind("action gaps", lambda line: "intent_phrase" in line, _action_gap),
    Kind("blocklist log", lambda line: "event" in line and "actor" in line, _blocklist_event),
    Kind("autohealth trace", lambda line: line.get("event") in _TRACE_EVENTS and "session" in line, _trace),
)
