"""What the journal says of the judge's work so far: what is done, what was sampled, and what has failed."""

import time
from collections import defaultdict

from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.llm.interface import SERVICE_FAULTS

MOST_ATTEMPTS = 3
_FIRST_WAIT_SECONDS = 10 * 60
NEWS_SECONDS = 86_400
_LONGEST_WAIT_SECONDS = 6 * 3600


def retry_time(failures: list[JournalRow]) -> float:
    if not failures:
        return 0.0
    wait: float = min(_LONGEST_WAIT_SECONDS, _FIRST_WAIT_SECONDS * 2 ** min(len(failures) - 1, 10))
    return failures[-1].at + max(
        wait, min(_LONGEST_WAIT_SECONDS, float(failures[-1].body.get("wait_seconds", 0)))
    )


class History:
    """`version` names the model, prompt and Constitution. A turn is paid for once under each."""

    def __init__(self, rows: list[JournalRow], version: str) -> None:
        self._version = version
        self.judged: set[str | None] = set()
        self.judged_ever: set[str | None] = set()
        self.probabilities: dict[str | None, float] = {}
        self.offered_unattended: set[str | None] = set()
        self.failures: dict[str | None, list[JournalRow]] = defaultdict(list)  # Until the turn succeeds.
        self.streak: list[JournalRow] = []  # Failures since the last success.
        for row in rows:
            self.add(row)

    def add(self, row: JournalRow) -> None:
        if row.type == "sampled":
            if not row.body["is_on_demand"]:
                self.offered_unattended.add(row.turn_id)
            self.probabilities[row.turn_id] = max(
                self.probabilities.get(row.turn_id, 0), row.body["probability"]
            )
        elif row.type == "verdict":
            self.judged_ever.add(row.turn_id)
            self.failures.pop(row.turn_id, None)
            self.streak = []
            if row.body["version"] == self._version:
                self.judged.add(row.turn_id)
        elif row.type == "failed" and row.body["version"] == self._version:
            self.streak.append(row)
            # A timeout may be the turn's doing, so it goes to the back of the queue too.
            if row.body["fault"] not in SERVICE_FAULTS or row.body["fault"] == "timeout":
                self.failures[row.turn_id].append(row)

    def attempts(self, turn_id: str) -> int:
        return len(self.failures.get(turn_id, ()))

    def is_given_up(self, turn_id: str | None) -> bool:
        """Faults that may be a setting's or ours, rather than the turn's, never count."""
        faults = (row.body["fault"] for row in self.failures.get(turn_id, ()))
        return sum(fault not in ("bad_request", "unfounded") for fault in faults) >= MOST_ATTEMPTS

    def retry_at(self, turn_id: str | None = None) -> float:
        """When a turn, or with None the service, may next be tried unattended."""
        if turn_id:
            return retry_time(self.failures.get(turn_id, []))
        is_general = len(self.streak) > MOST_ATTEMPTS or any(
            row.body["fault"] in SERVICE_FAULTS for row in self.streak
        )
        return retry_time(self.streak) if is_general else 0.0

    def trouble(self) -> tuple[int, str] | None:
        """How many calls have failed and not been made good, and the last message."""
        waiting = [rows[-1] for turn_id, rows in self.failures.items() if not self.is_given_up(turn_id)]
        failed = self.streak or sorted(waiting, key=lambda row: row.at)
        if failed and failed[-1].at < time.time() - NEWS_SECONDS:
            return None  # Nothing is trying those turns any more.
        return (len(failed), failed[-1].body["message"]) if failed else None
