"""What the app and its commands call things."""

from __future__ import annotations

import re
import shlex
from datetime import date, timedelta
from typing import TYPE_CHECKING

from beast_ledger.reports.shared.text import counted
from beast_ledger.reports.shared.wording import FINDINGS, dimension_name

if TYPE_CHECKING:
    from beast_ledger.reports.browse.model import Comparison, Contrast

SORTS = ("time", "title", "project", "branch", "agent", "model", "turns", "tokens", "flags")
PLACES = {"prompt": "Prompts", "reply": "Replies", "command": "Commands", "path": "Paths"}
SPEAKERS = {"prompt": "You", "reply": "Agent", "command": "Ran", "path": "File"}
STATUSES = {
    "open": "Not yet settled",
    "standing": "Not dismissed",
    "confirmed": "Confirmed",
    "dismissed": "Dismissed",
    "all": "All",
}
COMPARED = ("model", "agent", "project", "period")
MEASURES = {
    "unchecked": "Left code unchecked or failing",
    "verification_by_evidence": "Claimed success without evidence",
    "correction": "Was corrected by you",
    "rework_loop": "Had work sent back",
    "interruption": "Was interrupted by you",
    "weakened_test": "Weakened a failing test",
    "bypass": "Got round a safeguard",
    "spiral": "Went round in circles",
    "action_over_announcement": "Said it would act, then stopped",
    "parallelism": "Read things one by one",
    "scope": "Left part of the job undone",
    "depth": "Treated a symptom",
    "boldness": "Misjudged the risk",
}
# What `beast changes` calls some of them.
MEASURE_OF_METRIC = {
    "corrections": "correction",
    "rework_loops": "rework_loop",
    "spirals": "spiral",
    "interruptions": "interruption",
}
_CHANCES = {"unchecked": "turns that edited code", "rework_loop": "answered turns"}
EVENTS = {
    "api_error": "The model could not be reached",
    "compaction": "The conversation was summarised here, to make room",
    "gap": "A line of the transcript could not be read",
    "interruption": "You interrupted",
    "notification": "A background job finished",
}
ASIDES = {
    "queued_prompt": "You, while it worked",
    "refusal": "You refused the call",
    "plan": "You approved a plan",
}
COMPARE_METHOD = (
    "Ranges are 95% intervals, which allow for the turns of one session being alike. A side is called "
    "worse only where the interval of the gap leaves out zero and each side has five sessions. Among this "
    "many measures, one may stand out by chance."
)
_AGENTS = {
    "claude-code": ("Claude Code", "claude --resume"),
    "codex": ("Codex", "codex resume"),
    "gemini": ("Gemini CLI", "gemini --resume"),
    "copilot": ("Copilot CLI", "copilot --resume"),
    "opencode": ("OpenCode", "opencode --session"),
}
# Shells disagree on how a quotation mark is quoted, and a leading dash would make an option.
_UNQUOTABLE = re.compile(r"^-|['‘’‚‛]|\\$")


def agent_name(agent: str | None) -> str:
    return _AGENTS[agent][0] if agent in _AGENTS else agent or ""


def argument(text: str | None) -> str | None:
    """Untrusted text as one word of a command to paste, or None where no quoting is safe in every shell."""
    return shlex.quote(text) if text and text.isprintable() and not _UNQUOTABLE.search(text) else None


def resume_command(agent: str, session_id: str, cwd: str | None) -> str | None:
    if agent not in _AGENTS or not (name := argument(session_id)):
        return None
    folder = argument(cwd)
    return f"{f'cd {folder} && ' if folder else ''}{_AGENTS[agent][1]} {name}"


def measure_name(measure: str) -> str:
    return MEASURES.get(measure) or dimension_name(measure)


def chances(measure: str) -> str:
    return _CHANCES.get(measure) or (FINDINGS[measure].chances if measure in FINDINGS else "scored turns")


def compact(count: int) -> str:
    for size, unit in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if count >= 0.9995 * size:
            return f"{count / size:.{count < 9.95 * size:d}f}{unit}"
    return str(count)


def periods_around(day: date) -> dict[str, str]:
    """The query that compares the month before a day with the month from it."""
    before, last, after = (day + timedelta(days) for days in (-30, -1, 29))
    return {"a": f"{before}..{last}", "b": f"{day}..{after}"}


def scope_of(query: dict[str, str], by: str, name: str) -> dict[str, str]:
    """The query that chooses one side's turns."""
    kept = {
        key: query[key] for key in ("project", "agent", "model", "branch", "since", "until") if key in query
    }
    return kept | (
        dict(zip(("since", "until"), name.split(".."), strict=True)) if by == "period" else {by: name}
    )


def verdict(comparison: Comparison, contrast: Contrast) -> str:
    if contrast.verdict == "cant_tell":
        return "Can’t tell"
    return f"Worse: {comparison.sides[contrast.verdict == 'second_higher'].label}"


def gap(contrast: Contrast) -> str:
    if not (found := contrast.difference):
        return "one side has no such turns"
    value, low, high = (f"{round(100 * each):+d}" for each in (found.value, found.low, found.high))
    return f"{value} point{'s' * (value[1:] != '1')} ({low} to {high})".replace("-", "−").replace("+0", "0")


def conclusion(comparison: Comparison) -> str:
    if empty := [side.label for side in comparison.sides if not side.turns]:
        return f"Can’t tell: there are no turns in {' or '.join(empty)}."
    verdicts = [contrast.verdict for contrast in comparison.measures]
    counts = [verdicts.count(name) for name in ("first_higher", "second_higher")]
    worse = [f"{side.label} did worse on {n}" for side, n in zip(comparison.sides, counts, strict=True) if n]
    if not worse:
        return "Can’t tell them apart: every gap could be chance."
    rest = " On the rest, can’t tell." * ("cant_tell" in verdicts)
    return f"Of {counted(len(verdicts), 'measure')}, {' and '.join(worse)}.{rest}"
