"""The asset graph, the CLI's runs, and the UI in a real browser."""

import os
import signal
import socket
import subprocess
import time

import dagster as dg
import pytest
import yaml
from playwright.sync_api import expect

from beast_ledger.pipelines import definitions
from beast_ledger.pipelines.defs import history
from beast_ledger.pipelines.defs.dotenv import write_dotenv
from beast_ledger.pipelines.defs.instance import prepare_for_ui
from tests.support.browser import chromium
from tests.support.commands import BEAST, beast
from tests.support.places import ROOT
from tests.support.transcripts import checked_fix, save, session


@pytest.fixture
def transcript(projects):
    made = session()
    checked_fix(made)
    save(projects, made)
    return made


def test_the_graph_has_real_lineage_groups_and_descriptions():
    dg.Definitions.validate_loadable(definitions.defs)
    specs = {spec.key.to_user_string(): spec for spec in definitions.defs.resolve_all_asset_specs()}

    def ancestors(name):
        parents = {dep.asset_key.to_user_string() for dep in specs[name].deps}
        return parents.union(*map(ancestors, parents))

    assert all(spec.description and spec.group_name != "default" for spec in specs.values())
    assert {"scores", "score_observations", "turns", "call_index", "transcripts"} <= ancestors("leak_rates")
    assert {"ledger", "corrections", "spiral_alerts"} <= ancestors("latest_report")
    assert "scores" not in ancestors("turns")


def test_the_checkouts_workspace_loads_the_definitions():
    workspace = yaml.safe_load((ROOT / "workspace.yaml").read_text())
    assert workspace["load_from"][0]["python_module"]["module_name"] == definitions.__name__


def test_dagster_learns_when_a_command_built_each_asset_and_keeps_few_runs(ledger, transcript, monkeypatch):
    beast("refresh")
    ended = time.time()
    prepare_for_ui(ledger.home)
    monkeypatch.setattr(history, "RUNS_KEPT", 0)
    with dg.DagsterInstance.from_config(str(ledger.home.dagster)) as instance:
        assert history.record_outside_builds(ledger.context(), instance) > 40
        assert history.record_outside_builds(ledger.context(), instance) == 0
        event = instance.get_latest_materialization_event(dg.AssetKey("tool_calls"))
        assert event.asset_materialization.metadata["dagster/row_count"].value == 2
        assert event.timestamp < ended
        assert instance.get_latest_materialization_event(dg.AssetKey("call_modes")) is None
        assert not instance.telemetry_enabled
        history.prune_runs(ledger.home, instance)
    assert list((ledger.home.dagster / "history" / "runs").glob("*-*.db")) == []


def test_dotenv_points_at_the_homes_instance_and_keeps_other_lines(ledger, tmp_path):
    path = tmp_path / ".env"
    path.write_text("OTHER=1\nDAGSTER_HOME=/old\n")
    write_dotenv(path, ledger.home)
    assert path.read_text() == f"OTHER=1\nDAGSTER_HOME='{ledger.home.dagster.as_posix()}'\n"


@pytest.fixture
def ui(transcript, ledger):
    ledger.configure("background: {enabled: false}")  # Or the sensor would do the button's work.
    beast("refresh")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*BEAST, "dev", "--port", str(port)], start_new_session=True, **quiet) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait(60)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(os.name != "posix", reason="stops the server with a POSIX signal")
def test_beast_dev_shows_the_clis_run_and_can_materialise(ui, ledger, projects, transcript):
    checked_fix(transcript)
    save(projects, transcript)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1500, "height": 900})
        page.route(lambda url: not url.startswith(ui), lambda route: route.abort())
        page.add_init_script("localStorage.setItem('communityNux', '1')")
        page.goto(f"{ui}/runs")
        expect(page.get_by_text("beast/started_by").first).to_be_attached(timeout=60_000)
        page.goto(f"{ui}/locations/beast_ledger/jobs/refresh")
        page.get_by_role("button", name="Materialize all").click(timeout=60_000)
        deadline = time.monotonic() + 120
        while ledger.value("select count(*) from turns") != 2:
            assert time.monotonic() < deadline
            page.wait_for_timeout(300)
