"""Finds where the user corrected the agent, and which turn was corrected."""

from __future__ import annotations

from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.detectors.corrections.scorer import (
    CERTAIN_FROM,
    FLAGGED_FROM,
    UNCERTAIN_FROM,
    complaint_in,
    confidence_of,
    features_of,
)
from beast_ledger.models.detectors.corrections.signs import SessionSigns
from beast_ledger.models.text.phrasebook import shortened
from beast_ledger.models.text.scorers.linear import shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.base import Finding
    from beast_ledger.models.detectors.corrections.exchanges import Exchange
    from beast_ledger.models.detectors.corrections.signs import Signs
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.transcript.turn import Turn

_REPEAT_CHARS = 200


class Corrections(Detector):
    name = "corrections"
    version = 4

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__(settings)
        self.wording = shipped("correction_wording")
        self.reply = shipped("correction_reply")
        self.scorer = shipped("correction")
        self._signs = SessionSigns()
        self._corrected = ""  # The last turn that a prompt corrected.
        self._unsettled = ""  # The last correction, until the agent has answered it in full.

    def observe(self, turn: Turn) -> list[Finding]:
        rows = [self._row(*reading) for reading in self.read(turn)]
        return [("correction_readings", row | {"prompt_turn_id": turn.id}) for row in rows if row]

    def read(self, turn: Turn) -> list[tuple[Exchange, Signs, float]]:
        """Each thing that the user said, with its confidence. A correction sent again is left out."""
        readings = []
        for exchange, signs in self._signs.of(turn):
            is_prompt = exchange.source == "prompt"
            is_repeat = bool(self._unsettled) and exchange.words.startswith(self._unsettled)
            if is_repeat or (is_prompt and exchange.about == self._corrected):
                continue
            confidence = confidence_of(features_of(signs, self.wording, self.reply), self.scorer)
            readings.append((exchange, signs, confidence))
            if confidence >= self.scorer.weights[FLAGGED_FROM]:
                self._unsettled = exchange.words[:_REPEAT_CHARS]
                self._corrected = exchange.about if is_prompt else self._corrected
        if turn.status == "finished":
            self._unsettled = ""
        return readings

    def _row(self, exchange: Exchange, signs: Signs, confidence: float) -> dict[str, object] | None:
        cuts, source = self.scorer.weights, exchange.source
        is_flagged = confidence >= cuts[FLAGGED_FROM]
        is_uncertain = source == "prompt" and cuts[UNCERTAIN_FROM] <= confidence < cuts[CERTAIN_FROM]
        if not (is_flagged or is_uncertain):
            return None
        if source == "prompt" and is_flagged and "concession" in signs.in_reply:
            alone = confidence_of(features_of(signs, self.wording, None), self.scorer)
            source = "prompt" if alone >= cuts[FLAGGED_FROM] else "admission"
        reason, quote = complaint_in(signs, self.wording)
        return {
            "correction_id": exchange.id,
            "corrected_turn_id": exchange.about,
            "source": source,
            "reason": reason,
            "quote": shortened(quote or exchange.words),
            "confidence": confidence,
            "is_flagged": is_flagged,
            "is_uncertain": is_uncertain,
        }


DETECTOR = Corrections
