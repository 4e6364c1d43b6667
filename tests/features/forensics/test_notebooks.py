"""The notebooks, as `beast notebook` copies them, run in a real kernel."""

import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from beast_ledger import LedgerError, connect, notebooks
from beast_ledger.models.demo import history
from beast_ledger.models.forensics.modes import MODES
from beast_ledger.pipelines.sources.demo import write_demo
from tests.support.commands import beast, beast_json
from tests.support.ledger import Ledger

ORIGINALS = sorted(Path(notebooks.__file__).parent.glob("*.ipynb"))


def test_they_are_stored_without_outputs():
    assert len(ORIGINALS) == 5
    for path in ORIGINALS:
        cells = nbformat.read(path, 4).cells
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells), path.name


def test_all_run_on_the_demo_while_the_ledger_is_empty_and_on_the_users_once_it_is_not(
    ledger, story, monkeypatch
):
    ledger.refresh(is_full=True)
    monkeypatch.setattr(history, "DAYS", 3)  # It still has its long sessions.
    demo = Ledger(write_demo(ledger.home, seed=0).root)
    demo.refresh(is_full=True)
    assert set(demo.column("select mode from call_modes")) == set(MODES)
    assert demo.value("select count(distinct agent_id) from call_modes") == 3
    assert demo.column("select status from adsr_profiles where call_count >= 40") == ["fitted"] * 6
    longest = demo.value("select arg_max(session_id, call_count) from adsr_profiles")
    assert demo.value(f"select count(*) from call_modes where is_stuck and session_id = '{longest}'") == 10
    assert beast("replay", longest, env={"BEAST_HOME": str(demo.home.root)}).stdout.count("Attack") == 1

    beast("notebook", "--no-open")
    cells = [nbformat.v4.new_code_cell("from beast_ledger.models.demo import history; history.DAYS = 3")]
    # The second pass is of those that chart transcript text, which in that ledger is hostile.
    for home, pattern in ((ledger.home, "*.ipynb"), (story.ledger.home, "[12]*.ipynb")):
        for path in sorted((ledger.home.root / "notebooks").glob(pattern)):
            # One kernel for all, with no names carried from one notebook to the next.
            fresh = f"import os; os.environ['BEAST_HOME'] = {str(home.root)!r}\n%reset -f"
            cells += [nbformat.v4.new_code_cell(fresh), *nbformat.read(path, 4).cells]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    ran = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=300).execute()
    outputs = [output for cell in ran.cells for output in cell.get("outputs", [])]
    printed = [output.text.split(":")[0] for output in outputs if output.output_type == "stream"]
    assert printed == ["Synthetic demo"] * 5 + ["Ledger"] * 2
    shown = [output.data for output in outputs if "data" in output]
    assert sum("image/svg+xml" in data for data in shown) >= 10
    pages = "".join(data.get("text/html", "") + data.get("image/svg+xml", "") for data in shown)
    assert "&lt;script&gt;" in pages
    assert "<script" not in pages


def test_the_what_if_repeats_the_tables_until_an_assumption_changes(in_story):
    stored = beast_json("forensics")["what_if"]
    with connect() as ledger:
        same, shorter = (notebooks.what_if(ledger, horizon=n).set_index("measure") for n in (12, 2))
        with pytest.raises(LedgerError, match="from 0 to 1"):
            notebooks.what_if(ledger, [25])
    assert same.tokens["net"].tolist() == pytest.approx(
        [each["net"]["tokens"] for each in stored["scenarios"]]
    )
    assert same.calls["ceiling"] == stored["ceiling"]["calls"]
    assert shorter.calls["net"].iloc[1] < same.calls["net"].iloc[1]


def test_a_changed_copy_is_kept_and_a_missing_jupyter_is_explained(ledger, monkeypatch):
    beast("notebook", "--no-open")
    mine = ledger.home.root / "notebooks" / ORIGINALS[0].name
    mine.write_text("mine")
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert "pip install jupyterlab" in beast("notebook", code=1).stderr
    assert mine.read_text() == "mine"
