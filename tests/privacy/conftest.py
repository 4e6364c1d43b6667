from tests.live.conftest import fragile_hooks, hooks, pattern_cache  # noqa: F401
