"""Values as the legacy tools stored them: unchecked, and sometimes written by a model."""

import hashlib
from datetime import UTC, date, datetime, time
from typing import Any

from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.journal import JournalRow


class SkippedRowError(Exception):
    """The message is why, as the report shows it."""


def moment(value: object) -> float:
    """A time with no zone is UTC, as all of theirs are. YAML may already have parsed it."""
    try:
        parsed = datetime.fromisoformat(value.strip().upper()) if isinstance(value, str) else value
        if isinstance(parsed, date):
            parsed = parsed if isinstance(parsed, datetime) else datetime.combine(parsed, time())
            if 2000 <= parsed.year < 2200:
                return (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    except ValueError:
        pass
    raise SkippedRowError("no readable time")


def legacy_row(
    row_type: str, at: float, session_id: str | None, body: dict[str, Any], *more: object
) -> JournalRow:
    """Its id comes from what it is, so importing it again, from any copy of its file, adds nothing."""
    identity = hashlib.sha256(repr((row_type, f"{at:.6f}", session_id, *more)).encode()).hexdigest()[:24]
    return JournalRow(journal.FORMAT, identity, at, row_type, session_id, body=body)
