"""`beast dev` with its real daemon, and its UI in a real browser. The tests share one server."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from types import SimpleNamespace

import dagster as dg
import psutil
import pytest
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteInstigatorOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    InstigatorType,
    ScheduleInstigatorData,
)
from playwright.sync_api import expect

from beast_ledger.pipelines.defs.history import outside_builds
from beast_ledger.pipelines.defs.instance import prepare_for_ui
from beast_ledger.pipelines.features.upkeep.due import CADENCES, mark_done
from tests.conftest import scratch_environment
from tests.support.browser import chromium
from tests.support.commands import BEAST
from tests.support.ledger import Ledger
from tests.support.transcripts import checked_fix, save, session

PATIENCE = 240  # Seconds, for a busy machine.


def eventually(found):
    deadline = time.monotonic() + PATIENCE
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def leave_ticks_missed(instance):
    """As if the server had last run 40 days ago, so that each schedule ticks as soon as it starts."""
    code = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("beast_ledger"), "__repository__")
    for name, cadence in CADENCES.items():
        since = ScheduleInstigatorData(cadence.cron, time.time() - 40 * 86_400)
        instance.add_instigator_state(
            InstigatorState(
                RemoteInstigatorOrigin(code, name), InstigatorType.SCHEDULE, InstigatorStatus.RUNNING, since
            )
        )


class Server(SimpleNamespace):
    def add_turn(self):
        checked_fix(self.transcript)
        save(self.projects, self.transcript)
        self.turns += 1

    def has_every_turn(self):
        return self.ledger.value("select count(*) from turns") == self.turns

    def ended_run(self, job, after=0):
        def found():
            runs = self.instance.get_run_records(dg.RunsFilter(job_name=job), limit=1)
            return [each.dagster_run for each in runs if (each.end_time or 0) > after]

        (run,) = eventually(found)
        assert run.is_success
        return run

    def skip_reasons(self, name):
        states = [each for each in self.instance.all_instigator_state() if each.instigator_name == name]
        ticks = [
            tick
            for each in states
            for tick in self.instance.get_ticks(each.instigator_origin_id, each.selector_id)
        ]
        return [tick.skip_reason for tick in ticks if tick.skip_reason]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It starts with a turn unread, and only the monthly job due."""
    root = tmp_path_factory.mktemp("dev")
    with pytest.MonkeyPatch.context() as patch:
        scratch_environment(patch, root)
        made = Server(
            ledger=Ledger(root / "beast"),
            projects=root / "claude/projects/-app",
            transcript=session(),
            turns=0,
        )
        made.projects.mkdir(parents=True)
        made.add_turn()
        midday = f"Etc/GMT{time.gmtime().tm_hour - 12:+}"  # So no other tick comes while the server runs.
        made.ledger.configure(f"{{timezone: {midday}, evolution: {{cadence: manual}}}}")
        mark_done(made.ledger.refresh().context(), "daily")
        made.add_turn()
        environment = dict(os.environ)
    prepare_for_ui(made.ledger.home)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    made.address, made.environment = f"http://127.0.0.1:{port}", environment
    with (
        dg.DagsterInstance.from_config(str(made.ledger.home.dagster)) as made.instance,
        (root / "dev.log").open("w") as log,
    ):
        leave_ticks_missed(made.instance)
        process = psutil.Popen([*BEAST, "dev", "--port", str(port)], env=environment, stdout=log, stderr=log)
        try:
            assert eventually(lambda: is_listening(port) or process.poll() is not None) and is_listening(port)
            yield made
        finally:
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait(60)


@pytest.fixture
def page(server):
    with chromium() as browser:
        page, outside = browser.new_page(base_url=server.address, viewport={"width": 1500, "height": 900}), []
        page.set_default_timeout(PATIENCE * 1000)
        page.route(
            lambda url: not url.startswith(server.address), lambda route: outside.append(route.request.url)
        )
        yield page
        assert outside == []


def test_a_schedule_runs_what_is_due_and_the_others_say_why_not(server):
    assert server.ended_run("monthly").tags["dagster/schedule_name"] == "monthly"
    assert "already run" in eventually(lambda: server.skip_reasons("daily"))[0]
    assert "is `manual`" in eventually(lambda: server.skip_reasons("evolution"))[0]


def test_the_sensor_refreshes_and_the_judge_that_is_off_is_not_recorded(server):
    assert server.ended_run("judge").tags["dagster/sensor_name"] == "new_raw_data"
    assert server.has_every_turn()
    assert server.instance.get_latest_materialization_event(dg.AssetKey("judge_run")) is None


def test_the_ui_shows_a_commands_refresh_and_materialises_all_in_one_click(server, page, monkeypatch):
    for job in ("monthly", "judge"):
        server.ended_run(job)
    server.add_turn()
    subprocess.run([*BEAST, "refresh"], env=server.environment, check=True, capture_output=True)
    recorded = server.ended_run("record_outside_builds", after=time.time())
    page.goto(f"/runs/{recorded.run_id}")
    expect(page.get_by_text("Succeeded (1)")).to_be_visible(timeout=PATIENCE * 1000)
    page.goto("/assets/scores?view=checks")
    expect(page.get_by_text("Succeeded", exact=True)).to_have_count(3, timeout=PATIENCE * 1000)

    server.add_turn()
    page.goto("/asset-groups")
    page.get_by_role("button", name="Materialize all (").click()  # It has its count once the graph is there.
    page.get_by_text("Launched run").wait_for()
    page.close()
    server.ended_run("__ASSET_JOB")
    assert server.has_every_turn() and (server.ledger.home.digests / "LATEST.md").exists()
    monkeypatch.setenv("BEAST_HOME", str(server.ledger.home.root))
    assert "nothing new" in outside_builds(dg.build_sensor_context(instance=server.instance)).skip_message
