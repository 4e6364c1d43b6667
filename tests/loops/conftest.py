import shutil

import pytest

from beast_ledger.pipelines import refresh
from tests.support.habits import history_with_habit
from tests.support.ledger import Ledger


@pytest.fixture(autouse=True)
def _without_dagster(request, monkeypatch):
    """The same tables, without the seconds that a run adds. `test_schedule` has the real thing."""
    if request.module.__name__.endswith("test_schedule"):
        return

    def build(job):
        if has_work := not job.is_up_to_date():
            Ledger(job.home.root).refresh()
        return has_work

    monkeypatch.setattr(refresh, "refresh", build)


@pytest.fixture(scope="session")
def _built_habit(tmp_path_factory):
    root = tmp_path_factory.mktemp("habit")
    history_with_habit(root / "transcripts")
    return Ledger(root / "beast").refresh(root / "transcripts")


@pytest.fixture
def habit(ledger, _built_habit):
    """This test's ledger, holding three days of a habit."""
    shutil.copytree(_built_habit.home.root, ledger.home.root)
    return ledger
