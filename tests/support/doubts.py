"""Scorers whose confidence a test can set, so that it holds whatever the fitted weights are."""

import re

from beast_ledger.models.detectors.claims.detector import Verification
from beast_ledger.models.detectors.corrections.detector import Corrections

_CHANCE = re.compile(r"\(p=([\d.]+)\)")


def fit(monkeypatch, threshold=0.6, doubt=(0.2, 0.8), kind="unchecked_claim"):
    """Text is then a claim or a correction only by the "(p=0.4)" in it. A second call is a refit."""

    def reading(text):
        chance = float(found[1]) if (found := _CHANCE.search(text)) else 0
        is_flagged, is_uncertain = chance >= threshold, doubt[0] <= chance <= doubt[1]
        row = {"quote": text, "confidence": chance, "is_flagged": is_flagged, "is_uncertain": is_uncertain}
        return row if is_flagged or is_uncertain else None

    def claims(self, turn):
        rows = [row for row in _REAL(self, turn) if row[0] == "handbacks"]
        if rows and (row := reading(turn.reply)):
            why = {"kind": kind, "reason": "nothing_ran", "evidence": "No check ran.", "tool_call_ids": []}
            rows.append(("claim_readings", row | why))
            rows += [self.score(False, "nothing_ran", "No check ran.", turn.reply)] * row["is_flagged"]
        return rows

    def corrections(self, turn):
        earlier, self.earlier = getattr(self, "earlier", None), turn.id
        said = [(turn.prompt, "prompt", earlier), *((each.text, "mid_turn", turn.id) for each in turn.events)]
        ids = {"prompt_turn_id": turn.id, "reason": "still_broken"}
        return [
            (
                "correction_readings",
                row
                | ids
                | {"correction_id": f"{turn.id}:{number}", "source": source, "corrected_turn_id": target},
            )
            for number, (text, source, target) in enumerate(said)
            if target and (row := reading(text))
        ]

    for detector, observe in ((Verification, claims), (Corrections, corrections)):
        monkeypatch.setattr(detector, "observe", observe)
        monkeypatch.setattr(detector, "version", detector.version + 100)


_REAL = Verification.observe
