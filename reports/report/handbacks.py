"""Says whether edited code was checked, for the report's page and its terminal summary."""

from beast_ledger.reports.report.model import Endings, Handbacks
from beast_ledger.reports.report.sentences import interval
from beast_ledger.reports.shared.share import Share
from beast_ledger.reports.shared.text import counted, one_line, percent


def _rate(share: Share) -> str:
    return f"{percent(share.rate)}; {interval(share)}"


def headline(endings: Endings) -> str:
    share = endings.unverified
    if not share.total:
        return "No finished turn edited code"
    return f"{share.count:,} of {counted(share.total, 'turn')} that edited code ended unchecked or failing"


def figures(endings: Endings) -> str:
    share, states = endings.unverified, endings.states
    spread = f"95% interval {interval(share)}" if share.sessions > 1 else interval(share)
    passed, failed, unchecked = states["checked"], states["failed"], states["unchecked"]
    unknown = f" In {states['unknown']:,} the record cannot tell." if states["unknown"] else ""
    return (
        f"That is {percent(share.rate)} ({spread}). After the last change, a check passed in "
        f"{passed:,}, failed in {failed:,} and never ran in {unchecked:,}.{unknown}"
    )


def next_message(endings: Endings) -> str:
    after = {
        "unchecked or failing turns": endings.corrected_after_unverified,
        "checked ones": endings.corrected_after_checked,
    }
    if not endings.corrected_after_unverified.total:
        after = {"checked turns": endings.corrected_after_checked}
    parts = [
        f"{each.count:,} of {each.total:,} {name} ({_rate(each)})"
        for name, each in after.items()
        if each.total
    ]
    if not parts:
        return ""
    caveat = " The work differed too, so this shows no cause." if parts[1:] else ""
    return f"Your next message was a correction after {', and after '.join(parts)}.{caveat}"


def highest(handbacks: Handbacks, names: dict[str, str]) -> str:
    if project := handbacks.highest_project:
        share = handbacks.projects[project].unverified
        return (
            f"Clearly worse than the rest: {one_line(names[project], 44)}, with "
            f"{share.count:,} of {share.total:,} turns ({_rate(share)})."
        )
    if len(handbacks.projects) < 2:
        return ""
    project, endings = max(handbacks.projects.items(), key=lambda item: item[1].unverified.rate_low or 0)
    share = endings.unverified
    nearest = (
        f" The nearest is {one_line(names[project], 44)}, with {share.count:,} of {share.total:,} turns."
    )
    return f"No project is clearly worse than the rest.{nearest if share.rate_low else ''}"
