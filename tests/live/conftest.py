import pytest

from beast_ledger.pipelines.pattern_cache import write_pattern_cache
from tests.support.hooks import Hooks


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
