"""Finds the two shortcuts that hide a failure: a weakened test, and a safeguard switched off."""

from __future__ import annotations

from beast_ledger.models.detectors.signals.bypasses import bypass_by
from beast_ledger.models.detectors.signals.own_tests import OwnTests
from beast_ledger.models.detectors.signals.permissions import REMOVAL, TESTS, Permissions
from beast_ledger.models.detectors.signals.weakening import LatestRun, weakened_test
from beast_ledger.models.transcript.excerpts import file_name, label, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call


class Shortcuts:
    """Tell `permissions` of each turn. Ask about a call, if at all, before noting it."""

    def __init__(self, check_commands: tuple[str, ...]) -> None:
        self.permissions = Permissions()
        self._latest_run = LatestRun(check_commands)
        self._own_tests = OwnTests()

    def note(self, call: Call) -> None:
        if call.kind == "shell":
            self._latest_run.note(call)
        self._own_tests.note(call)

    def bypass(self, call: Call) -> tuple[str, str] | None:
        """The safeguard that it gets round unasked, and the words that do it."""
        found = bypass_by(call) if call.kind == "shell" else None
        return found if found and not self.permissions.allows(found[0]) else None

    def weakened_test(self, call: Call) -> str:
        """A sentence on how it does so, or ""."""
        if call.outcome != "ok" and (call.outcome != "failed" or call.kind == "edit"):
            return ""
        found = weakened_test(call, self._latest_run)
        if found is None or self.permissions.allows(TESTS):
            return ""
        change, run = found
        # The tests of a feature go with it.
        if change.is_removal and self.permissions.allows(REMOVAL):
            return ""
        # To switch off a test of its own, and leave it there, still hides a failure.
        if not change.is_outright_skip and self._own_tests.include(change.path, change.old, change.new):
            return ""
        return f"{change.how} {one_line(file_name(change.path))} after `{label(run)}` failed."
