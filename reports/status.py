"""What `beast status` prints."""

from datetime import UTC, datetime

import msgspec

from beast_ledger.reports.shared.text import columns, counted, day_name, future_turns, printable, size


class Status(msgspec.Struct):
    home: str
    sources: list[str]
    is_synthetic: bool
    has_ledger: bool = False
    is_installed: bool = False
    is_paused: bool = False
    is_judge_on: bool = False
    ledger_bytes: int = 0
    disk_bytes: int = 0
    refreshed_at: datetime | None = None
    as_of: str | None = None
    last_turn_day: str | None = None
    files_read: int = 0
    files_waiting: int = 0
    are_scores_stale: bool = False  # A detector, or a setting that it uses, has changed.
    sessions: int = 0
    turns: int = 0
    future_turns: int = 0
    tool_calls: int = 0
    scores: int = 0
    unscored_sessions: int = 0
    rejected_lines: int = 0
    is_trial_running: bool = False
    advice: list[str] = []
    problems: list[str] = []


def _ago(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 120:
        return f"{counted(minutes, 'minute')} ago"
    return f"{minutes // 60} hours ago" if minutes < 2880 else f"{minutes // 1440} days ago"


def status_text(status: Status) -> str:
    lines = [("Home", status.home + (" (synthetic demo data)" if status.is_synthetic else ""))]
    lines += [("Transcripts", source) for source in status.sources]
    waiting = counted(status.files_waiting, "file")
    if status.has_ledger:
        since = "up to date"
        if status.files_waiting:
            since = f"{waiting} new or changed since; run `beast refresh`"
        elif status.are_scores_stale:
            since = "the detectors or their settings have changed since; run `beast refresh`"
        refreshed = _ago(status.refreshed_at) if status.refreshed_at else "never in full"
        lines += [
            ("Ledger", _holdings(status)),
            ("Latest turn", day_name(status.last_turn_day) if status.last_turn_day else "none"),
            ("Refreshed", f"{refreshed}; {since}"),
        ]
    else:
        lines.append(("Ledger", f"none yet; {waiting} found. Run `beast report`, or try `beast demo`."))
    hooks = "installed" if status.is_installed else "not installed; `beast install` adds live feedback"
    pause = ", but paused until `beast resume`" if status.is_paused and status.is_installed else ""
    lines.append(("Hooks", hooks + pause))
    lines.append(("Judge", "on; see `beast judge status`" if status.is_judge_on else "off"))
    if status.is_trial_running:
        lines.append(("Trial", "running; see `beast trial status`"))
    lines += [("Advice", advice) for advice in status.advice]
    lines.append(("Disk", f"{size(status.disk_bytes)}, of which the ledger is {size(status.ledger_bytes)}"))
    if status.future_turns:
        lines.append(("Clock", future_turns(status.future_turns)))
    if status.as_of:
        lines.append(("Rates", f"as of {day_name(status.as_of)}, until the next `beast refresh`"))
    if status.unscored_sessions:
        lines.append(("Unscored", f"{counted(status.unscored_sessions, 'session')} that left no transcript"))
    if status.rejected_lines:
        rejected = counted(status.rejected_lines, "line")
        lines.append(("Rejected", f'{rejected}; see `beast sql "from rejected_lines"`'))
    lines += [("Problem", problem) for problem in status.problems] or [("Problems", "none")]
    return printable(columns(lines))


def refresh_text(status: Status, has_run: bool) -> str:
    if not status.files_read:
        return printable(f"There are no transcripts in {', '.join(status.sources)}. Try `beast demo`.")
    rejected = (
        f" {counted(status.rejected_lines, 'line')} could not be read." if status.rejected_lines else ""
    )
    return f"{'Refreshed' if has_run else 'Nothing new'}. The ledger holds {_holdings(status)}.{rejected}"


def _holdings(status: Status) -> str:
    counts = {"session": status.sessions, "turn": status.turns, "tool call": status.tool_calls}
    return (
        f"{', '.join(counted(n, noun) for noun, n in counts.items())} and {counted(status.scores, 'score')}"
    )
