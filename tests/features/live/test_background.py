"""Automatic work: due once, bounded, and the same with or without the daemon."""

import os
import time
from datetime import UTC, datetime

import dagster as dg
import psutil
import pytest

from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH, WAITING
from beast_ledger.pipelines import definitions
from beast_ledger.pipelines.background import run_due
from beast_ledger.pipelines.defs import automation
from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.features.upkeep import quality
from beast_ledger.pipelines.features.upkeep.due import mark_done, why_not_due
from tests.support.commands import beast
from tests.support.hooks import recent_history


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def detached(home):
    def is_ours(words):
        return str(home.launcher) in words and "background" in words

    return [process for process in psutil.process_iter(["cmdline"]) if is_ours(process.info["cmdline"] or [])]


def test_many_stops_leave_one_waiter_which_is_patient_and_ends_on_uninstall(hooks, ledger):
    hooks.configure()
    ledger.configure("")
    beast("switch", "drift", "on")
    files.touch_marker(str(ledger.home.root), LAST_REFRESH)
    for _ in range(3):
        hooks.stop("Hello.")
    (waiter,) = detached(ledger.home)
    beat = (ledger.home.markers / WAITING).stat().st_mtime
    eventually(lambda: (ledger.home.markers / WAITING).stat().st_mtime > beat + 3)
    assert waiter.nice() >= 15
    assert os.getsid(waiter.pid) == waiter.pid
    assert not ledger.home.ledger.exists()
    beast("uninstall")
    eventually(lambda: not detached(ledger.home))


def test_a_setting_edited_by_hand_reaches_running_sessions(hooks, ledger):
    ledger.configure("background: {enabled: false}\nfeedback: {constitution: off}")
    hooks.prompt()
    eventually(lambda: not detached(ledger.home))
    assert hooks.fire("SessionStart", source="startup") == ""


def test_what_is_due_runs_once_and_our_own_writes_start_nothing(ledger, projects, monkeypatch):
    recent_history(projects)
    checked = []  # `test_checks` runs the real ones.
    monkeypatch.setattr(quality, "run_checks", checked.append)
    run_due(ledger.home)
    assert len(checked) == 1
    (backup,) = ledger.home.backups.iterdir()
    assert backup.read_bytes() == ledger.home.ledger.read_bytes()
    assert (ledger.home.digests / "LATEST.md").exists() and list(ledger.home.proposals.glob("*-inputs.md"))
    assert ledger.is_up_to_date()
    before = {path: path.stat().st_mtime_ns for path in ledger.home.root.rglob("*.[mdj]*")}
    run_due(ledger.home)
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert "Problems     none" in beast("status").stdout


def test_a_failed_background_run_shows_in_status(ledger):
    ledger.configure("timezone: Nowhere")
    run_due(ledger.home)
    ledger.configure("")
    assert "The refresh job failed" in beast("status").stdout


def test_work_missed_while_asleep_is_made_up_once(ledger):
    def is_due(*arguments):
        return not why_not_due(*arguments)

    context = ledger.refresh().context()
    mark_done(context, "daily", datetime(2026, 3, 2, 9))
    assert not is_due(context, "daily", datetime(2026, 3, 3, 6, 59))
    assert is_due(context, "daily", datetime(2026, 3, 3, 7))
    mark_done(context, "daily", datetime(2026, 3, 20, 12))
    assert not is_due(context, "daily", datetime(2026, 3, 20, 13))
    mark_done(context, "monthly", datetime(2026, 3, 20, 12))
    assert [is_due(context, "monthly", datetime(2026, 4, 1, hour)) for hour in (7, 8)] == [False, True]


def test_the_sensor_asks_for_a_run_only_for_new_data_and_not_too_often(ledger, projects):
    def asks():
        return isinstance(
            automation.new_raw_data(dg.build_sensor_context(resources={"ledger": Ledger()})), dg.RunRequest
        )

    assert automation.new_raw_data.default_status == dg.DefaultSensorStatus.RUNNING
    beast("report")
    assert not asks()
    recent_history(projects)
    assert [asks(), asks()] == [True, False]
    ledger.configure("background: {minutes_between: 0}")
    assert asks()


@pytest.mark.parametrize("schedule", automation.schedules, ids=lambda schedule: schedule.name)
def test_a_schedule_skips_what_a_hooks_run_has_done(ledger, schedule):
    def asks():
        context = dg.build_schedule_context(
            resources={"ledger": Ledger()},
            scheduled_execution_time=datetime.now(UTC),
            repository_def=definitions.defs.get_repository_def(),
        )
        return schedule.evaluate_tick(context).run_requests

    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    ledger.refresh()
    assert asks()
    mark_done(ledger.context(), schedule.name)
    assert not asks()
