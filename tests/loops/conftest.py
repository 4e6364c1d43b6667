import shutil

import pytest

from tests.support.habits import history_with_habit
from tests.support.ledger import Ledger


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
