"""The asset graph, the jobs, and what Dagster is told of other work, all in this process."""

import time
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
import yaml

from beast_ledger.pipelines import definitions
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.defs import history
from beast_ledger.pipelines.defs.dotenv import write_dotenv
from beast_ledger.pipelines.defs.instance import prepare_for_ui
from beast_ledger.pipelines.defs.resources import Ledger
from beast_ledger.pipelines.features.upkeep.due import mark_done
from beast_ledger.pipelines.refresh import ROUTINES, run_routine
from tests.support.commands import beast
from tests.support.places import ROOT
from tests.support.transcripts import checked_fix, save, session

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run(job, instance=None, **options):
    return definitions.defs.resolve_job_def(job).execute_in_process(QUIET, instance, **options)


def tick(sensor, instance):
    return sensor(dg.build_sensor_context(instance=instance))


def last_build(instance, name):
    return instance.get_latest_materialization_event(dg.AssetKey(name))


@pytest.fixture
def instance(ledger, transcript):
    prepare_for_ui(ledger.home)
    with dg.DagsterInstance.from_config(str(ledger.home.dagster)) as opened:
        yield opened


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


def test_no_job_needs_an_asset_that_it_leaves_out():
    """The UI would ask for a second click wherever that asset had never been built."""
    graph = definitions.defs.resolve_asset_graph()
    for name in ROUTINES:
        chosen = definitions.defs.resolve_job_def(name).asset_layer.selected_asset_keys
        parents = {parent for key in chosen for parent in graph.get(key).parent_keys}
        assert parents & graph.materializable_asset_keys <= chosen, name


def test_the_checkouts_workspace_loads_the_definitions():
    workspace = yaml.safe_load((ROOT / "workspace.yaml").read_text())
    assert workspace["load_from"][0]["python_module"]["module_name"] == definitions.__name__
    assert yaml.safe_load((ROOT / "dagster.yaml").read_text())["telemetry"] == {"enabled": False}


def test_dagster_learns_once_when_a_command_built_each_asset(ledger, instance):
    beast("refresh")
    ended = time.time()
    journal.append(ledger.home, "models", journal.new_row("note"))  # As a model call that is not the judge's.
    assert isinstance(tick(history.outside_builds, instance), dg.RunRequest)
    run("record_outside_builds", instance)
    assert "nothing new" in tick(history.outside_builds, instance).skip_message
    event = last_build(instance, "tool_calls")
    assert event.asset_materialization.metadata["dagster/row_count"].value == 2
    assert event.timestamp < ended
    assert last_build(instance, "call_modes") is last_build(instance, "judge_run") is None
    check = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(dg.AssetKey("turns"), "grain"))
    assert check.evaluation.passed and check.run_id == event.run_id
    assert not instance.telemetry_enabled


def test_pruning_leaves_nothing_of_old_runs_but_keeps_each_last_build(ledger, instance, monkeypatch):
    def build(name):
        @dg.asset(name=name, check_specs=[dg.AssetCheckSpec("grain", asset=name)])
        def asset():
            return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])

        return dg.materialize([asset], instance=instance, run_config=QUIET).run_id

    rare, _, latest = map(build, ["call_modes", "turns", "turns"])
    monkeypatch.setattr(history, "RUNS_KEPT", 1)
    history.prune_runs(ledger.home, instance)
    files = (ledger.home.dagster / "history" / "runs").glob("*-*.db")
    assert {path.stem for path in files} == set(instance.get_run_ids()) == {rare, latest}
    key = dg.AssetCheckKey(dg.AssetKey("turns"), "grain")
    assert [each.run_id for each in instance.event_log_storage.get_asset_check_execution_history(key, 9)] == [
        latest
    ]


@pytest.fixture
def failing_check(ledger, projects, transcript):
    (projects / "torn.jsonl").write_text(
        next(projects.glob("*.jsonl")).read_text().replace("-", "a") + "{torn\n" * 9
    )
    return ledger.refresh()


def test_the_check_job_fails_and_names_the_check(failing_check):
    result = run("check", raise_on_error=False)
    assert not result.success
    assert "rejected_lines.share" in result.failure_data_for_node("data_quality").error.message


@pytest.mark.parametrize(
    "daily",
    [lambda _: run("daily"), lambda context: run_routine(context, ROUTINES["daily"])],
    ids=["dagster", "plain"],
)
def test_daily_by_hand_digests_the_day_that_ended_and_an_idle_one_names_a_failing_check(failing_check, daily):
    context = failing_check.context()
    daily(context)
    (digest,) = context.home.digests.glob("2*.md")
    assert digest.stem == str(context.today() - timedelta(1))
    assert "idle (0 turns)" in digest.read_text() and "rejected_lines.share" in digest.read_text()


def test_a_previewed_tick_goes_by_its_own_time(ledger, transcript):
    schedule = definitions.defs.resolve_schedule_def("daily")
    morning = datetime(2026, 3, 2, 7, tzinfo=UTC)
    mark_done(ledger.refresh().context(), "daily", morning)
    done, due = (
        schedule(dg.build_schedule_context(scheduled_execution_time=at, resources={"ledger": Ledger()}))
        for at in (morning, morning + timedelta(1))
    )
    assert "already run" in done.skip_message and isinstance(due, dg.RunRequest)


def test_dotenv_points_at_the_homes_instance_and_keeps_other_lines(ledger, tmp_path):
    path = tmp_path / ".env"
    path.write_text("OTHER=1\nDAGSTER_HOME=/old\n")
    write_dotenv(path, ledger.home)
    assert path.read_text() == f"OTHER=1\nDAGSTER_HOME='{ledger.home.dagster.as_posix()}'\n"
