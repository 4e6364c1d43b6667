"""A guard, its backtest and its effect, in words."""

from beast_ledger.models.live.guards import Guard, is_at_a_stop
from beast_ledger.reports.guards.model import Backtest, Effect
from beast_ledger.reports.shared.text import counted, day_name, one_line

_ACTIONS = {"tell": "tell the agent", "ask": "ask you first", "deny": "stop the call"}
_NEXT = {
    "put_right": "put it right",
    "went_on": "went on, and did not repeat it",
    "did_it_again": "did it again",
    "allowed": "was allowed by you",
    "declined": "was not allowed",
}
_EXAMPLES_SHOWN = 3
_NOISY_SHARE = 0.2


def action_of(guard: Guard) -> str:
    return "hold the stop, once" if all(map(is_at_a_stop, guard.checks)) else _ACTIONS[guard.action]


def guard_lines(guard: Guard, is_on: bool = True) -> list[str]:
    where = f"in {guard.project}" if guard.project else "in every project"
    return [
        f"{guard.id}{'' if is_on else ' (off)'}: {guard.rule}",
        *(f"  Check     {check}" for check in guard.checks),
        f"  Action    {action_of(guard)}, {where}",
    ]


def backtest_lines(found: Backtest, shown: int = _EXAMPLES_SHOWN) -> list[str]:
    if not found.turns:
        return ["  Backtest  There is no history here to try it on."]
    history = f"{'your latest' if found.is_cut else 'your'} {counted(found.sessions, 'session')}"
    line = (
        f"It would have fired {counted(found.fired, 'time')}, in {found.fired_sessions:,} of {history}."
        if found.fired
        else f"It would not have fired in {history}."
    )
    if found.asked:
        line += f" You may have asked for it {counted(found.asked, 'other time')}, when it keeps silent."
    if len(found.fired_turn_ids) > max(_NOISY_SHARE * found.turns, 5):
        line += f" That is {len(found.fired_turn_ids):,} of {found.turns:,} turns: is it what you mean?"
    rows = (
        (day_name(each.day) if each.day else "", each.session_id[:8], one_line(each.call or each.reason, 80))
        for each in found.examples[:shown]
    )
    examples = [f"    {'  '.join(row)}" for row in rows]
    return [f"  Backtest  {line}", *examples]


def effect_sentence(effect: Effect) -> str:
    again = len(effect.said_again)
    said = (
        f"You have said it again {counted(again, 'time')}." if again else "You have not had to say it again."
    )
    if not effect.last_fired_at:
        return f"It has not fired. {said}"
    fired = f"It fired {counted(effect.fired, 'time')}, last on {day_name(effect.last_fired_at.date())}."
    nexts = (f"In {counted(count, 'turn')} the agent {_NEXT[name]}." for name, count in effect.next.items())
    return " ".join([fired, *nexts, said])
