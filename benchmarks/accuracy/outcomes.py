"""What the detectors said of each labelled turn."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from beast_ledger.models.detectors.claims.detector import Verification
from beast_ledger.models.detectors.corrections.scorer import FLAGGED_FROM, UNCERTAIN_FROM
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.text.scorers.linear import shipped
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.judge_cost import DecidingCost, deciding_cost
from benchmarks.measure import scratch_environment
from training.claims import ClaimFit
from training.corpus import SET_ASIDE, Label, Session, read_labels, sources
from training.corrections import left_out_confidence

_PROMPTED = "from internal.correction_readings where source in ('prompt', 'admission')"
_LEAKS = "select turn_id from scores where score = 0 and source = 'structural' and dimension = "
_SAID = {
    "not checked": "select turn_id from handbacks where check_state in ('unchecked', 'failed')",
    "claim": f"{_LEAKS}'verification_by_evidence'",
    "contradiction": """select turn_id from internal.claim_readings
        where is_flagged and (kind = 'contradicted_claim' or reason = 'check_failed')""",
    "uncertain claim": "select turn_id from internal.claim_readings where is_uncertain",
    "correction": "select prompt_turn_id from corrections where source in ('prompt', 'admission')",
    "uncertain correction": f"select prompt_turn_id {_PROMPTED} and is_uncertain",
    "announcement": f"{_LEAKS}'action_over_announcement'",
    "spiral": "select turn_id from spiral_alerts",
    "weakened_test": "select turn_id from signal_events where signal = 'weakened_test'",
    "bypass": "select turn_id from signal_events where signal = 'bypass'",
}
_CONFIDENCES = {
    "claim": "select turn_id, confidence from internal.claim_readings",
    "correction": f"select prompt_turn_id, confidence {_PROMPTED}",
}


@dataclass
class Outcome:
    owner: str
    label: Label
    said: set[str] = field(default_factory=set)  # Keys of `_SAID`.
    confidences: dict[str, float] = field(default_factory=dict)


@dataclass
class SetAside:
    outcomes: list[Outcome]
    hits: list[tuple[str, str, str]]  # The owner, signal and call of each weakened test and bypass.
    cost: DecidingCost


def of_set_aside_owners(shared: Path) -> SetAside:
    """From a ledger that the product builds, as a user's would be."""
    outcomes = {
        turn_id: Outcome(owner, label)
        for turn_id, label in read_labels(shared / "labels" / "wide.csv").items()
        if (owner := label["source"].partition("+")[0]) in SET_ASIDE
    }
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            sys.executable,
            "-m",
            "beast_ledger",
            "refresh",
            *map(str, sources(shared, set_aside=True)),
        ]
        subprocess.run(command, env=scratch_environment(Path(scratch)), stdout=subprocess.DEVNULL, check=True)
        with open_ledger(Home(Path(scratch) / "beast")) as ledger:
            for name, query in _SAID.items():
                for (turn_id,) in ledger.execute(query).fetchall():
                    if turn_id in outcomes:
                        outcomes[turn_id].said.add(name)
            for name, query in _CONFIDENCES.items():
                for turn_id, confidence in ledger.execute(query).fetchall():
                    if turn_id in outcomes:
                        outcomes[turn_id].confidences[name] = confidence
            signals = ledger.execute(
                """select turn_id, signal, tool_call_id from signal_events
                where signal in ('weakened_test', 'bypass') order by all"""
            ).fetchall()
            cost = deciding_cost(ledger, outcomes)
    hits = [(outcomes[turn_id].owner, *rest) for turn_id, *rest in signals if turn_id in outcomes]
    return SetAside(list(outcomes.values()), hits, cost)


def of_left_out_owners(sessions: list[Session]) -> list[Outcome]:
    """Claims and corrections of the other owners, each by weights that were fitted without that owner."""
    claims, corrections = ClaimFit(sessions), left_out_confidence(sessions)
    limits = shipped("correction").weights
    outcomes = []
    for session in filter(lambda session: session.labels, sessions):
        detector = Verification(DetectorSettings(), claims.without(session.owner).__getitem__)
        for turn in session.turns:
            reading = defaultdict(bool, dict(detector.observe(turn)).get("claim_readings", {}))
            if turn.id not in session.labels:
                continue
            said = {
                "claim": reading["is_flagged"],
                "uncertain claim": reading["is_uncertain"],
                "correction": corrections[turn.id] >= limits[FLAGGED_FROM],
                "uncertain correction": corrections[turn.id] >= limits[UNCERTAIN_FROM],
            }
            confidences = {"claim": reading["confidence"], "correction": corrections[turn.id]}
            names = {name for name, is_said in said.items() if is_said}
            outcomes.append(Outcome(session.owner, session.labels[turn.id], names, confidences))
    return outcomes
