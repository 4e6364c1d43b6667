"""Keeps each test, and the fixtures that it shares, on one side of the moments at which our days turn."""

import time

from beast_ledger.pipelines.features.upkeep.due import CADENCES

_DAY = 86_400
_TURNS = [0, *(cadence.after_midnight.total_seconds() for cadence in CADENCES.values())]  # Tests run in UTC.
_LONG_TEST_SECONDS = 30


def next_turn():
    """Midnight, or the time at which a job next comes due."""
    now = time.time()
    return now + min((turn - now) % _DAY for turn in _TURNS)


class Clock:
    """A pytest plugin. Near such a moment it waits, and has the shared fixtures made again after it."""

    def __init__(self):
        self._turn = next_turn()
        self._session = None  # Under xdist, only the workers collect and run tests.

    def pytest_runtest_logstart(self):
        if self._session and (left := self._turn - time.time()) < _LONG_TEST_SECONDS:
            self._session._setupstate.teardown_exact(None)  # pytest has no public call for this.
            time.sleep(max(0, left + 1))
            self._turn = next_turn()

    def pytest_collection_finish(self, session):
        self._session = session
