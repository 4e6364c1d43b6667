"""The dashboard, on rows that the installed hooks really wrote."""

import asyncio
import os
import time

import pytest

from beast_ledger.models.demo.transcript import bash, read
from beast_ledger.pipelines.features.forensics.live import LiveSessions
from beast_ledger.reports.forensics.watch import Watch
from tests.support.commands import beast, beast_json
from tests.support.hooks import Hooks
from tests.support.transcripts import append

MARKUP = "[bold red]x[/nothing] [@click=app.quit]y[/] \x1b[2J"


@pytest.fixture
def hooks(ledger):
    return Hooks(ledger, b"")


def pane(app, name):
    return str(app.query_one(f"#{name}").render())


def test_it_follows_a_spiral_and_keeps_the_chosen_session(hooks):
    app = Watch(LiveSessions(hooks.home.raw_hooks).read)

    async def use():
        async with app.run_test(size=(100, 30)) as pilot:
            await pilot.pause()
            assert "beast install" in pane(app, "health")
            hooks.prompt()
            for _ in range(4):
                hooks.batch(bash("pytest", "KeyError: 'total'", 1))
            await pilot.press("r")
            assert pane(app, "calls").count("failed Bash pytest") == 4
            assert "ran 4 times" in pane(app, "nudges")
            assert len(pane(app, "signals").splitlines()) == 6
            assert "bash errors     0.00" in pane(app, "signals")
            assert pane(app, "health").splitlines()[-1] == "0 ████"
            hooks.batch(bash(f"echo {MARKUP}"), session_id="other", cwd=f"/{MARKUP}")
            await pilot.pause(1.1)
            assert "pytest" in pane(app, "calls")
            await pilot.press("up")
            assert "echo [bold red]x[/nothing] [@click=app.quit]y[/]" in pane(app, "calls")
            assert "\x1b" not in pane(app, "calls")
            await pilot.press("q")

    asyncio.run(use())
    assert app.return_code == 0
    assert hooks.faults() == []


def test_torn_damaged_repeated_and_old_rows_do_no_harm(hooks):
    hooks.batch(read("/home/dev/app/a.py"))
    hooks.batch(read("/home/dev/app/b.py"))
    path = hooks.home.raw_hooks / "live.jsonl"
    first, second = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(first + b'\xff{torn\n[]\n{"event": 3}\n' + first + second[:50])
    sessions = LiveSessions(hooks.home.raw_hooks)
    assert [call.subject for call in sessions.read()[0].calls] == ["a.py"]
    append(path, second[50:])
    assert [call.subject for call in sessions.read()[0].calls] == ["a.py", "b.py"]
    hooks.fire("SessionEnd")
    assert [(each["state"], each["health"]) for each in beast_json("watch")] == [("ended", [1, 1])]
    os.utime(path, (0, 0))
    assert sessions.read() == []


def test_without_a_terminal_it_points_to_json():
    assert "--json" in beast("watch", code=2).stderr


def test_a_killed_session_does_not_stay_working(hooks, monkeypatch):
    hooks.prompt()
    sessions, later = LiveSessions(hooks.home.raw_hooks), time.time() + 7_200
    assert [each.state for each in sessions.read()] == ["working"]
    monkeypatch.setattr(time, "time", lambda: later)
    assert [each.state for each in sessions.read()] == ["silent"]
