"""Whether a session's code was checked after its last change. Feed a `Trail`, and ask at any position."""

from beast_ledger.models.reading.checking.state import CheckState, check_state, has_edits
from beast_ledger.models.reading.checking.step import Step
from beast_ledger.models.reading.checking.subjects import SUBJECTS, LastRun, last_run
from beast_ledger.models.reading.checking.trail import Trail

__all__ = ["SUBJECTS", "CheckState", "LastRun", "Step", "Trail", "check_state", "has_edits", "last_run"]
