"""Dagster and the plain loop build the same ledger, and publish it whole or not at all."""

import shutil
import subprocess
import sys
from contextlib import closing
from random import Random

import dagster as dg
import pytest

from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.pipelines.core.context import RefreshRequest
from beast_ledger.pipelines.definitions import defs
from beast_ledger.pipelines.refresh import TABLE_STEPS, refresh
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.warehouse import catalog
from tests.support.commands import beast
from tests.support.ledger import Ledger
from tests.support.releases import unpack_release
from tests.support.transcripts import checked_fix, fork, save, session, unchecked_fix

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialise(*names, **options):
    return defs.resolve_implicit_global_asset_job_def().execute_in_process(
        QUIET, asset_selection=list(map(dg.AssetKey, names)), **options
    )


def built(result):
    return {event.asset_key.to_user_string() for event in result.get_asset_materialization_events()}


def own_check(transcript):
    transcript.prompt("Fix the total.")
    transcript.use(edit("/home/dev/app/total.py"), bash("./probe", "fine"))
    transcript.respond("Fixed. All tests pass.")


def current(ledger):
    """Two tables also remember what earlier settings scored."""
    return {
        name: rows
        for name, rows in ledger.contents().items()
        if name not in ("score_observations", "calibration")
    }


@pytest.fixture
def history(ledger, projects):
    transcript = session()
    for play in (checked_fix, unchecked_fix, own_check):
        play(transcript)
    save(projects, transcript)
    return ledger.refresh(is_full=True)


def test_both_drivers_give_the_same_ledger(ledger, projects, demo_ledger, tmp_path):
    unpack_release(tmp_path)
    shutil.copytree(demo_ledger.home.root / "transcripts", projects / "demo")
    plain = Ledger(shutil.copytree(ledger.home.root, tmp_path / "plain"))
    refresh(plain.context(), RefreshRequest(is_full=True))
    result = defs.resolve_job_def("full_refresh").execute_in_process(QUIET)
    assert built(result) == {*catalog.tables(), "ledger", "drift_snapshot"}
    assert ledger.contents() == plain.contents()
    assert len(ledger.contents()["scores"]) > 500


def test_a_selection_rebuilds_what_depends_on_it(history, tmp_path):
    before = current(history)
    history.configure("check_commands: [./probe]")
    assert built(materialise("sessions")) == {"sessions"}
    fresh = Ledger(tmp_path / "fresh")
    fresh.configure("check_commands: [./probe]")
    assert before != current(history) == current(fresh.refresh(is_full=True))
    assert history.is_up_to_date()


def test_a_quick_refresh_never_empties_a_slow_table(history):
    history.configure("check_commands: [./probe]")
    assert history.refresh().value("select count(*) from call_modes") == 5


def test_a_broken_grain_blocks_both_drivers(history, monkeypatch):
    before = history.home.ledger.read_bytes()
    query = catalog.table("turns").query
    monkeypatch.setattr(
        catalog.table("turns"), "query", f"select twice.* from ({query}\n) as twice, range(2)"
    )
    assert (
        "`turns` came out wrong, so nothing was published"
        in beast("refresh", "--as-of", "2026-04-01", code=1).stderr
    )
    result = defs.resolve_job_def("refresh").execute_in_process(QUIET, raise_on_error=False)
    failed = [
        each.asset_key.to_user_string() for each in result.get_asset_check_evaluations() if not each.passed
    ]
    assert (result.success, failed) == (False, ["turns"])
    assert built(result).isdisjoint({"turns", "scores", "ledger", "drift_snapshot"})
    assert history.home.ledger.read_bytes() == before
    assert "The refresh job failed" in beast("status").stdout


def test_a_skipped_step_is_not_recorded_as_built(history):
    assert built(materialise("judge_run", "drift_snapshot")) == {"drift_snapshot"}


def test_commands_and_background_work_never_import_dagster(history, projects):
    script = """if True:
        import sys
        from beast_ledger.cli.app import beast
        from beast_ledger.pipelines import background
        from beast_ledger.pipelines.features.upkeep import quality
        quality.EXPECTATIONS = ()  # Slow to import, and no user of Dagster.
        background.main("refresh")
        beast(["refresh", "--as-of", "2026-04-01"], standalone_mode=False)
        sys.exit("dagster" in sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert (history.home.digests / "LATEST.md").exists()
    assert not history.home.dagster.exists()


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_refreshes_and_selections_equals_a_build_from_scratch(ledger, projects, tmp_path, seed):
    random, transcripts, config = Random(seed), [session(1), session(2)], ""
    for number in range(8):
        transcript = random.choice(transcripts)
        random.choice([checked_fix, unchecked_fix, own_check])(transcript)
        save(projects, transcript)
        if random.random() < 0.25:
            transcripts.append(fork(transcript, 100 + number))
        if random.random() < 0.3:
            ledger.configure(
                config := random.choice(["", "check_commands: [./probe]", "spirals: {window: 4}"])
            )
        way = random.choice(["refresh", "full", "steps", "abandoned", "dagster"])
        chosen = random.sample(TABLE_STEPS, 3)
        if way == "dagster":
            materialise(*(random.choice(step.outputs) for step in chosen))
        elif way in ("refresh", "full"):
            ledger.refresh(is_full=way == "full")
        else:
            with closing(
                Draft(TABLE_STEPS, ledger.context(), look_at(ledger.context(), RefreshRequest()))
            ) as draft:
                list(map(draft.run, chosen))
                if way == "steps":
                    draft.publish(is_full=False)
    fresh = Ledger(tmp_path / "fresh")
    fresh.configure(config)
    assert current(ledger.refresh(is_full=True)) == current(fresh.refresh(is_full=True))
