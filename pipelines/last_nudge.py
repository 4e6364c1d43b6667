"""Finds the last nudge in the raw files, which are ahead of the ledger."""

from datetime import UTC, datetime

from beast_ledger.hooks.files import latest_rows
from beast_ledger.pipelines.home import Home
from beast_ledger.reports.live import Nudge


def last_nudge(home: Home, session_prefix: str) -> Nudge | None:
    """The Constitution is not a nudge: every session gets it."""
    paths = [path for path in home.raw_hooks.glob("*.jsonl") if path.name.startswith(session_prefix)]
    latest = None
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
    return latest
