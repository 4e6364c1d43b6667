"""Automatic work: due once, bounded, and the same with or without the daemon."""

import os
import time
from datetime import datetime

import dagster as dg
import psutil
import pytest

from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH, WAITING
from beast_ledger.pipelines.background import run_due
from beast_ledger.pipelines.due import day_to_digest, is_due, mark_done
from beast_ledger.pipelines.housekeeping import prune_files
from beast_ledger.pipelines.orchestration import checks, definitions, upkeep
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


def job_names(ledger):
    with dg.DagsterInstance.from_config(str(ledger.home.dagster)) as instance:
        return [run.job_name for run in reversed(instance.get_runs()) if run.is_success]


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


@pytest.mark.dagster
def test_what_is_due_runs_once_and_our_own_writes_start_nothing(ledger, projects, monkeypatch):
    recent_history(projects)
    monkeypatch.setattr(upkeep, "RUNS_KEPT", 0)
    checked = []  # `test_checks` runs the real ones.
    monkeypatch.setattr(checks, "run_check", lambda check, *_: checked.append(check) or [])
    run_due(ledger.home)
    assert job_names(ledger) == [
        "daily",
        "evolution",
        "monthly",
    ]  # The daily job pruned the refresh before it.
    assert len(list((ledger.home.dagster / "history" / "runs").glob("*-*.db"))) == 3
    assert checked == checks.all_checks()
    (backup,) = ledger.home.backups.iterdir()
    assert backup.read_bytes() == ledger.home.ledger.read_bytes()
    assert (ledger.home.digests / "LATEST.md").exists() and list(ledger.home.proposals.glob("*-inputs.md"))
    assert ledger.job().is_up_to_date()
    run_due(ledger.home)
    assert job_names(ledger) == ["daily", "evolution", "monthly"]
    assert "Problems     none" in beast("status").stdout


def test_a_failed_background_run_shows_in_status(ledger):
    ledger.configure("timezone: Nowhere")
    run_due(ledger.home)
    ledger.configure("")
    assert "The refresh job failed" in beast("status").stdout


def test_work_missed_while_asleep_is_made_up_once(ledger):
    job = ledger.job()
    mark_done(job, "daily", datetime(2026, 3, 2, 9))
    assert not is_due(job, "daily", datetime(2026, 3, 3, 6, 59))
    assert is_due(job, "daily", datetime(2026, 3, 3, 7))
    mark_done(job, "daily", datetime(2026, 3, 20, 12))
    assert not is_due(job, "daily", datetime(2026, 3, 20, 13))
    mark_done(job, "monthly", datetime(2026, 3, 20, 12))
    assert [is_due(job, "monthly", datetime(2026, 4, 1, hour)) for hour in (7, 8)] == [False, True]


def test_the_sensor_asks_for_a_run_only_for_new_data_and_not_too_often(ledger, projects):
    def asks():
        return isinstance(
            upkeep.new_raw_data(dg.build_sensor_context(resources={"job": ledger.job()})), dg.RunRequest
        )

    assert upkeep.new_raw_data.default_status == dg.DefaultSensorStatus.RUNNING
    beast("report")
    assert not asks()
    recent_history(projects)
    assert [asks(), asks()] == [True, False]
    ledger.configure("background: {minutes_between: 0}")
    assert asks()


@pytest.mark.parametrize("schedule", upkeep.schedules, ids=lambda schedule: schedule.name)
def test_a_schedule_skips_what_a_hooks_run_has_done(ledger, schedule):
    def asks():
        context = dg.build_schedule_context(
            resources={"job": ledger.job()}, repository_def=definitions.defs.get_repository_def()
        )
        return [request.partition_key for request in schedule.evaluate_tick(context).run_requests]

    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    ledger.refresh()
    assert asks() == [str(day_to_digest(ledger.job())) if schedule.name == "daily" else None]
    mark_done(ledger.job(), schedule.name)
    assert not asks()


def test_old_backups_are_pruned(ledger):
    ledger.refresh().home.backups.mkdir()
    for month in range(1, 5):
        path = ledger.home.backups / f"ledger-2026-0{month}.duckdb"
        path.touch()
        os.utime(path, (month, month))
    prune_files(ledger.job())
    assert sorted(path.name for path in ledger.home.backups.iterdir()) == [
        "ledger-2026-03.duckdb",
        "ledger-2026-04.duckdb",
    ]
