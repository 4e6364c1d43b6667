"""Tells which calls check work (test, build, lint, run it, ask CI, drive a browser), and how they went."""

from beast_ledger.models.checks.kinds import check_kind, check_kinds
from beast_ledger.models.checks.output import has_failed

__all__ = ["check_kind", "check_kinds", "has_failed"]
