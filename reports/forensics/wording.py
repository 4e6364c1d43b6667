"""The sentences that the forensic pages and their terminal forms share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from beast_ledger.reports.shared.text import brief_interval, counted, percent

if TYPE_CHECKING:  # These import NumPy.
    from beast_ledger.models.forensics.savings import Amount
    from beast_ledger.reports.forensics.summary import Accuracy, Episode, Summary, Timing
    from beast_ledger.reports.forensics.timeline import Profile, Replay
    from beast_ledger.reports.shared.share import Share

BIG_SESSION_CALLS = 100
TRIGGERS = {"alert": "live alert", "cycle": "cycle", "long_run": "long run", "health_dip": "health dip"}
PREDICTORS = {
    "commonest": "The commonest",
    "repeat_last": "Repeat the last",
    "first_order": "First order",
    "second_order": "Second order",
}
CHAINS = {
    ("tool", "call"): "Next tool",
    ("tool", "run"): "Next different tool",
    ("mode", "call"): "Next mode",
    ("mode", "run"): "Next different mode",
}
WHAT_IF = (
    "A what-if, not a measurement: it assumes the recovery that it prices, takes a call that is not stuck "
    "to be useful, and leaves out what false alarms cost."
)
NO_CALLS = "Not enough data: the ledger holds no tool calls."
_BLOCKS = "▁▂▃▄▅▆▇█"
_FEWEST_FOR_TIMING = 10


def rounded(count: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(count) >= size * 0.9995:
            return f"{count / size:.3g}{letter}"
    return str(round(count))


def fine_percent(share: float | None) -> str:
    if share is None:
        return "no data"
    places = 1 if abs(share) >= 0.01 else 2 if abs(share) >= 0.001 else 3
    return f"{share * 100:z.{places}f}%" if share else "0%"


def amount(of: Amount) -> str:
    return f"{of.calls:z,.{0 if abs(of.calls) >= 10 else 1}f} calls, {rounded(of.tokens)} tokens"


def interval(of: Amount) -> str:
    if of.share_low is None:
        return "no interval"
    return f"{fine_percent(of.share_low)} to {fine_percent(of.share_high)}"


def what_if_rows(summary: Summary) -> list[tuple[str, str, Amount]]:
    """These are never shown apart."""
    main, what_if = summary.main_scenario, summary.what_if
    return [
        ("Simulated saving", f"With a {percent(main.recovery)} chance of recovery at each call", main.saving),
        ("Placebo", "The same simulation with no bias", what_if.placebo),
        ("Net of placebo", "What the bias itself adds", main.net),
        ("Ceiling", "Observed in flagged episodes, after the first flag", what_if.ceiling),
    ]


def scope(summary: Summary) -> str:
    return (
        f"{counted(summary.sessions, 'session')} with {counted(summary.tool_calls, 'tool call')} "
        f"and {rounded(summary.tokens)} tokens, cache reads included"
    )


def replay_scope(replay: Replay) -> str:
    return (
        f"{replay.day}: {counted(replay.turn_count, 'turn')}, {counted(replay.call_count, 'tool call')} "
        f"and {rounded(replay.tokens)} tokens, cache reads included"
    )


def triggers(names: Sequence[str]) -> str:
    return ", ".join(TRIGGERS[name] for name in names)


def episode_cost(calls: int, tokens: float, stuck_calls: int, stuck_tokens: float) -> str:
    if not calls:
        return "no call followed in that turn"
    stuck = f", {stuck_calls:,} stuck ({rounded(stuck_tokens)})" * bool(stuck_calls)
    return f"{counted(calls, 'call')} and {rounded(tokens)} tokens followed{stuck}"


def episodes_found(summary: Summary) -> str:
    if not summary.episodes:
        return "No episode was flagged."
    stuck = f"{summary.stuck_episode_count:,}" if summary.stuck_episode_count else "none"
    flagged = counted(summary.episode_count, "episode was", "episodes were")
    return f"{flagged} flagged. The agent stayed stuck in {stuck}."


def episode_groups(episodes: Sequence[Episode]) -> dict[str, list[Episode]]:
    groups = {
        "Costliest, by tokens spent stuck": [each for each in episodes if each.stuck_calls],
        "Largest of the rest, which may have been sound work": [
            each for each in episodes if not each.stuck_calls
        ],
    }
    return {heading: members for heading, members in groups.items() if members}


def accuracy_cells(row: Accuracy) -> list[str]:
    """In sample, then held out: the accuracy and the log loss of each."""
    held_out = percent(row.held_out_accuracy)
    if row.held_out_accuracy_low is not None and row.held_out_accuracy_high is not None:
        held_out += f" [{brief_interval(row.held_out_accuracy_low, row.held_out_accuracy_high)}]"
    seen, unseen = (
        "" if bits is None else f"{bits:.2f}"
        for bits in (row.in_sample_log_loss_bits, row.held_out_log_loss_bits)
    )
    return [percent(row.in_sample_accuracy), seen, held_out, unseen]


def envelopes(summary: Summary) -> str:
    fitted, poor, short = (summary.envelopes.get(each, 0) for each in ("fitted", "poor_fit", "too_short"))
    return (
        f"An effort envelope fits {fitted:,} of {counted(fitted + poor, 'long session')}; "
        f"{short:,} more {'is' if short == 1 else 'are'} too short to fit."
    )


def profile(of: Profile) -> str:
    if of.status == "too_short":
        return (
            f"Too short to fit: {counted(of.call_count, 'call')} in {of.active_minutes:.1f} working minutes."
        )
    found = of.parameters
    if of.status == "poor_fit":
        return f"Poor fit (R² {found['r_squared']:.2f}): the effort does not follow an envelope."
    phases = ", ".join(f"{name} {found[name]:.0%}" for name in ("attack", "decay", "sustain", "release"))
    return (
        f"{phases.capitalize()}. Sustained at {found['sustain_level']:.0%} of a peak of "
        f"{found['peak_calls_per_minute']:.1f} calls a minute. R² {found['r_squared']:.2f}."
    )


def _per_thousand(share: Share) -> str:
    if share.rate is None or share.rate_low is None or share.rate_high is None:
        return "no data"
    return f"{1000 * share.rate:.1f} [{1000 * share.rate_low:.1f}-{1000 * share.rate_high:.1f}]"


def timing(noun: str, found: Timing) -> str:
    late, big, small = (
        found.late_in_big_sessions,
        found.per_call_in_big_sessions,
        found.per_call_in_small_sessions,
    )
    if not big.total:
        rate = f"{_per_thousand(small)} per 1,000 calls"
        return f"{noun.capitalize()}: {rate}. No session is big, with {BIG_SESSION_CALLS} calls or more."
    against = f", against {_per_thousand(small)} in smaller sessions" if small.total else ""
    if late.total < _FEWEST_FOR_TIMING or late.rate_low is None or late.rate_high is None:
        verdict = "too few to tell"
    elif late.rate_low < 1 / 3 and late.rate_high > 2 / 3:
        verdict = "in too few sessions to tell"
    else:
        lean = (
            "later than"
            if late.rate_low > 1 / 3
            else "earlier than"
            if late.rate_high < 1 / 3
            else "in line with"
        )
        verdict = f"{percent(late.rate)} [{brief_interval(late.rate_low, late.rate_high)}], {lean} chance"
    return (
        f"{noun.capitalize()}: in sessions of {BIG_SESSION_CALLS} calls or more, "
        f"{late.count:,} of {late.total:,} began in the last third ({verdict}). "
        f"Per 1,000 calls there were {_per_thousand(big)}{against}."
    )


def sparkline(values: Sequence[float], width: int) -> str:
    """On a fixed scale of 0 to 1. Where values share a column, it shows the lowest."""
    step = -(-len(values) // width) or 1
    lows = (min(values[start : start + step]) for start in range(0, len(values), step))
    return "".join(_BLOCKS[max(0, min(7, int(low * 8)))] for low in lows)
