"""A replay for the terminal: one line for each point."""

from collections.abc import Iterator

from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.timeline import FLAGS, KINDS, Point, Replay
from beast_ledger.reports.shared.text import counted, one_line


def replay_heading(replay: Replay, width: int) -> Iterator[str]:
    yield f"Session {one_line(replay.session_id, 60)} in {one_line(replay.project, 100)}"
    yield wording.replay_scope(replay)
    points = replay.points
    for name, curve in {
        "Live health": [point.health for point in points if point.health is not None],
        "Forensic health": [point.forensic_health for point in points if point.forensic_health is not None],
    }.items():
        drawn = f"{wording.sparkline(curve, max(10, width - 30))}  lowest {min(curve):.2f}" if curve else None
        yield f"{name:<16} {drawn or 'too few calls'}"
    poor = [profile for profile in replay.profiles if profile.turn_id and profile.status != "fitted"]
    for profile in replay.profiles:
        if not profile.turn_id or profile.status == "fitted":
            name = f"Effort, turn {profile.turn_number}" if profile.turn_id else "Effort"
            yield f"{name:<16} {wording.profile(profile)}"
    if poor:
        yield f"{'':<16} No envelope fits {counted(len(poor), 'long turn')}."
    kinds = [point.kind for point in points]
    flags = [f"{KINDS[kind].lower()} {kinds.count(kind):,}" for kind in FLAGS if kind in kinds]
    yield f"{'Flags':<16} {', '.join(flags) or 'none'}"


def replay_lines(replay: Replay, width: int) -> Iterator[str]:
    yield "\nEach call shows its mode, its live health and its forensic health."
    for point in replay.points:
        if point.kind == "prompt":
            yield f"\nTurn {point.turn_number}, {point.local_time or 'undated'}, {point.outcome}"
        lead, words = _parts(point)
        yield f"  {lead} {one_line(words, max(20, width - len(lead) - 3))}".rstrip()


def _parts(point: Point) -> tuple[str, str]:
    agent = f"[{one_line(point.agent_id[:7], 7)}] " if point.agent_id else ""
    if point.kind != "call":
        return f"{'!' if point.kind in FLAGS else ' '} {KINDS[point.kind]:<21}", agent + point.title
    live, forensic = (
        "   -" if each is None else f"{each:.2f}" for each in (point.health, point.forensic_health)
    )
    notes = [note for note in (point.outcome, point.is_stuck and "stuck") if note and note != "ok"]
    state = f"({', '.join(notes)}) " if notes else ""
    return f"  {point.mode:<11} {live} {forensic}", f"{agent}{state}{point.tool} {point.title}"
