"""Dagster and the plain loop build the same ledger, and publish it whole or not at all."""

import shutil
import subprocess
import sys
from contextlib import closing
from operator import itemgetter
from random import Random

import dagster as dg
import pytest

from beast_ledger.models.demo.transcript import bash, edit
from beast_ledger.models.detectors.parallelism.detector import Parallelism
from beast_ledger.pipelines.core.context import RefreshRequest
from beast_ledger.pipelines.definitions import defs
from beast_ledger.pipelines.features.flags.marks import record_marks
from beast_ledger.pipelines.refresh import TABLE_STEPS, refresh
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.steps.scoring import bookmarks, settled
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


def unfinished_call(transcript):
    """Its result may come after later turns."""
    transcript.prompt("Run the slow tests.")
    transcript.use(bash("pytest --slow"))
    transcript.rows.pop()
    transcript.respond("All tests pass.")


def late_result(transcript):
    blocks = [row["message"]["content"][0] for row in transcript.rows if row["type"] == "assistant"]
    for call in [each for each in blocks if each.get("input") == {"command": "pytest --slow"}][:1]:
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": "1 failed", "is_error": True}
        transcript.user([result])


def rewind(transcript):
    earlier = transcript.random.choice([row for row in transcript.rows if "promptId" in row])
    transcript.prompt("No, that is wrong. It is still broken.", parentUuid=earlier["parentUuid"])
    transcript.respond("Sorry. I will look at it now.")


def late_subagent(transcript):
    """Work for an earlier turn, in a file of its own."""
    earlier = transcript.random.choice([row for row in transcript.rows if "promptId" in row])
    name = transcript.new_id()
    helper = session(name, transcript.clock, session_id=transcript.session_id, agent_id=name)
    helper.prompt("Tidy up.", promptId=earlier["promptId"], turnPromptId=earlier["promptId"])
    helper.use(edit("/home/dev/app/total.py"), *[bash("make", "Error: no rule", 2)] * 4)
    return helper


PLAYS = (checked_fix, unchecked_fix, own_check, unfinished_call, late_result, rewind, late_subagent)


def play(scene, transcript, projects):
    if scene is late_subagent:
        helper = scene(transcript)
        save(projects, helper, f"{helper.session_id}/subagents/agent-{helper.agent_id}.jsonl")
    else:
        scene(transcript)
    save(projects, transcript)


def current(ledger):
    """Two tables also remember what earlier settings scored."""
    return {
        name: rows
        for name, rows in ledger.contents().items()
        if name not in ("score_observations", "calibration")
    }


@pytest.fixture
def all_are_long(monkeypatch):
    monkeypatch.setattr(settled, "_LONG_SESSION_CALLS", 1)
    monkeypatch.setattr(settled, "_UNSETTLED_TURNS", 1)


@pytest.fixture
def history(ledger, projects):
    transcript = session()
    for scene in (checked_fix, unchecked_fix, own_check):
        scene(transcript)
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


@pytest.mark.usefixtures("all_are_long")
@pytest.mark.parametrize(
    ("news", "replayed"), [(unchecked_fix, 2), (late_result, 3), (late_subagent, 3), (rewind, 4)]
)
def test_a_long_session_is_replayed_from_its_bookmark_unless_an_earlier_turn_changed(
    ledger, projects, tmp_path, monkeypatch, news, replayed
):
    transcript, seen = session(), []
    for scene in (unchecked_fix, unfinished_call, own_check):
        play(scene, transcript, projects)
    ledger.refresh()
    transcript.random.choice = itemgetter(1)
    play(news, transcript, projects)
    with monkeypatch.context() as watched:
        observe = Parallelism.observe
        watched.setattr(Parallelism, "observe", lambda self, turn: seen.append(turn) or observe(self, turn))
        ledger.refresh()
    assert len(seen) == replayed
    assert current(ledger) == current(Ledger(tmp_path / "fresh").refresh())


def test_a_bookmark_can_hold_nothing_but_detectors():
    assert bookmarks.memory_of([lambda: None]) is None
    assert bookmarks.memory_of([shutil.which]) is None


@pytest.mark.usefixtures("all_are_long")
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_refreshes_and_selections_equals_a_build_from_scratch(ledger, projects, tmp_path, seed):
    random, transcripts, config = Random(seed), [session(1), session(2)], ""
    for transcript in transcripts:
        play(unchecked_fix, transcript, projects)
        play(unfinished_call, transcript, projects)
    ledger.refresh()
    for number in range(8):
        transcript = random.choice(transcripts)
        for scene in random.sample(PLAYS, 2):
            play(scene, transcript, projects)
        if random.random() < 0.3:
            flag = random.choice(ledger.records("from flags order by flag_id"))
            record_marks(ledger.home, [flag], random.choice(["confirmed", "dismissed", None]))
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
    if ledger.home.journal.exists():
        shutil.copytree(ledger.home.journal, fresh.home.journal)
    assert current(ledger.refresh(is_full=True)) == current(fresh.refresh(is_full=True))
