"""What `beast search`, `sessions` and `compare` print."""

from itertools import groupby

import click

from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.browse import wording
from beast_ledger.reports.browse.model import Comparison, Found, Session
from beast_ledger.reports.browse.snippets import pieces
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.text import brief_interval, columns, counted, day_name, one_line, percent


def _names(projects: list[str | None]) -> dict[str | None, str]:
    names = short_names(sorted(set(filter(None, projects))))
    return {project: one_line(names[project], 24) if project else "no project" for project in projects}


def _short_id(session_id: str) -> str:
    """Some agents' ids begin with the time, or with a prefix that they all share."""
    is_random = session_id[8:9] == "-" and session_id[14:15] == "4"
    return one_line(session_id[:8] if is_random else session_id, 40)


def _facts(*facts: str | None) -> str:
    return click.style(" · ".join(one_line(fact, 40) for fact in facts if fact), dim=True)


def _heading(session_id: str, title: str | None) -> str:
    name = click.style(one_line(title or "Untitled", 100), bold=True)
    return f"{click.style(_short_id(session_id), 'cyan')}  {name}"


def search_text(found: Found, is_one_session: bool) -> str:
    if not found.hits:
        return "Nothing holds all of those words. Try fewer, or parts of them."
    lines, names, shown = [], _names([hit.project for hit in found.hits]), 0
    for _, group in groupby(found.hits, lambda hit: hit.session_id):
        first, *rest = group
        shown += 1 + len(rest) * is_one_session
        count = None if is_one_session else counted(first.session_hit_count, "match", "matches")
        lines.append(_heading(first.session_id, first.title))
        lines.append(
            f"  {_facts(names[first.project], first.agent, day_name(first.occurred_at.date()), count)}"
        )
        for hit in (first, *rest):
            marked = (
                click.style(text, "yellow") if is_hit else text
                for text, is_hit in pieces(hit.snippet, found.terms)
            )
            lines.append(f"  {click.style(f'{wording.SPEAKERS[hit.kind]:<5}', dim=True)} {''.join(marked)}")
        lines.append("")
    where = "" if is_one_session else f" in {counted(found.group_count, 'session')}"
    more = f" Showing {shown:,}: narrow it, or raise --limit." * (shown < found.group_count)
    return "\n".join([*lines, f"{counted(found.hit_count, 'match', 'matches')}{where}.{more}"])


def sessions_text(sessions: list[Session], total: int) -> str:
    lines, names = [], _names([session.project for session in sessions])
    for each in sessions:
        when = f"{day_name(each.ended_at.date())} {each.ended_at:%H:%M}"
        sizes = (counted(each.turn_count, "turn"), f"{wording.compact(each.tokens)} tokens")
        flags = click.style(f"  {counted(each.flag_count, 'flag')}", "yellow") * bool(each.flag_count)
        lines.append(_heading(each.session_id, each.title) + flags)
        lines.append(f"  {_facts(names[each.project], each.branch, each.agent, each.model, when, *sizes)}")
    more = f" Showing {len(sessions):,}: narrow it, or raise --limit." * (len(sessions) < total)
    return (
        "\n".join([*lines, "", f"{counted(total, 'session')}.{more}"]) if sessions else "No session matches."
    )


def _cell(share: Share) -> str:
    if share.rate_low is None or share.rate_high is None:
        return "no data"
    spread = brief_interval(share.rate_low, share.rate_high)
    return f"{percent(share.rate):>4} {share.count:,}/{share.total:,} [{spread}]"


def comparison_text(comparison: Comparison) -> str:
    lines = [
        f"{letter}: {one_line(side.label, 80)} "
        f"({counted(side.sessions, 'session')}, {counted(side.turns, 'turn')})"
        for letter, side in zip("AB", comparison.sides, strict=True)
    ]
    verdicts = {"first_higher": "A is worse", "second_higher": "B is worse", "cant_tell": "can't tell"}
    rows = [
        (
            one_line(wording.measure_name(each.measure), 40),
            _cell(each.first),
            _cell(each.second),
            verdicts[each.verdict],
        )
        for each in comparison.measures
    ]
    lines += ["", columns([("", "   A", "   B", ""), *rows]), ""] if rows else [""]
    return "\n".join([*lines, click.style(one_line(wording.conclusion(comparison), 400), bold=True)])
