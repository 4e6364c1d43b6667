import os
import shutil

import pytest
from hypothesis import settings

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.startup import tune_process
from beast_ledger.pipelines.features.live.pattern_cache import write_pattern_cache
from beast_ledger.pipelines.sources.demo import write_demo
from tests.support.clock import Clock
from tests.support.habits import history_with_habit
from tests.support.hooks import Hooks
from tests.support.ledger import CORPUS, Ledger, quick_builds

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("long", deadline=None, database=None, max_examples=3_000)
settings.load_profile("seeded")

_AGENTS_VARIABLES = ("CODEX_", "GEMINI_", "COPILOT_", "OPENCODE_", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


def scratch_environment(patch, root):
    for name, folder in {"HOME": "home", "CLAUDE_CONFIG_DIR": "claude", "BEAST_HOME": "beast"}.items():
        patch.setenv(name, str(root / folder))
    (root / "home").mkdir()
    patch.setenv("USERPROFILE", str(root / "home"))
    for name in [
        name
        for name in os.environ
        if name.startswith(
            ("ANTHROPIC_", "DAGSTER_HOME", "BEAST_TEAM_KEY", "CLAUDE_JOB_DIR", *_AGENTS_VARIABLES)
        )
    ]:
        patch.delenv(name)
    # No test may reach a real model, or this machine's own client.
    patch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    patch.setenv("ANTHROPIC_CONFIG_DIR", str(root / "anthropic"))
    patch.setenv("CLAUDE_BIN", str(root / "no-client"))


@pytest.fixture(scope="session", autouse=True)
def _scratch_session(tmp_path_factory):
    """Covers the fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        scratch_environment(patch, tmp_path_factory.mktemp("session"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _quick_builds(_scratch_session):
    with quick_builds():
        yield


@pytest.fixture(autouse=True)
def _scratch_test(tmp_path, monkeypatch):
    scratch_environment(monkeypatch, tmp_path)


@pytest.fixture
def ledger(tmp_path):
    """The ledger at this test's `BEAST_HOME`."""
    return Ledger(tmp_path / "beast")


@pytest.fixture
def projects(tmp_path):
    """The folder where this test's Claude Code would keep transcripts."""
    folder = tmp_path / "claude" / "projects" / "-app"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the corpus of real transcripts is not beside this checkout")
    return CORPUS


@pytest.fixture(scope="session")
def corpus_ledger(corpus, tmp_path_factory):
    return Ledger(tmp_path_factory.mktemp("corpus")).refresh(corpus)


def pytest_configure(config):
    tune_process()
    # Set before DuckDB loads, and inherited by every command that a test starts.
    os.environ["TZ"] = "UTC"
    config.pluginmanager.register(Clock())


def pytest_collection_modifyitems(config, items):
    if "real_agents" not in config.option.markexpr:
        for item in items:
            if item.get_closest_marker("real_agents"):
                item.add_marker(pytest.mark.skip(reason="`make test-agents` runs the other agents' programs"))
    # The tests of the Dagster server come first, so that one worker has them all, and starts it once.
    items.sort(key=lambda item: item.path.name != "test_dev_server.py")


@pytest.fixture(scope="session")
def demo_ledger(tmp_path_factory):
    home = write_demo(Home(tmp_path_factory.mktemp("demo")), seed=0)
    return Ledger(home.root).refresh()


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


@pytest.fixture(scope="session")
def pattern_cache(tmp_path_factory):
    path = tmp_path_factory.mktemp("patterns") / "patterns.cache"
    write_pattern_cache(path)
    return path.read_bytes()


@pytest.fixture
def fragile_hooks(ledger, pattern_cache):
    """For tests that mean to cause faults."""
    return Hooks(ledger, pattern_cache)


@pytest.fixture
def hooks(fragile_hooks):
    """A hook hides its faults, so a test that expects silence could pass by crashing."""
    yield fragile_hooks
    assert fragile_hooks.faults() == []
