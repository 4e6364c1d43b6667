"""The one reading of a result: `runs_in` tells which checks a call ran, and how each went."""

from beast_ledger.models.reading.results.run import Run
from beast_ledger.models.reading.results.runs import has_failed, runs_in

__all__ = ["Run", "has_failed", "runs_in"]
