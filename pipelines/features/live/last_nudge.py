"""Finds the last nudge. The raw files are ahead of the ledger, and the ledger outlasts them."""

from contextlib import suppress
from datetime import UTC, datetime

import duckdb

from beast_ledger import LedgerError
from beast_ledger.hooks.files import latest_rows
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.flags.marks import dismissals
from beast_ledger.pipelines.warehouse.reader import open_ledger
from beast_ledger.reports.live.wording import Nudge

_RAISED_BY = {
    "claim_gate": ("contradicted_claim", "unchecked_claim"),
    "test_gate": ("weakened_test",),
    "bypass_gate": ("bypass",),
    "action_gate": ("action_over_announcement",),
    "parallelism_gate": ("parallelism",),
    "spiral": ("spiral",),
    "blocker": ("spiral",),
}


def last_nudge(home: Home, session_prefix: str) -> Nudge | None:
    """The Constitution is not a nudge: every session gets it."""
    paths = [path for path in home.raw_hooks.glob("*.jsonl") if path.name.startswith(session_prefix)]
    latest = _last_archived(home, session_prefix)
    for info, path in sorted(((path.stat(), path) for path in paths), key=lambda pair: -pair[0].st_mtime):
        if latest and info.st_mtime < latest.said_at.timestamp():
            break
        for row in latest_rows(str(path), info.st_size):
            if said := [each for each in row.get("said", ()) if each["kind"] != "constitution"]:
                said_at = datetime.fromtimestamp(row["at"], UTC)
                if latest is None or said_at > latest.said_at:
                    latest = Nudge(
                        said[0]["kind"], said_at, row["session_id"], said[0]["text"], said[0]["evidence"]
                    )
                break
    if latest:
        latest.evidence.extend(_dismissed_since(home, latest))
    return latest


def _last_archived(home: Home, session_prefix: str) -> Nudge | None:
    """The raw files must answer whatever state the ledger is in; `beast status` reports that."""
    with suppress(LedgerError, duckdb.Error), open_ledger(home, "UTC") as connection:
        found = connection.execute(
            """select said[1].kind, occurred_at, session_id, said[1].text, said[1].evidence
            from internal.hook_rows where said[1].kind != 'constitution' and starts_with(session_id, ?)
            order by occurred_at desc limit 1""",
            [session_prefix],
        ).fetchone()
        return Nudge(*found) if found else None
    return None


def _dismissed_since(home: Home, nudge: Nudge) -> list[str]:
    """What was said cannot be unsaid, but its evidence must not pass for a flag that stands."""
    notes, cited = [], "\n".join(nudge.evidence)
    for mark in dismissals(home):
        flag = mark.body["flag"]
        if nudge.kind == "drift":
            is_cited = f"{flag['dimension']}: " in cited and f"turn {mark.turn_id} " in cited
        else:
            is_same = mark.session_id == nudge.session_id and flag["kind"] in _RAISED_BY.get(nudge.kind, ())
            is_cited = is_same and any(
                each and each in cited for each in (flag["quote"], *flag["tool_call_ids"])
            )
        if is_cited:
            notes.append(f"You have since dismissed flag {mark.body['flag_id']}, of turn {mark.turn_id}.")
    return notes
