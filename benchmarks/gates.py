"""Replays the default gates over the labelled corpus, as hooks would have seen it."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from beast_ledger.hooks.events.stop import FAINTEST_CLAIM
from beast_ledger.models.detectors.announcements.detector import ActionOverAnnouncement
from beast_ledger.models.detectors.claims.detector import Verification
from beast_ledger.models.detectors.claims.reading import Reply
from beast_ledger.models.detectors.parallelism.detector import Parallelism
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.detectors.spirals.detector import DETECTOR as SPIRALS
from beast_ledger.models.live.claim_gate import objection_to
from beast_ledger.models.live.shortcut_gates import may_be_shortcut, shortcuts_among
from beast_ledger.models.transcript.turn import Event, Turn
from training.corpus import SHARED, Session, load_sessions

LABELS = Path(__file__).parents[1] / "training" / "labels" / "gates.csv"
_DEFAULTS = (
    "test_gate",
    "bypass_gate",
    "claim_gate: contradicted",
    "claim_gate: stale",
    "claim_gate: failed",
    "spiral",
)
_OTHERS = ("action_gate", "claim_gate: unchecked", "parallelism_gate")


def as_hooks_see(turn: Turn) -> Turn:
    """They miss other hooks' output, and know of a `!` command only that something is missing."""
    turn.events = [event for event in turn.events if event.kind in ("queued_prompt", "notification", "gap")]
    if turn.kind == "shell":
        turn.kind, turn.prompt, turn.events = "human", "", [Event("gap", turn.position, "", "", None)]
    return turn


def firings(session: Session) -> Iterator[tuple[str, str, str]]:
    """Each has its kind, its turn or call, and its evidence."""
    settings, turns = DetectorSettings(), list(map(as_hooks_see, session.turns))
    owned = [turn for turn in turns if turn.id in session.labels]
    wanted = {call.id for turn in owned for call in turn.calls if may_be_shortcut(call)}
    yield from ((gate, call.id, how) for gate, call, how in shortcuts_among(wanted, turns, ()))
    claims, told = Verification(settings), set()
    others = {"action_gate": ActionOverAnnouncement, "parallelism_gate": Parallelism, "spiral": SPIRALS}
    detectors = {kind: detector(settings) for kind, detector in others.items()}
    for turn in turns:
        reply, is_owned = Reply(turn.reply), turn.id in session.labels
        found, claim = objection_to(reply, turn, claims), reply.strongest_claim()
        if (
            found
            and claim
            and claim.confidence >= FAINTEST_CLAIM
            and is_owned
            and str(found.call_ids) not in told
        ):
            told.add(str(found.call_ids))
            yield f"claim_gate: {found.kind}", turn.id, f"{found.quote} | {found.evidence}"
        for kind, detector in detectors.items():
            for table, row in detector.observe(turn):
                if is_owned and (row.get("score") == 0 or table == "spiral_alerts") and kind not in told:
                    told |= {kind} - {"spiral"}  # The other two speak once a session.
                    yield (
                        kind,
                        str(row.get("tool_call_id") or turn.id),
                        str(row.get("quote") or row["reason"]),
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, nargs="?", default=SHARED)
    parser.add_argument("--set-aside", action="store_true", help="the owners that nothing was tuned on")
    parser.add_argument("--unread", action="store_true", help="list the firings that have no label")
    options = parser.parse_args()
    labels = {(row["kind"], row["id"]): row["is_right"] == "yes" for row in csv.DictReader(LABELS.open())}
    sessions = load_sessions(options.shared, options.set_aside)
    found = {kind: [] for kind in (*_DEFAULTS, *_OTHERS)}
    for session in sessions:
        for kind, key, evidence in firings(session):
            found[kind].append((key, evidence))
    turn_count = sum(len(each.labels) for each in sessions)
    print(f"{turn_count} turns of {len({each.owner for each in sessions})} owners")
    for kind, own in found.items():
        read = [labels[kind, key] for key, _ in own if (kind, key) in labels]
        verdict = f", {sum(read)} right of {len(read)} read" * bool(read)
        print(f"{'on ' if kind in _DEFAULTS else 'off'}  {kind}: {len(own)} fired{verdict}")
        for key, evidence in own if options.unread else ():
            if (kind, key) not in labels:
                print(f"  {key} {evidence}")


if __name__ == "__main__":
    main()
