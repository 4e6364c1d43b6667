"""The live dashboard. Transcript text reaches it only as `Text`, which is never read as markup."""

import time
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import DataTable, Footer, Static

from beast_ledger.models.transcript.excerpts import file_name
from beast_ledger.reports.forensics.live import LiveSession
from beast_ledger.reports.forensics.wording import sparkline
from beast_ledger.reports.shared.text import one_line

_POLL_SECONDS = 1.0
_CHART_ROWS = 6
_BAR_WIDTH = 12
_NOTHING = "No hook has run in the last day.\nRun `beast install`, then start\nClaude Code."


def _colour(health: float) -> str:
    return "green" if health >= 0.75 else "yellow" if health >= 0.5 else "red"


def _ago(at: float) -> str:
    seconds = max(0, int(time.time() - at))
    return f"{seconds}s" if seconds < 60 else f"{seconds // 60}m" if seconds < 3600 else f"{seconds // 3600}h"


def _lines(lines: list[Text], empty: str) -> Text:
    return Text("\n").join(lines) if lines else Text(empty, "dim")


def _chart(healths: list[float], width: int) -> Text:
    """On a fixed scale, so that a steady 0.95 looks like one."""
    lines = []
    for row in reversed(range(_CHART_ROWS)):
        line = Text({_CHART_ROWS - 1: "1 ", 0: "0 "}.get(row, "  "), "dim")
        for health in healths[-max(1, width - 2) :]:
            fill = health * _CHART_ROWS - row
            line.append(sparkline([fill], 1) if fill > 0 or not row else " ", f"not dim {_colour(health)}")
        lines.append(line)
    return _lines(lines if healths else [], "No calls yet.")


def _signals(session: LiveSession) -> Text:
    lines = [
        Text.assemble(
            f"{one_line(name, 15).replace('_', ' '):<16}{value:.2f} ",
            ("■" * round(value * _BAR_WIDTH), _colour(value)),
        )
        for name, value in session.signals.items()
    ]
    return _lines(lines, "No calls yet.")


def _calls(session: LiveSession) -> Text:
    lines = [
        Text.assemble(
            (f"{_ago(call.at):>3} ", "dim"),
            "     " if call.health is None else (f"{call.health:.2f} ", _colour(call.health)),
            (f"{one_line(call.alert, 20)} " if call.alert else "", "bold red"),
            (f"{one_line(call.outcome, 10)} " if call.outcome != "ok" else "", "red"),
            ("↳ " if call.agent_id else "", "dim"),
            (one_line(call.tool.rpartition("__")[2], 24), "bold"),
            f" {call.subject}",
        )
        for call in reversed(session.calls)
    ]
    return _lines(lines, "No calls yet.")


def _nudges(session: LiveSession) -> Text:
    lines = [
        Text.assemble(
            (f"{_ago(each.at)} ", "dim"), (one_line(each.kind, 20), "bold"), f" {one_line(each.text, 200)}"
        )
        for each in reversed(session.nudges)
    ]
    return _lines(lines, "Nothing has been said to the agent.")


class Watch(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [("q", "quit", "Quit"), ("r", "reload", "Reload")]
    CSS = """
    DataTable, Static { border: round $primary 60%; border-title-color: $text; padding: 0 1; }
    DataTable { height: auto; max-height: 8; overflow-x: hidden; background: $background; }
    #top { height: 8; }
    #health, #calls { width: 1fr; height: 100%; text-wrap: nowrap; text-overflow: ellipsis; }
    #signals, #nudges { width: 37; height: 100%; }
    """

    def __init__(self, read_sessions: Callable[[], list[LiveSession]]) -> None:
        super().__init__()
        self._read_sessions = read_sessions
        self._sessions: dict[str, LiveSession] = {}
        self._table: DataTable[Text] = DataTable(cursor_type="row", cursor_foreground_priority="renderable")
        self._panes = {name: Static(id=name) for name in ("health", "signals", "calls", "nudges")}

    def compose(self) -> ComposeResult:
        yield self._table
        yield Horizontal(self._panes["health"], self._panes["signals"], id="top")
        yield Horizontal(self._panes["calls"], self._panes["nudges"])
        yield Footer()

    def on_mount(self) -> None:
        self._table.border_title = "Sessions (↑ ↓ to choose)"
        for name, pane in self._panes.items():
            pane.border_title = "Recent calls" if name == "calls" else name.capitalize()
        for heading, width in {"Session": 8, "Project": 18, "State": 7, "Seen": 4, "Health": 25}.items():
            self._table.add_column(heading, key=heading, width=width)
        self.call_after_refresh(self.action_reload)
        self.set_interval(_POLL_SECONDS, self.action_reload)

    def action_reload(self) -> None:
        """Rows keep their order until the set of sessions changes, so that none moves under the cursor."""
        chosen, table = self._chosen(), self._table
        found = {session.session_id: session for session in self._read_sessions()}
        if found.keys() != self._sessions.keys():
            self._sessions = found
            table.clear()
            for session_id in found:
                table.add_row(key=session_id)
            if chosen and chosen.session_id in found:
                table.move_cursor(row=table.get_row_index(chosen.session_id))
        self._sessions.update(found)
        for session_id, session in found.items():
            for column, cell in zip(table.columns, self._cells(session), strict=True):
                table.update_cell(session_id, column, cell)
        self._show_chosen()

    def on_data_table_row_highlighted(self) -> None:
        self._show_chosen()

    def _chosen(self) -> LiveSession | None:
        sessions = list(self._sessions.values())
        return sessions[self._table.cursor_row] if self._table.cursor_row < len(sessions) else None

    @staticmethod
    def _cells(session: LiveSession) -> list[Text]:
        healths = session.health[-20:]
        trend = (
            Text(f"{healths[-1]:.2f} {sparkline(healths, 20)}", _colour(healths[-1])) if healths else Text()
        )
        words = one_line(session.session_id[:8], 8), one_line(file_name(session.cwd), 18), session.state
        return [*map(Text, words), Text(_ago(session.seen_at)), trend]

    def _show_chosen(self) -> None:
        session, panes = self._chosen(), self._panes
        if session is None:
            for name, pane in panes.items():
                pane.update(Text(_NOTHING if name == "health" else ""))
            return
        is_subagent = bool(session.calls and session.calls[-1].agent_id)
        panes["health"].border_title = "Health of the latest subagent" if is_subagent else "Health"
        panes["health"].update(_chart(session.health, panes["health"].size.width))
        for name, draw in {"signals": _signals, "calls": _calls, "nudges": _nudges}.items():
            panes[name].update(draw(session))
