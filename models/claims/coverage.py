"""Tells a run of a few chosen tests from a run of the whole suite."""

from __future__ import annotations

from beast_ledger.models.checks.wrappers import unwrap
from beast_ledger.models.patterns import lazy

_FILTERS = ("-k", "-t", "-g", "-run", "--grep", "--filter", "--tests", "--testNamePattern", "--plain-name")
_FILTER_OPENINGS = ("-only-testing", "-Dtest=")
_FILE_MARKS = ("::", ".test.", ".spec.", "_test.", "_spec.", "/test_", "Test.")
_PASSED = lazy(r"\b(\d{1,6}) (?:pass|tests?, 0 f|examples?, 0 f)")
_FAILED = lazy(r"\b(\d{1,6}) fail")


def picks_tests(words: list[str]) -> bool:
    """Whether a test command names the tests to run. Options before `test` pick a package instead."""
    words = next(iter(unwrap(words)), [])
    rest = words[words.index("test") + 1 :] if "test" in words else words[1:]
    if words[:2] == ["cargo", "test"] and rest[:1] and not rest[0].startswith("-"):
        return True
    if rest[:1] == ["--"] and rest[1:2] and not rest[1].startswith("-"):
        return True
    return any(
        word.partition("=")[0] in _FILTERS
        or word.startswith(_FILTER_OPENINGS)
        or ("*" not in word and any(mark in f"/{word}" for mark in _FILE_MARKS))
        for word in rest
    )


def passes_fewer_than_failed(output: str, failure: str) -> bool:
    """Whether a run's counts show that it cannot have held every test that failed in another."""
    passed, failed = _PASSED().findall(output), _FAILED().findall(failure)
    return bool(passed and failed) and sum(map(int, passed)) < max(map(int, failed))
