"""The forensic summary for the terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.forensics import wording
from beast_ledger.reports.forensics.summary import HeatMap, Summary
from beast_ledger.reports.shared.console import open_console, plain_table
from beast_ledger.reports.shared.text import TRY_DEMO, counted, day_name, one_line, percent, printable

_EPISODES_SHOWN = 5
_STATES_SHOWN = 6


def _table(*headings: str) -> Table:
    table = plain_table()
    for number, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if number else "left")
    return table


def _heat_map(heat: HeatMap) -> Table:
    names = [one_line(state.rpartition("__")[2], 11) for state in heat.states[:_STATES_SHOWN]]
    table = _table("From, to", *names)
    for name, shares in zip(names, heat.shares, strict=False):
        cells = []
        for share in shares[: len(names)]:
            shade = f"white on rgb({int(30 - 20 * share)},{int(40 + 70 * share)},{int(60 + 195 * share)})"
            cells.append(Text(f" {percent(share):>4} ", shade))
        table.add_row(Text(name), *cells)
    return table


def _print_episodes(console: Console, summary: Summary, program: str) -> None:
    console.print(f"\n{wording.episodes_found(summary)}")
    names = short_names([episode.project for episode in summary.episodes])
    for heading, episodes in wording.episode_groups(summary.episodes[:_EPISODES_SHOWN]).items():
        console.print(heading, style="bold")
        for each in episodes:
            where = (
                one_line(each.session_id[:8], 8),
                f"{day_name(each.day) if each.day else 'undated':>11}",
                one_line(names[each.project], 30),
            )
            cost = wording.episode_cost(each.call_count, each.tokens, each.stuck_calls, each.stuck_tokens)
            console.print(f"{'  '.join(where)}: {wording.triggers(each.triggers)}")
            details = f"At {one_line(each.first_call, 64)}\n{cost}"
            console.print(Padding(details, (0, 0, 0, 10), expand=False), style="dim")
    if summary.episodes:
        console.print(printable(f"`{program} replay ID` steps through one of those sessions."), style="dim")


def print_summary(summary: Summary, program: str) -> None:
    console = open_console(summary.is_synthetic)
    if not summary.tool_calls:
        console.print(f"{wording.NO_CALLS} {TRY_DEMO}")
        return
    console.print(f"Forensics: {wording.scope(summary)}", style="bold")
    modes = (f"{mode} {percent(count / summary.tool_calls)}" for mode, count in summary.modes.items())
    console.print(f"Calls: {', '.join(modes)}")

    _print_episodes(console, summary, program)

    points = counted(summary.what_if.points, "point")
    console.print(f"\nWhat if it had been stopped? ({points})", style="bold")
    table = _table("", "", "Of all tokens", "95% interval")
    for name, _, each_amount in wording.what_if_rows(summary):
        share = wording.fine_percent(each_amount.share)
        table.add_row(name, wording.amount(each_amount), share, wording.interval(each_amount))
    console.print(table)
    sensitivity = (
        f"{wording.fine_percent(each.net.share)} at {percent(each.recovery)}"
        for each in summary.what_if.scenarios
    )
    console.print(
        f"The saving assumes {percent(summary.main_scenario.recovery)} recovery. Net, by recovery: "
        f"{', '.join(sensitivity)}. The placebo has no bias. The ceiling is what flagged episodes spent "
        f"after the first flag. {wording.WHAT_IF}",
        style="dim",
    )

    console.print("\nWhich tool next", style="bold")
    console.print(_heat_map(summary.transitions["tool"]))
    console.print("\nHow well the next tool can be guessed", style="bold")
    table = _table("Predictor", "In sample", "Bits", "Held out", "Bits")
    for row in summary.accuracy:
        if (row.alphabet, row.unit) == ("tool", "call"):
            table.add_row(wording.PREDICTORS[row.predictor], *wording.accuracy_cells(row))
    console.print(table)
    console.print(f"\n{wording.envelopes(summary)}\n{wording.timing('spirals', summary.timing['spirals'])}")
    console.print(f"\nPage: {printable(summary.page)}", soft_wrap=True)
