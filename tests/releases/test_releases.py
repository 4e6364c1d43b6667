"""Each release's home opens whole, and what it offered is still there. Its transcripts are long gone."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import beast_ledger
from beast_ledger.pipelines.steps import draft, freshness
from beast_ledger.pipelines.warehouse import migrations
from tests.releases import surface
from tests.support.commands import beast, beast_json
from tests.support.releases import HOMES, unpack_release

# What happened, and what was decided. Other tables follow from these, by detectors that may improve.
FACTS = [
    "sessions",
    "turns",
    "messages",
    "tool_calls",
    "turn_events",
    "rejected_lines",
    "hook_events",
    "hook_calls",
    "injections",
    "nudges",
    "judge_verdicts",
    "model_calls",
    "labels",
    "amendments",
    "audit_probes",
    "trial_moments",
    "legacy_events",
]


@pytest.fixture(params=HOMES, ids=lambda path: path.name)
def released(request, tmp_path):
    """Unpacks a home at this test's `BEAST_HOME`, and returns what its release said of it."""
    return unpack_release(tmp_path, request.param)


def assert_whole(released, tables):
    for table in tables:
        assert surface.rows(table, released["columns"][table]) == released["rows"][table], table


def test_this_release_has_a_home():
    assert f"{beast_ledger.__version__}.tar.xz" in [path.name for path in HOMES]


def test_it_opens_as_it_is_and_after_every_table_is_rebuilt(released, ledger, monkeypatch):
    assert [table for table in FACTS if not released["rows"][table]] == []
    assert_whole(released, released["columns"])
    shutil.rmtree(ledger.home.raw_hooks)  # Read again, they would hide a loss.
    monkeypatch.setattr(draft, "__version__", "later")
    ledger.refresh(is_full=True)
    assert_whole(released, FACTS)
    observed = surface.rows("score_observations", released["columns"]["score_observations"])
    assert set(observed) >= set(released["rows"]["score_observations"])
    imported = {row for row in released["rows"]["corrections"] if '"legacy"' in row}
    assert imported and imported <= set(surface.rows("corrections", released["columns"]["corrections"]))

    columns, records = surface.public_columns(), surface.records()
    for table, types in released["columns"].items():
        assert columns[table].items() >= types.items(), table
    for command, before in released["records"].items():
        now = records[command][: len(before)] if command == "blocklist log" else records[command]
        assert before and says_the_same(before, now), command
    assert beast_json("trial", "status")["feedback"] == "claim_gate"
    assert not beast_json("trial", "status", "spiral")["is_running"]


def test_the_first_query_after_an_upgrade_has_the_new_tables(released, ledger, monkeypatch):
    for module in (migrations, draft, freshness):
        monkeypatch.setattr(module, "release_mark", lambda: "later")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", Mock(side_effect=OSError("No space left on device")))
        on_a_full_disk = beast("sql", "select count(*) from turns", "--csv")
    assert on_a_full_disk.stdout.split()[1] == str(len(released["rows"]["turns"]))
    assert "No space left" in on_a_full_disk.stderr
    assert beast_json("sql", "from flags")
    published = ledger.home.ledger.stat().st_mtime_ns
    assert beast_json("sql", "from handbacks")
    assert ledger.home.ledger.stat().st_mtime_ns == published


def test_what_it_erased_stays_erased(released, ledger, tmp_path):
    ledger.refresh(tmp_path / "erased")
    assert any((tmp_path / "erased").glob("*.jsonl"))
    assert_whole(released, ["sessions", "turns"])


def test_its_export_keeps_its_columns_and_pseudonyms(released, tmp_path):
    now = surface.exported(tmp_path / "team")
    for name, before in released["exported"].items():
        assert now[name]["columns"].items() >= before["columns"].items(), name
        pseudonyms = [each for each in before["columns"] if each in ("person", "project") or "_id" in each]
        old, new = ({tuple(map(row.get, pseudonyms)) for row in each["rows"]} for each in (before, now[name]))
        assert old <= new or (name not in FACTS and old & new), name


def test_its_documented_json_keys_are_still_there(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, answer in surface.answers().items():
        found = surface.keys(answer)
        # A list may have emptied with time, and takes the keys of its items with it.
        filled = {path.rpartition(".")[0] for path in found} | {""}
        promised = {path for path in released["keys"].get(command, ()) if path.rpartition(".")[0] in filled}
        assert promised - found == set(), command


def says_the_same(old, new):
    """A later release may add keys."""
    if isinstance(old, dict):
        return all(key in new and says_the_same(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(says_the_same, old, new))
    return old == new


def test_its_backup_restores_it(released, ledger):
    ledger.home.ledger.write_bytes(b"not a ledger")
    beast("restore")
    assert_whole(released, FACTS)


def test_its_installed_hook_still_runs(released, ledger):
    launcher = ledger.home.launcher
    package = Path(beast_ledger.__file__).parents[1].as_posix()
    launcher.write_text(launcher.read_text().replace("PACKAGE", package))
    command = (
        released["hook_command"].replace("HOME", str(ledger.home.root)).replace("PYTHON", sys.executable)
    )
    payload = {"hook_event_name": "SessionStart", "session_id": "new", "source": "startup", "cwd": "/app"}
    done = subprocess.run(command, shell=True, input=json.dumps(payload), capture_output=True, text=True)
    assert "Run a check after your last edit." in done.stdout


def test_its_commands_flags_and_names_are_still_there(released):
    assert set(released["options"]) - set(surface.options()) == set()
    assert set(released["exports"]) <= set(beast_ledger.__all__)
