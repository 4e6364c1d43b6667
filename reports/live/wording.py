"""What the user reads of the live loop: status and drift lines, the switches, and the last nudge."""

import textwrap
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from beast_ledger.models.live.drift import Drift
from beast_ledger.reports.shared.text import percent, printable

_SHORT_NAMES = {
    "verification_by_evidence": "claims",
    "action_over_announcement": "intent",
    "parallelism": "reads",
}
_LEAKS_SHOWN = 3
_FEEDBACK = {
    "constitution": "Your Constitution, at the start of a session and after a compaction",
    "drift": "Its commonest faults of the last 7 days, before a prompt, when they have changed",
    "phrases": "The top five active phrases of the blocklist, within that block",
    "spiral": "A nudge when it keeps repeating a call, an error or an edit",
    "test_gate": "That it weakened a test that had just failed",
    "bypass_gate": "That it went round a git hook that had just refused it",
    "claim_gate": "At a stop: that its claim is contradicted, or the code changed since the check it names",
    "guards": "Your own rules: see `beast guard`",
    "ask_before_clearing": "That it must ask you before it changes a guard or dismisses a flag",
    "parallelism_gate": "Once a session: that it sent independent reads one by one",
    "action_gate": "Once a session, at a stop: that its reply ends on a stated intent",
    "blocker": "A denial of a call that has given the same result four times running",
}
SWITCHES = _FEEDBACK | {
    "repeat_drift": "Show the drift before every prompt, even when it has not changed",
    "claim_gate_when_unchecked": "Also gate a claim when nothing ran since the last edit",
    "stop_gates_when_headless": "Also gate stops under `claude -p`, where the new reply replaces the result",
}


@dataclass(frozen=True)
class Nudge:
    kind: str
    said_at: datetime
    session_id: str
    text: str
    evidence: list[str]


def _short(dimension: str) -> str:
    return _SHORT_NAMES.get(dimension, dimension)


def rates_line(index: dict[str, Any] | None, leak_rates: list[dict[str, Any]]) -> str:
    if not index or not index["applicable"]:
        return "no scores in 7d"
    leaking = sorted((row for row in leak_rates if row["leaks"]), key=lambda row: -row["rate"])
    leaks = ", ".join(f"{_short(row['dimension'])} {percent(row['rate'])}" for row in leaking[:_LEAKS_SHOWN])
    return f"{percent(index['rate'])} of {index['applicable']}" + (f" | faults: {leaks}" if leaks else "")


def drift_line(drifts: list[Drift]) -> str:
    rates = ", ".join(f"{_short(drift.dimension)} {percent(drift.rate)}" for drift in drifts)
    return (
        f"showed the agent its faults of the last 7 days: {rates}."
        if drifts
        else "showed the agent its blocklist."
    )


def what_will_be_said(snapshot: dict[str, Any], constitution_path: str, is_observing: bool) -> str:
    if is_observing:
        return "The agent will be told nothing: the hooks only record."
    lines = ["The agent will be told:"]
    lines += [f"  {name:<19}  {about}" for name, about in _FEEDBACK.items() if snapshot["switches"][name]]
    lines += [
        "",
        f"Edit the Constitution at {constitution_path}",
        "`beast switch NAME off` stops one of these.",
    ]
    if drift := snapshot["drift"].get("text") if snapshot["switches"]["drift"] else None:
        lines += [
            "",
            "Its drift now, to which a quote from the same project is added:",
            textwrap.indent(drift, "  "),
        ]
    else:
        lines.append("There is no drift to show yet.")
    return printable("\n".join(lines))


def nudge_text(nudge: Nudge) -> str:
    guard = nudge.kind.partition(":")[2].partition(":")[2]
    lines = [
        f"{nudge.said_at.astimezone():%Y-%m-%d %H:%M}, session {nudge.session_id}",
        "",
        "The agent was told:",
        textwrap.indent(nudge.text, "  "),
        "",
        "Because:",
        textwrap.indent("\n".join(nudge.evidence), "  "),
        "",
        f"To stop these: beast guard off {guard}"
        if guard
        else f"To stop these: beast switch {nudge.kind} off",
    ]
    return printable("\n".join(lines))
