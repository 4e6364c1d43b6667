"""What a detector is given, and what it gives back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.transcript.turn import Turn

    # A table in `sql/tables` and a row for it. `session_id` and `turn_id` are filled in by the caller.
    Finding = tuple[str, dict[str, object]]


class Detector:
    """Sees each turn of one session once, in order, and keeps a bounded memory of them."""

    name = ""  # For a detector that scores, its dimension.
    version = 1  # Raise it when the same turns would give other findings: history is then scored again.

    def __init__(self, settings: DetectorSettings) -> None:
        self.settings = settings

    @classmethod
    def settings_used(cls, settings: DetectorSettings) -> object:
        """The settings that change this detector's findings, or None where they are the defaults."""
        return None

    def observe(self, turn: Turn) -> list[Finding]:
        return []

    def score(
        self, has_passed: bool, reason: str, evidence: str, quote: str = "", call_ids: list[str] | None = None
    ) -> Finding:
        """A score on this dimension: a short code, one plain sentence, and what they rest on."""
        return "score_observations", {
            "dimension": self.name,
            "score": int(has_passed),
            "reason": reason,
            "evidence": evidence,
            "quote": quote or None,
            "tool_call_ids": call_ids or [],
        }
