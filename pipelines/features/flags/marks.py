"""The user's marks, in the journal. Each holds a copy of its flag, and so outlives a refit."""

from typing import Any

from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.locks import locked

STREAM = "flags"
LOCK = "flags.lock"  # `beast forget` rewrites the file.
_COPIED = (
    "subject_id kind dimension tool_call_id confidence evidence quote reason source correction_source "
    "turn_ids tool_call_ids"
)


def ruling_row(row_type: str, flag: dict[str, Any], ruling: str | None, **more: object) -> JournalRow:
    """As `sql/tables/flags/rulings.sql` reads it."""
    copy = {name: flag.get(name) for name in _COPIED.split()} | {"at": flag["occurred_at"].timestamp()}
    return journal.new_row(row_type, flag["session_id"], flag["turn_id"], ruling=ruling, flag=copy, **more)


def _latest(home: Home) -> dict[str, JournalRow]:
    rows = (row for row in journal.read(home, STREAM) if row.body.keys() >= {"flag_id", "flag", "ruling"})
    return {str(row.body["flag_id"]): row for row in rows}


def record_marks(home: Home, flags: list[dict[str, Any]], verdict: str | None) -> list[dict[str, Any]]:
    """With no verdict, the flags are reopened. Returns those whose verdict this changed."""
    with locked(home.root / LOCK):
        known = verdicts(home)
        changed = [flag for flag in flags if known.get(flag["flag_id"], flag["verdict"]) != verdict]
        rows = (ruling_row("mark", flag, verdict, flag_id=flag["flag_id"]) for flag in changed)
        journal.append(home, STREAM, *rows)
    return changed


def verdicts(home: Home) -> dict[str, str | None]:
    """By flag, as the journal has them. It may be ahead of the ledger."""
    return {key: row.body["ruling"] for key, row in _latest(home).items()}


def dismissals(home: Home) -> list[JournalRow]:
    """From the journal itself, which needs no ledger."""
    return [row for row in _latest(home).values() if row.body["ruling"] == "dismissed"]
